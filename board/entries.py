"""A task as a progress file or an archive holds it."""

from __future__ import annotations

from agent_board.board.digest import digest
from agent_board.board.hiding import COMMENT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Sequence

    from agent_board.board.own_lines import OwnLines
    from agent_board.board.shapes import Step

ESCAPED_COMMENT = "&lt;!--"
PRINT_LENGTH = 4  # of each digest in a marker's `own`


class Entry:
    """Hand-kept, or an agent's block when it has a `marker`.

    It occupies `lines[start:end]`, less those `skipped`. A title or project of "" means none.
    """

    marker: dict[str, str] | None = None
    key = ""  # the `block_key` of a block that we wrote
    closed = False  # the block has its end marker
    intact = False  # a block of ours that is just as we wrote it
    own: OwnLines | None = None  # our lines, in one that is not
    retitled = False  # a block of ours whose title the person has changed
    remarks: Sequence[str] = ()  # the person's notes in a block of ours
    guests: Sequence[Entry] = ()  # the person's tasks in a block, and loose steps just after it
    headless = False  # it has no heading; inside a block it goes by the block's title
    pinned = False  # taking it out would change what the lines around it mean
    copies: Sequence[Entry] = ()  # the same, pasted again
    skipped: Container[int] = ()

    def __init__(self, project: str, title: str, start: int) -> None:
        self.project = project
        self.title = title
        self.start = start
        self.end = start + 1
        self.notes: list[str] = []
        self.steps: list[Step] = []

    def indexes(self) -> list[int]:
        return [index for index in range(self.start, self.end) if index not in self.skipped]


def block_key(session_name: str, task_number: int | str) -> str:
    return f"{session_name}#{task_number}"


def own_count(marker: dict[str, str]) -> int:
    """How many lines we wrote below the title."""
    return len(marker.get("own", "")) // PRINT_LENGTH


def print_of(text: str) -> str:
    return digest(text)[:PRINT_LENGTH]


def exact_prints(own: list[str]) -> str:
    """A marker's `own` as version 0.1 wrote it: of each line's exact text, less its box."""
    return "".join([print_of((line[6:] if line[0] == "-" else line).strip()) for line in own])


def marker_words(line: str) -> list[str]:
    """The words of a line that begins as a marker, from `auto` or `/auto` on."""
    words = line[len(COMMENT) :].rstrip().removesuffix("-->").split()
    return words if words and words[0] in ("auto", "/auto") and line.startswith(COMMENT) else []


def escape(text: str) -> str:
    """Keep one line of somebody's text from opening a comment or passing for a marker."""
    return text.replace(COMMENT, ESCAPED_COMMENT)


def unescape(text: str) -> str:
    return text.replace(ESCAPED_COMMENT, COMMENT)


def done_stamp(date: str) -> str:
    return f" <!-- done {date} -->"


def heading(line: str) -> tuple[int, str]:
    """A heading's level and text; level 0 for any other line."""
    words = line.split(None, 1)
    if len(words) < 2 or words[0].strip("#"):
        return 0, ""
    return len(words[0]), heading_text(words[1].rstrip())


def heading_text(text: str) -> str:
    if "#" not in text:
        return text.strip()
    # Closing hashes need a space before them, as in Markdown, so that "C#" stays whole.
    bare = text.rstrip("# \t")
    closing = text[len(bare) :]
    return (bare + closing[: len(closing) - len(closing.lstrip("#"))]).strip()
