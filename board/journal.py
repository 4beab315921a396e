"""The journal: `- YYYY-MM-DD HH:MM · project · task · step`, one line per finished step."""

from __future__ import annotations

import os
import time

from agent_board.board import files, monthly
from agent_board.board.digest import digest
from agent_board.board.spelling import same_form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from agent_board.board.paths import Paths

    JournalLine = tuple[str, str, str, str]  # date, project, task, step

_SEPARATOR = " · "
_WRAP_WIDTH = 80


def field(text: str) -> str:
    """Text as a line holds it."""
    return f" {text} ".replace(_SEPARATOR, "・").strip() if "·" in text else text


def task_key(project: str, title: str) -> str:
    """Pairs a task with its journal lines."""
    return exact_task_key(same_form(field(project)), same_form(field(title)))


def exact_task_key(project: str, title: str) -> str:
    """The key that version 0.1 stored, which changes with the spelling."""
    return digest(f"{project}{_SEPARATOR}{title}".casefold())


def journal_line(at: float, project: str, title: str, step: str) -> str:
    when = time.strftime("- %Y-%m-%d %H:%M", time.localtime(at))
    return _SEPARATOR.join((when, field(project), field(title), field(step)))


def append_journal(paths: Paths, lines: list[str], *, again: bool) -> None:
    """With `again`, an earlier attempt may have written some, and those are skipped."""
    by_file: dict[str, list[str]] = {}
    for line in lines:
        by_file.setdefault(monthly.month_file(paths, "journal", line[2:12]), []).append(line)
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


def parse_journal(lines: Iterable[str], since: str) -> list[JournalLine]:
    found = []
    for line in lines:
        if line[2:12] >= since and line.startswith(("- ", "* ", "+ ")):
            parts = line.rstrip().replace("\xa0", " ").split(_SEPARATOR, 3)
            when = parts[0]
            if len(parts) == 4 and len(when) == 18 and when[2:12].replace("-", "").isdecimal():
                found.append((when[2:12], parts[1], parts[2], parts[3]))
    return found


def read_journal(path: str, since: str) -> list[JournalLine]:
    text = files.read_text(path).removeprefix("\ufeff")
    lines = text.splitlines()
    return parse_journal(_unwrapped(lines) if "\n  " in text else lines, since)


def _unwrapped(lines: list[str]) -> list[str]:
    """A formatter that wraps prose indents the rest of a line, from the word that did not fit."""
    whole: list[str] = []
    for above, line in zip(["", *lines], lines, strict=False):
        word = "".join(line.split()[:1])
        is_rest = line.startswith("  ") and word not in ("", "-", "*", "+", ">")
        if is_rest and whole and len(f"{above} {word}") > _WRAP_WIDTH:
            whole[-1] += f" {line.strip()}"
        else:
            whole.append(line)
    return whole
