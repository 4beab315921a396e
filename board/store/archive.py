"""The archive: each task under `## project · YYYY-MM-DD`, as it stood in the progress file.

Removed tasks are kept in the same form, in files of their own.
"""

from __future__ import annotations

import os

from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError
from agent_board.board.core.spelling import same_form
from agent_board.board.core.times import start_of_day
from agent_board.board.markdown.progress import Progress
from agent_board.board.markdown.syntax import escape
from agent_board.board.store.journal import month_files, times_finished
from agent_board.board.store.unfinished import Unfinished, counted, task_counts, task_fingerprint
from agent_board.board.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.markdown.entries import Entry
    from agent_board.board.system.paths import Paths

_SEPARATOR = " · "
_HEADINGS = {"archive": "# Progress archive\n", "removed": "# Removed tasks\n"}


class NotFiledError(BoardError):
    pass


class Filing:
    """Tasks on their way from `progress` into the archives.

    A finished task that is there already has come back with an editor's stale save, and is not
    filed again, unless the journal or an earlier filing shows it to be a twin. A block with a time
    is known by its marker, and is never filed twice.
    """

    def __init__(self, paths: Paths, progress: Progress, kind: str = "archive") -> None:
        self._paths = paths
        self._kind = kind
        self._progress = progress
        self._months: dict[str, Month] = {}
        self._unfinished = Unfinished(paths)
        self._present: dict[str, int] = {}
        self._moved: dict[str, int] = {}

    def add_task(self, project: str, date: str, lines: list[str], title: str = "") -> str:
        """Returns its key there. A `title` says that it was finished on that date."""
        month, task = self._month(date), task_fingerprint(project, lines)
        self._present = self._present or task_counts(self._progress)
        filed = month.counts().get(task, 0)
        present, before = self._present.get(task, 1), filed
        if task in self._unfinished.filings:
            before = min(filed, self._unfinished.filings[task][1])
        elif filed and title:
            before = min(filed, max(0, times_finished(self._paths, title, date) - present))
        self._unfinished.filings[task] = present, before
        self._moved[task] = self._moved.get(task, 0) + 1
        if self._moved[task] > filed - before:
            month.add(project, date, lines)
        return month.key_for(task)

    def add_block(self, project: str, date: str, lines: list[str], persons: list[str]) -> str:
        """Ours are rendered anew for the archive, so only the `persons` lines can differ."""
        month = self._month(date)
        if not month.holds_block(lines, persons):
            month.add(project, date, lines)
        return month.key_for(task_fingerprint(project, lines))

    def copies_before(self, key: str) -> int:
        """How many tasks with that key there were before this filing."""
        task = key.partition("-")[2]
        months = (month for month in self._months.values() if month.key_for(task) == key)
        return sum(month.counts().get(task, 0) for month in months)

    def write(self) -> None:
        self._unfinished.save()
        for path, month in self._months.items():
            if month.new_lines:
                month.archive.insert(month.archive.visible_end(), month.new_lines)
                files.replace(path, month.archive.text().encode(), durable=True)
                month.new_lines = []

    def finish(self) -> None:
        """The tasks have left the progress file."""
        for task, moved in self._moved.items():
            present, before = self._unfinished.filings.pop(task)
            if present > moved:  # The twins that remain are no stale copies of these.
                self._unfinished.filings[task] = present - moved, before + moved
        self._unfinished.save()

    def _month(self, date: str) -> Month:
        path = self._paths.month_file(self._kind, date)
        if path not in self._months:
            self._months[path] = Month(path)
        return self._months[path]


class Month:
    def __init__(self, path: str) -> None:
        self.path = path
        self.kind = max(_HEADINGS, key=lambda kind: path.rfind(f"-{kind}-"))
        self.text = files.read_text(path)
        self.archive = Progress(self.text or _HEADINGS[self.kind])
        self.new_lines: list[str] = []
        self.filed_on: dict[Entry, float] = {}
        self._counts: dict[str, int] | None = None
        self._blocks: dict[tuple[str | None, ...], list[Entry]] = {}
        for entry in self.archive.every_entry:
            project, _, date = f" {entry.project}".rpartition(_SEPARATOR)
            if day := start_of_day(date):
                entry.project, self.filed_on[entry] = project.strip(), day
            if entry.marker:
                self._blocks.setdefault(_version(entry), []).append(entry)

    def add(self, project: str, date: str, lines: list[str]) -> None:
        self.new_lines += ["", f"## {escape(f'{project}{_SEPARATOR}{date}'.strip())}", *lines]

    def fingerprint_of(self, entry: Entry) -> str:
        return task_fingerprint(entry.project, self.archive.lines_of(entry))

    def key_for(self, fingerprint: str) -> str:
        """Identical tasks share one, and editing a task changes it."""
        return f"{digest(os.path.basename(self.path))}-{fingerprint}"

    def counts(self) -> dict[str, int]:
        """Of the tasks that were there before this filing, by `task_fingerprint`."""
        if self._counts is None:
            self._counts = counted(map(self.fingerprint_of, self.archive.every_entry))
        return self._counts

    def holds_block(self, lines: list[str], persons: list[str]) -> bool:
        if not self._blocks:
            return False
        block = Progress("\n".join(lines)).entries[0]
        filed = {
            same_form(line)
            for entry in self._blocks.get(_version(block), ())
            if _is_same_instant(entry.marker or {}, block.marker or {})
            for line in ("", *self.archive.lines_of(entry))
        }
        return bool(filed) and any(filed.issuperset(map(same_form, x)) for x in (persons, lines))


def filed_under(paths: Paths, key: str) -> tuple[Month, Entry]:
    for found in _all_under(paths, key):
        return found
    raise NotFiledError("that task has changed in the archive, or is no longer there")


def copies_of(paths: Paths, key: str) -> int:
    return sum(1 for _ in _all_under(paths, key))


def _all_under(paths: Paths, key: str) -> Iterator[tuple[Month, Entry]]:
    for path in (path for kind in _HEADINGS for path in month_files(paths, kind)):
        if key.startswith(digest(os.path.basename(path))):
            month = Month(path)
            for entry in reversed(month.archive.every_entry):
                if not entry.pinned and month.key_for(month.fingerprint_of(entry)) == key:
                    yield month, entry


def take_out(paths: Paths, key: str, copies: int) -> None:
    """One of that many copies, unless an editor or an earlier attempt has. Hold the lock."""
    while len(found := list(_all_under(paths, key))) >= max(copies, 1):
        month, entry = found[0]
        entry.copies = ()  # Here, blocks with one key are different tasks.
        month.archive.remove(entry)
        if files.replace_unchanged(month.path, month.text.encode(), month.archive.text().encode()):
            return


def _version(block: Entry) -> tuple[str | None, ...]:
    return tuple(map((block.marker or {}).get, ("session", "task", "updated")))


def _is_same_instant(first: dict[str, str], second: dict[str, str]) -> bool:
    """Of two markers with the same second. One of version 0.1, without a `sum`, says no more."""
    return first.get("ms") == second.get("ms") or "sum" not in first or "sum" not in second
