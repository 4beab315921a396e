"""The record of an edit that changes the progress file and a journal or an archive.

It is written just before the progress file is replaced, and removed once the edit is whole. After
a kill or a failure, the next writer tells from the progress file how far the edit got.
"""

from __future__ import annotations

from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError
from agent_board.board.core.spelling import same_form
from agent_board.board.markdown.progress import Progress
from agent_board.board.store import records
from agent_board.board.store.journal import append_journal
from agent_board.board.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from agent_board.board.markdown.entries import Entry
    from agent_board.board.system.paths import Paths


class Unfinished:
    """Hold the board's lock to change it."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        # A tick's journal lines, each with its step's fingerprint and how many such were done.
        self.ticks: list[tuple[str, str, int]] = []
        # By fingerprint: how many such tasks the progress file had, and how many the archive.
        self.filings: dict[str, tuple[int, int]] = {}
        try:
            record = records.read_record("unfinished", paths.unfinished) or {}
            self.ticks = [
                (str(line), str(step), int(n)) for line, step, n in record.get("ticks", ())
            ]
            self.filings = {str(task): (int(n), int(m)) for task, n, m in record.get("filings", ())}
        except (BoardError, TypeError, ValueError, OverflowError):
            pass  # At worst, a journal line is missing or a task is archived twice.

    def save(self) -> None:
        path = self._paths.unfinished
        if self.ticks or self.filings:
            filings = [(task, *counts) for task, counts in self.filings.items()]
            records.write_record("unfinished", path, {"ticks": self.ticks, "filings": filings})
        else:
            files.remove(path)

    def settle(self, text: str) -> None:
        """Journal the ticks that reached this progress file, and forget the tasks that left it."""
        progress = Progress(text)
        done, present = done_counts(progress), task_counts(progress)
        lines = [line for line, step, before in self.ticks if done.get(step, 0) > before]
        append_journal(self._paths, lines, again=True)
        self.ticks = []
        self.filings = {
            task: counts
            for task, counts in self.filings.items()
            if present.get(task, 0) >= counts[0]
        }
        self.save()


def tick_fingerprint(entry: Entry, step_text: str) -> str:
    return digest(same_form(f"{entry.project} / {entry.title} / {step_text}"))


def task_fingerprint(project: str, lines: Iterable[str]) -> str:
    return digest("\n".join(filter(None, map(same_form, (project, *lines)))))


def done_counts(progress: Progress) -> dict[str, int]:
    return counted(
        tick_fingerprint(entry, step["text"])
        for entry in progress.entries
        if entry.is_hand_kept
        for step in entry.steps
        if step["status"] == "done"
    )


def task_counts(progress: Progress) -> dict[str, int]:
    return counted(
        task_fingerprint(entry.project, progress.lines_of(entry))
        for entry in progress.entries
        if not entry.key
    )


def counted(fingerprints: Iterable[str]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for each in fingerprints:
        counts[each] = counts.get(each, 0) + 1
    return counts
