"""Which session the person means."""

from __future__ import annotations

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError
from agent_board.board.core.spelling import folded
from agent_board.board.model.session_rows import session_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from agent_board.board.core.shapes import Session, Shelf
    from agent_board.board.language import Words
    from agent_board.board.model.board import Board
    from agent_board.board.model.rows import Row
    from agent_board.board.system.paths import Paths

    State = Shelf | Literal["needs"]

_NAMED_IN_AN_ERROR = 10


class NoSuchSessionError(BoardError):
    pass


def find_session(board: Board, word: str, words: Words, *, closed: bool = False) -> Row:
    """By an id, a title or a branch: a whole one first, else a part of one, or a project.

    Among several, the only open session wins, or with `closed` the only closed one.
    """
    return find_among(board.sessions(), word, words, closed=closed)


def find_among(rows: dict[str, Row], word: str, words: Words, *, closed: bool = False) -> Row:
    wanted = folded(word.strip())
    named = [(row, _names(name, row)) for name, row in rows.items()] if wanted else []
    found = [row for row, names in named if wanted in names]
    found = found or _loosely_named(named, wanted)
    found = [row for row in found if row.is_open != closed] or found
    if not found:
        raise NoSuchSessionError(words.say("noSuchSession", word=word))
    if len(found) > 1:
        lines = map(one_line_about, found[:_NAMED_IN_AN_ERROR])
        raise BoardError("\n".join([words.say("whichSession", word=word, n=len(found)), *lines]))
    return found[0]


def one_line_about(row: Row) -> str:
    parts = session_of(row)["id"], row.project, row.branch, row.title
    return clean(" · ".join(filter(None, parts)))


def session_named(paths: Paths, board: Board, name: str, words: Words) -> Row:
    """By the `session` of a listed row, or of a search's hit."""
    from agent_board.board.index.past_sessions import past_session

    if row := board.sessions().get(name):
        return row
    if session := past_session(paths, name):
        return past_row(session, words, board.now)
    raise BoardError(words["sessionGone"])


def past_row(session: Session, words: Words, now: float) -> Row:
    """A row for a session that is not on the board. It has no key, so no action applies to it."""
    (row,) = session_rows(session, {}, words, now)
    row.key, row.review_id, row.archived = "", "", True
    return row


def session_of(row: Row) -> Session:
    assert row.session
    return row.session


def state_of(row: Row) -> State:
    """Which list it is in."""
    return "needs" if row.cards else row.shelf


def _loosely_named(named: list[tuple[Row, list[str]]], wanted: str) -> list[Row]:
    """A title that mentions a project must not draw a message away from that project."""
    by_part = [row for row, names in named if any(wanted in name for name in names[1:])]
    elsewhere = [row for row in by_part if folded(row.project) != wanted]
    if by_part and not elsewhere:
        return by_part
    return [row for row, _ in named if folded(row.project) == wanted] + elsewhere


def _names(name: str, row: Row) -> list[str]:
    """The words that name a session. The first has the agent's name, so it must match whole."""
    return list(map(folded, (name, session_of(row)["id"], row.title, row.branch)))
