"""Our small versioned JSON files."""

from __future__ import annotations

import jiter

from agent_board.board import files
from agent_board.board.errors import BoardError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    RecordReader = Callable[[str], dict[str, Any] | None]  # A live view passes one that caches.

VERSION = 1
_CONFLICT_SIGNS = ("conflicted copy", ".sync-conflict-", "_conflict-")


class NewerRecordError(BoardError):
    pass


def parse_json(data: bytes) -> Any:
    """Raises ValueError. jiter imports in a tenth of the time that `json` takes."""
    try:
        return jiter.from_json(data.removeprefix(b"\xef\xbb\xbf"))
    except ValueError:
        if b"\\ud" not in data.lower():
            raise
    # JavaScript cuts strings inside surrogate pairs, and only `json` accepts the half.
    import json

    return json.loads(data)


def parse_record(data: bytes, path: str) -> dict[str, Any]:
    try:
        record = parse_json(data)
    except (ValueError, RecursionError) as error:
        raise BoardError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(record, dict) or not isinstance(record.get("version"), int):
        raise BoardError(f'{path} has no "version"')
    if record["version"] > VERSION:
        raise NewerRecordError(f"{path} was written by a newer agent-board; upgrade this one")
    return record


def read_record(path: str) -> dict[str, Any] | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return parse_record(file.read(), path)
    except FileNotFoundError:
        return None


def read_records(
    folder: str, read: RecordReader = read_record
) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """The folder's records by file name, and the names of the files that cannot be read."""
    records, unreadable = {}, []
    for name in files.list_folder(folder, ".json"):
        if _is_conflict_copy(name):
            continue
        try:
            if record := read(f"{folder}/{name}"):
                records[name] = record
        except (BoardError, OSError):
            unreadable.append(name)
    return records, unreadable


def _is_conflict_copy(name: str) -> bool:
    """By the names that Dropbox, Nextcloud, ownCloud, Syncthing, iCloud and Google Drive give."""
    if "conflict" in name and any(sign in name for sign in _CONFLICT_SIGNS):
        return True
    # The others add a number. A script may name an inbox file so too, but not after an id of ours.
    first, space, _ = name.partition(" ")
    is_ours = "." in first or (len(first) >= 16 and not first.strip("0123456789abcdef"))
    return bool(space) and is_ours


def record_bytes(record: Mapping[str, object]) -> bytes:
    import json

    return json.dumps({"version": VERSION, **record}, separators=(",", ":")).encode()


def write_record(path: str, record: Mapping[str, object]) -> None:
    files.replace(path, record_bytes(record))
