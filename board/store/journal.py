"""The journal: `- YYYY-MM-DD HH:MM · project · task · step`, one line per finished step."""

from __future__ import annotations

import os

from agent_board.board.core.spelling import same_form
from agent_board.board.markdown.journal_lines import field, parse_journal, unwrapped
from agent_board.board.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.markdown.journal_lines import JournalLine
    from agent_board.board.system.paths import Paths

_AFTER_TIME = len("- 2027-03-10 09:30")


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


def todays_swaps(paths: Paths, pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Those pairs whose first line the journal has on that day, with the time that it has there."""
    swaps = []
    written = _lines(paths.month_file("journal", pairs[0][0][2:12])) if pairs else []
    written = [line.rstrip("\r\n") for line in reversed(written) if line[2:12] == pairs[0][0][2:12]]
    for old, new in pairs:
        said = same_form(old[_AFTER_TIME:])
        if line := next((each for each in written if same_form(each[_AFTER_TIME:]) == said), ""):
            written.remove(line)
            swaps.append((line, new and line[:_AFTER_TIME] + new[_AFTER_TIME:]))
    return swaps


def swap_lines(paths: Paths, swaps: list[tuple[str, str]], *, again: bool) -> None:
    """In each pair the second line takes the first's place; either may be "". Hold the lock."""
    append_journal(paths, [new for old, new in swaps if not old], again=again)
    for path in {paths.month_file("journal", old[2:12]) for old, _ in swaps if old}:
        lines = _lines(path)
        before, bare = "".join(lines).encode(), [line.rstrip("\r\n") for line in lines]
        for old, new in swaps:
            if old and old in bare:
                index = len(bare) - 1 - bare[::-1].index(old)
                lines[index], bare[index] = new and new + lines[index][len(old) :], ""
        # If an editor has saved it meanwhile, its lines stay: readers go by the board.
        files.replace_unchanged(path, before, "".join(lines).encode())


def _lines(path: str) -> list[str]:
    return files.read_text(path).splitlines(keepends=True)


def times_finished(paths: Paths, title: str, date: str) -> int:
    """How many tasks of that title the journal shows on that day, by its most repeated step."""
    written, title = _lines(paths.month_file("journal", date)), same_form(field(title))
    lines = [x for x in parse_journal(written, date) if x[0] == date and same_form(x[2]) == title]
    return max(map(lines.count, lines), default=0)


def hand_kept_names(paths: Paths) -> set[str]:
    """The `task_key` of each name that a hand-kept task with a finished step has had."""
    return set(files.read_bytes(paths.hand_kept_names).decode(errors="replace").split())


def note_hand_kept(paths: Paths, keys: list[str]) -> None:
    """Hold the board's lock."""
    if keys and not (known := hand_kept_names(paths)).issuperset(keys):
        files.replace(paths.hand_kept_names, "\n".join(sorted({*known, *keys})).encode())


def month_files(paths: Paths, kind: str, since: str = "0") -> list[str]:
    """Of that month and later, with continuations such as `-2026-03-2.md` and conflict copies."""
    folder, prefix = os.path.split(f"{paths.stem}-{kind}-")
    names = [name for name in files.list_folder(folder, ".md") if name.startswith(prefix)]
    dated = (name for name in names if name[len(prefix)].isdecimal())
    return [f"{folder}/{name}" for name in dated if name[len(prefix) :] >= since[:7]]


def read_journal(path: str, since: str) -> list[JournalLine]:
    text = files.read_text(path).removeprefix("\ufeff")
    lines = text.splitlines()
    return parse_journal(unwrapped(lines) if "\n  " in text else lines, since)
