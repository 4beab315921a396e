"""The index, wired to the agents. Run as a module, it is the indexer that a live view starts."""

from __future__ import annotations

import sys
import time

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.index.database import index_file, with_database
from agent_board.board.index.updating import update
from agent_board.board.language import Words
from agent_board.board.system.paths import Paths
from agent_board.hooks.agents.shared import records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from sqlite3 import Connection
    from typing import TypeVar

    from agent_board.board.index.view_types import Figures
    from agent_board.board.live.indexing import LiveIndex
    from agent_board.board.model.rows import Row

    T = TypeVar("T")

_WORTH_SHOWING = 20_000_000  # bytes


def from_index(
    paths: Paths, words: Words, work: Callable[[Connection], T], most: int | None = None
) -> T:
    """Brings it up to date first, with progress on a terminal. `words` has `search`."""
    is_shown = False

    def show(done: int, total: int) -> None:
        nonlocal is_shown
        if is_shown := total > _WORTH_SHOWING and sys.stderr.isatty():
            line = words.say("indexingHere", percent=100 * done // total)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    def run(db: Connection) -> T:
        try:
            update(db, paths, records, show, most)
        finally:
            if is_shown:
                print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        return work(db)

    return with_database(index_file(paths), run)


def session_totals(
    paths: Paths, lang: str, names: list[str], *, at_once: bool = False
) -> dict[str, Figures]:
    """The usage of each session that has any. If the index fails, prints why and returns none.

    With `at_once` it raises FarBehindError, rather than keep the person waiting for the index.
    """
    from agent_board.board.index.usage import session_total

    def count(db: Connection) -> dict[str, Figures]:
        return {name: each for name in names if (each := session_total(db, name))["totalTokens"]}

    words = Words(lang, "search")
    try:
        return from_index(paths, words, count, _WORTH_SHOWING if at_once else None) if names else {}
    except (BoardError, OSError) as error:
        print(clean(words.say("notCounted", reason=error)), file=sys.stderr)
        return {}


def find_past(paths: Paths, word: str, words: Words) -> Row:
    """As `find_session` does, among all the sessions that have a transcript."""
    from agent_board.board.core.sessions import name_of
    from agent_board.board.index.past_sessions import past_sessions
    from agent_board.board.sessions.lookup import find_among, past_row

    sessions = from_index(paths, Words(words.lang, "search"), lambda db: past_sessions(db, paths))
    rows = {name_of(session): past_row(session, words, time.time()) for session in sessions}
    return find_among(rows, word, words)


def live_index(paths: Paths) -> LiveIndex:
    from agent_board.board.live.indexing import LiveIndex

    command = [sys.executable, "-P", "-m", __name__, paths.data, paths.config, paths.progress]
    return LiveIndex(paths, records, command)


def _main(paths: Paths) -> None:
    def show(done: int, total: int) -> None:
        print(100 * done // (total or 1), flush=True)

    try:
        with_database(index_file(paths), lambda db: update(db, paths, records, show))
    except (BoardError, OSError) as error:
        sys.exit(reason_of(error))


if __name__ == "__main__":
    _main(Paths(*sys.argv[1:]))
