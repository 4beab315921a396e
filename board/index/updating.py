"""Bringing the index up to date. It usually is, so each later step is imported when needed."""

from __future__ import annotations

from agent_board.board.index.surveying import apply_exclusions, lacks_sums, survey

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from agent_board.board.index.shapes import Records
    from agent_board.board.index.surveying import Progress
    from agent_board.board.system.paths import Paths


class FarBehindError(Exception):
    pass


def update(
    db: Connection, paths: Paths, records: Records, progress: Progress, most: int | None = None
) -> None:
    """Raises FarBehindError, and reads nothing, if there are over `most` bytes to read."""
    unread = survey(db, paths, records)
    if most is not None and sum(each.gained for each in unread) > most:
        raise FarBehindError
    if unread:
        from agent_board.board.index.filling import fill

        fill(db, paths, records, unread, progress)
        # A subagent's transcript may have been read first, and have named another folder.
        if apply_exclusions(db, paths):
            fill(db, paths, records, survey(db, paths, records), progress)
    if lacks_sums(db):
        from agent_board.board.index.summing import sum_up

        sum_up(db)
