"""The latest reading of each account whose agent keeps none itself: one small file each."""

from __future__ import annotations

from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import LAST_TIME
from agent_board.board.store import records
from agent_board.board.system.files import list_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_board.board.core.shapes import Account, UsageWindow
    from agent_board.board.system.paths import Paths

_LONGEST_WINDOW = 1_000_000  # minutes
_MOST_PERCENT = 1000  # An account may be let past its limit.


def usage_windows(*readings: tuple[Any, Any, Any]) -> list[UsageWindow]:
    """Each is minutes, a percentage and when it resets. One that makes no sense is left out."""
    return [
        {"minutes": int(minutes), "percent": percent, "resetsAt": resets_at}
        for minutes, percent, resets_at in readings
        if _is_within(minutes, 1, _LONGEST_WINDOW)
        and _is_within(percent, 0, _MOST_PERCENT)
        and _is_within(resets_at, 1, LAST_TIME)
    ]


def accounts_folder(paths: Paths) -> str:
    return f"{paths.data}/accounts"


def read_accounts(paths: Paths) -> list[Account]:
    folder = accounts_folder(paths)
    try:
        names = list_folder(folder, ".json")
    except OSError:
        return []
    return [account for name in names if (account := _read(f"{folder}/{name}"))]


def read_account(paths: Paths, agent: str, folder: str) -> Account | None:
    return _read(_file(paths, agent, folder))


def write_account(paths: Paths, account: Account) -> None:
    path = _file(paths, account["agent"], account["folder"])
    try:
        records.read_record("account", path)
    except records.NewerRecordError:
        return
    except BoardError:
        pass  # It is damaged.
    records.write_record("account", path, account)


def _file(paths: Paths, agent: str, folder: str) -> str:
    return f"{accounts_folder(paths)}/{agent}.{digest(folder)}.json"


def _read(path: str) -> Account | None:
    """A damaged file reads as none, and the next reading replaces it."""
    try:
        found = records.read_record("account", path) or {}
        agent, folder, name, at = (found[key] for key in ("agent", "folder", "name", "at"))
        readings = (
            (each["minutes"], each["percent"], each["resetsAt"]) for each in found["windows"]
        )
        windows = usage_windows(*readings)
    except (BoardError, OSError, LookupError, TypeError):
        return None
    is_whole = all(isinstance(text, str) for text in (agent, folder, name))
    if not (is_whole and windows and _is_within(at, 0, LAST_TIME)):
        return None
    return {"agent": agent, "folder": folder, "name": name, "at": at, "windows": windows}


def _is_within(number: Any, least: float, limit: float) -> bool:
    return type(number) in (int, float) and least <= number < limit
