"""A query's words, and the part of a text that shows them."""

from __future__ import annotations

import re
from itertools import accumulate, pairwise
from unicodedata import normalize

from agent_board.board.core.errors import BoardError
from agent_board.board.core.spelling import narrowed, search_words, searchable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from agent_board.board.language import Words
    from agent_board.board.view_types import Cell

MOST_WORDS = 30
_LONGEST_QUERY = 2000
_BEFORE = 40  # characters before the first match
_LENGTH = 160


class Query:
    """Each word is plain text that may be anywhere, in any case. Nothing is an operator."""

    def __init__(self, text: str, words: Words) -> None:
        self.words = search_words(text.encode(errors="replace").decode())
        if len(self.words) > MOST_WORDS or len(text) > _LONGEST_QUERY:
            raise BoardError(words.say("longQuery", n=MOST_WORDS, length=_LONGEST_QUERY))
        self.encoded = [word.encode() for word in self.words]
        self.all = (1 << len(self.words)) - 1

    def held_by(self, text: str) -> int:
        """A bit for each word that the text holds."""
        text = searchable(text)
        return sum(1 << number for number, word in enumerate(self.words) if word in text)

    def excerpt(self, text: str) -> list[Cell]:
        """Around the first match, in the line that holds most of the words."""
        lines = normalize("NFC", text).splitlines() or [""]
        line = " ".join(max(lines, key=lambda each: self.held_by(each).bit_count()).split())
        longest_first = sorted(self.words, key=len, reverse=True)
        pattern = re.compile(f"({'|'.join(map(re.escape, longest_first))})", re.IGNORECASE)
        first = found.start() if (found := pattern.search(narrowed(line))) else 0
        start = max(0, min(first - _BEFORE, len(line) - _LENGTH))
        if start:
            start = line.find(" ", start, first) + 1 or start
        end = start + _LENGTH
        shown = ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")
        cuts = accumulate(map(len, pattern.split(narrowed(shown))), initial=0)
        pieces = enumerate(shown[begin:stop] for begin, stop in pairwise(cuts))
        return [(piece, "match" if number % 2 else "") for number, piece in pieces if piece]


class Match:
    """A task or a session that holds every word. Its text is masked only when it is shown."""

    key = ""  # of its row on the board
    filed_as = ""  # its key in the archive, or among the removed tasks
    steps: Sequence[tuple[str, str]] = ()  # status and text
    notes: Sequence[str] = ()
    session = ""
    own_id = ""
    agent = ""
    branch = ""
    folder = ""
    indexed_as = 0  # its number in the index, if it has a transcript
    is_forgotten = False  # Its transcript has been deleted, so its agent cannot resume it.
    found = "title"
    text = ""  # the text that the excerpt is cut from

    def __init__(self, source: str, project: str, title: str, at: float | None) -> None:
        self.source, self.project, self.title, self.at = source, project, title, at
