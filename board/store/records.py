"""Our small JSON files. Each has a kind, and each kind has a version of its own."""

from __future__ import annotations

from zlib import crc32

from agent_board.board.core.errors import BoardError
from agent_board.board.core.parsing import json_bytes, parse_json
from agent_board.board.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    RecordReader = Callable[[str], dict[str, Any] | None]  # A live view passes one that caches.

# Raise a kind's version when its shape changes, and add the step to `formats.migrations`.
VERSIONS = {
    "session": 1,
    "request": 1,
    "options": 1,
    "dialog-answers": 1,
    "receipt": 2,
    "letter": 1,
    "inbox-question": 1,
    "inbox-answer": 1,
    "marks": 1,
    "ignored": 1,
    "alerts": 1,
    "unfinished": 1,
    "sightings": 1,
    "changes": 1,
    "sequel": 1,
    "item": 1,
    "gate-answer": 1,
    "return": 1,
    "workspace": 1,
    "installs": 1,
    "removal": 1,
    "outage": 1,
    "logins": 1,
    "page": 1,
    "devices": 1,
    "account": 1,
}
# These carry a checksum. Checking every field is slow, so it is done only if that sum is wrong.
_SEALED = ("session", "request", "options", "dialog-answers", "receipt", "changes", "sequel")
_SEAL = b',"seal":'
_CONFLICT_SIGNS = ("conflicted copy", ".sync-conflict-", "_conflict-")


class NewerRecordError(BoardError):
    pass


def parse_record(kind: str, data: bytes, path: str) -> dict[str, Any]:
    try:
        parsed = parse_json(data)
    except (ValueError, RecursionError) as error:
        raise BoardError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(parsed, dict) or not isinstance(parsed.get("version"), int):
        raise BoardError(f'{path} has no "version"')
    record: dict[str, Any] = parsed
    if (version := record.pop("version")) > VERSIONS[kind]:
        raise NewerRecordError(f"{path} was written by a newer agent-board; upgrade this one")
    if version < VERSIONS[kind]:
        from agent_board.board.store.formats.migrations import upgraded

        record = upgraded(kind, record, range(version, VERSIONS[kind]))
    if kind in _SEALED and record.pop("seal", None) != crc32(data.rpartition(_SEAL)[0]):
        from agent_board.board.store.formats.validation import checked

        return checked(kind, record, path)
    return record


def read_record(kind: str, path: str) -> dict[str, Any] | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return parse_record(kind, file.read(), path)
    except FileNotFoundError:
        return None


def read_intact(kind: str, path: str) -> dict[str, Any] | None:
    """For a record that the board can do without: a damaged one counts as missing."""
    try:
        return read_record(kind, path)
    except NewerRecordError:
        raise
    except BoardError:
        return None


def read_records(folder: str, read: RecordReader) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """The folder's records by file name, and the names of the files that cannot be read."""
    records, unreadable = {}, []
    for name in files.list_folder(folder, ".json"):
        if _is_conflict_copy(name):
            continue
        try:
            if (record := read(f"{folder}/{name}")) is not None:
                records[name] = record
        except (BoardError, OSError):
            unreadable.append(name)
    return records, unreadable


def _is_conflict_copy(name: str) -> bool:
    """By the names that Dropbox, Nextcloud, ownCloud, Syncthing, iCloud and Google Drive give."""
    if "conflict" in name and any(sign in name for sign in _CONFLICT_SIGNS):
        return True
    # The others add a number. A script may name an inbox file so too, but not after an id of ours.
    first = name.partition(" ")[0] if " " in name else ""
    return "." in first or (len(first) >= 16 and not first.strip("0123456789abcdef"))


def record_bytes(kind: str, record: Mapping[str, object]) -> bytes:
    data = json_bytes({"version": VERSIONS[kind], **record})
    return b"%s%s%d}" % (data[:-1], _SEAL, crc32(data[:-1])) if kind in _SEALED else data


def write_record(kind: str, path: str, record: Mapping[str, object]) -> None:
    files.replace(path, record_bytes(kind, record))
