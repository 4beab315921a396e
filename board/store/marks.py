"""What the person has dismissed or read: a set of card ids and review ids."""

from __future__ import annotations

from agent_board.board.core.errors import BoardError
from agent_board.board.store import records
from agent_board.board.system.locks import Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from agent_board.board.system.paths import Paths


def read_marks(paths: Paths) -> set[str]:
    """A damaged file reads as empty: at worst, a dismissed card shows again."""
    try:
        return set(map(str, (records.read_record("marks", paths.marks) or {}).get("marked", ())))
    except (BoardError, TypeError):
        return set()


def change_marks(paths: Paths, *, add: Collection[str] = (), drop: Collection[str] = ()) -> None:
    with Lock(f"{paths.marks}.lock", 10):
        marked = read_marks(paths).union(add).difference(drop)
        records.write_record("marks", paths.marks, {"marked": sorted(marked)})
