"""What the person has dismissed or read: a set of card ids and review ids."""

from __future__ import annotations

import os

from agent_board.board.core.errors import BoardError, damaged
from agent_board.board.store import records
from agent_board.board.system.locks import Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from agent_board.board.system.paths import Paths


def read_marks(paths: Paths) -> set[str]:
    """Raises BoardError if the file is damaged."""
    record = records.read_record("marks", paths.marks)
    marked = [] if record is None else record.get("marked")
    if not isinstance(marked, list):
        raise damaged(paths.marks, "marked")
    return set(map(str, marked))


def change_marks(paths: Paths, *, add: Collection[str] = (), drop: Collection[str] = ()) -> None:
    with Lock(f"{paths.marks}.lock", 10):
        try:
            marked = read_marks(paths)
        except BoardError:
            os.replace(paths.marks, f"{paths.marks}.damaged")
            marked = set()
        marked = marked.union(add).difference(drop)
        records.write_record("marks", paths.marks, {"marked": sorted(marked)})
