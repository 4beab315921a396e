"""The journal: `- YYYY-MM-DD HH:MM · project · task · step`, one line per finished step."""

from __future__ import annotations

import os

from agent_board.board.markdown.journal_lines import (
    _unwrapped,
    parse_journal,
)
from agent_board.board.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.markdown.journal_lines import JournalLine
    from agent_board.board.system.paths import Paths


def append_journal(paths: Paths, lines: list[str], *, again: bool) -> None:
    """With `again`, an earlier attempt may have written some, and those are skipped."""
    by_file: dict[str, list[str]] = {}
    for line in lines:
        by_file.setdefault(paths.month_file("journal", line[2:12]), []).append(line)
    for path, new in by_file.items():
        if again:
            written = set(files.read_bytes(path).splitlines())
            new = [line for line in new if line.encode() not in written]
        if new:
            _append(path, new)


def _append(path: str, lines: list[str]) -> None:
    """Add lines in the file's own line ends, all or none of them. Hold the board's lock."""
    with open(path, "a+b", buffering=0, opener=files.open_private) as file:
        size = file.seek(0, os.SEEK_END)
        tail = os.pread(file.fileno(), 1024, max(0, size - 1024))
        if not size:
            lines = ["# Work log", *lines]
        elif not tail.endswith(b"\n"):
            lines = ["", *lines]
        newline = "\r\n" if b"\r\n" in tail else "\n"
        data = "".join(line + newline for line in lines).encode()
        try:
            while data:
                data = data[file.write(data) :]
        except OSError:
            file.truncate(size)
            raise
        os.fsync(file.fileno())


def read_journal(path: str, since: str) -> list[JournalLine]:
    text = files.read_text(path).removeprefix("\ufeff")
    lines = text.splitlines()
    return parse_journal(_unwrapped(lines) if "\n  " in text else lines, since)
