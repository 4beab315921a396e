"""What the agents' `history.py` share: finding transcripts in a folder, and reading their start."""

from __future__ import annotations

import os
import stat
from zlib import crc32

from agent_board.hooks.agents.shared.transcripts import lines_from, rows_among

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.index.shapes import Listed
    from agent_board.hooks.recording.event import Payload


def files_under(folder: str, suffixes: tuple[str, ...], depth: int) -> Iterator[Listed]:
    """In the order of their names, with those of `depth` levels of folders."""
    for entry in entries_of(folder):
        if entry.name.endswith(suffixes):
            yield from listed(entry.path)
        elif depth and entry.is_dir():
            yield from files_under(entry.path, suffixes, depth - 1)


def entries_of(folder: str) -> list[os.DirEntry[str]]:
    try:
        return sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        return []


def listed(path: str) -> list[Listed]:
    """Nothing for a file that is gone, or empty as a FIFO is."""
    try:
        about = os.stat(path)
    except OSError:
        return []
    is_readable = about.st_size and not stat.S_ISDIR(about.st_mode)
    stamp = f"{about.st_ino} {about.st_size} {about.st_mtime_ns}"
    return [(path, stamp, about.st_size)] if is_readable else []


def under_name(transcript: Listed, name: str) -> Listed:
    """For a session whose name is kept in another file, so that a new one is a change too."""
    address, stamp, size = transcript
    return address, f"{stamp} {crc32(name.encode(errors='replace'))}" if name else stamp, size


def first_row(path: str, sign: bytes) -> Payload:
    """The first that has this key; an empty one if none has. Raises OSError."""
    rows = rows_among(lines_from(path, 0), [b'"%s"' % sign])
    return next((row for row in rows if sign.decode() in row), {})


def folders_from(variable: str, default: str) -> list[str]:
    return list(filter(None, (os.environ.get(variable), os.path.expanduser(default))))
