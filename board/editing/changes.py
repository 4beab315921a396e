"""The one way in which a hand-kept task's lines change, and the record that lets it be undone."""

from __future__ import annotations

import os

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import local_date
from agent_board.board.language import Words
from agent_board.board.markdown.journal_lines import journal_line, task_key
from agent_board.board.markdown.syntax import escape, heading
from agent_board.board.markdown.task_fields import task_in
from agent_board.board.store.journal import note_hand_kept, todays_swaps
from agent_board.board.store.progress_file import board_lock, edit_progress, must_be_writable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from agent_board.board.core.shapes import Sequel, TaskAction, TaskChange, TaskVersion
    from agent_board.board.markdown.entries import Entry
    from agent_board.board.markdown.progress import Progress
    from agent_board.board.store.progress_file import Preparation
    from agent_board.board.system.paths import Paths


def new_change(action: TaskAction, title: str = "") -> TaskChange:
    return {"id": os.urandom(8).hex(), "action": action, "title": title, "journal": []}


def described(change: TaskChange, words: Words) -> list[str]:
    """What was done: a line for each step, or one for the task."""
    words, action = Words(words.lang, "tasks"), change["action"]
    texts = change.get("steps") or [change["title"] or words["unnamed"]]
    return [words.say("ticked" if action == "tick" else f"did.{action}", text=t) for t in texts]


def described_undoing(change: TaskChange, words: Words) -> str:
    title = change["before"]["title"] if "before" in change else change["title"]
    return Words(words.lang, "tasks").say(
        f"undid.{change['action']}", text=title or words["unnamed"]
    )


def edit_task(paths: Paths, change: Callable[[Progress, Sequel], Preparation | None]) -> Sequel:
    """As `edit_progress`; `change` fills the sequel in, and the caller then has it finished.

    If this process is killed first, the next writer does that.
    """
    sequel: Sequel = {}
    edit_progress(paths, lambda progress: change(progress, sequel), sequel=sequel)
    return sequel


def settle_last(paths: Paths) -> None:
    """Before the archive or the changes are read in order to act on them."""
    if os.path.exists(paths.sequel):
        with board_lock(paths):
            edit_progress(paths, lambda _: None)


def version_of(progress: Progress, entry: Entry) -> TaskVersion:
    lines = list(progress.numbered_lines(entry).values())
    return {"project": entry.project, "title": entry.title, "lines": lines}


def put(progress: Progress, entry: Entry, version: TaskVersion) -> None:
    """Make that the task's text. It moves only if its project is another."""
    if version["project"] == entry.project:
        return progress.rewrite(entry, version["lines"])
    must_be_movable(entry)
    progress.remove(entry)
    return progress.add(version["project"], with_heading(version["title"], version["lines"]))


def must_be_movable(entry: Entry) -> None:
    if entry.pinned:
        raise BoardError("moving that task would change the lines around it; do it in an editor")


def with_heading(title: str, lines: list[str]) -> list[str]:
    """Without one, the steps would join the task above."""
    if heading(lines[0])[0] == 3:
        return lines
    return [f"### {escape(title or task_in(lines).steps[0]['text'])}", *lines]


def follow_in_journal(
    paths: Paths, entry: Entry, after: TaskVersion | None, now: float
) -> list[tuple[str, str]]:
    """The swaps by which today's lines go, or take the new words. Earlier ones stay."""
    was, new_steps = _done(entry), _done(task_in(after["lines"])) if after else []
    staying = []
    for text in was:
        staying.append(text in new_steps)
        if staying[-1]:
            new_steps.remove(text)
    pairs = []
    for text, stays in zip(was, staying, strict=True):
        new = text if stays else new_steps.pop(0) if new_steps else ""
        line = line_for(after["project"], after["title"], new, now) if after and new else ""
        pairs.append((line_for(entry.project, entry.title, text, now), line))
    if swaps := todays_swaps(paths, [pair for pair in pairs if pair[0] != pair[1]]):
        must_be_writable(paths.month_file("journal", local_date(now)))
    return swaps


def line_for(project: str, title: str, step: str, now: float) -> str:
    return journal_line(now, clean(project), clean(title), clean(step))


def note_names(paths: Paths, *versions: TaskVersion) -> None:
    note_hand_kept(paths, [task_key(clean(v["project"]), clean(v["title"])) for v in versions])


def _done(entry: Entry) -> list[str]:
    return [step["text"] for step in entry.steps if step["status"] == "done"]
