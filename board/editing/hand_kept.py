"""Adding, ticking, unticking and editing the tasks that a person keeps in the progress file."""

from __future__ import annotations

from contextlib import suppress

from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.core.spelling import folded
from agent_board.board.core.times import local_date, start_of_day
from agent_board.board.editing import changes
from agent_board.board.editing.tidy_schedule import tidy_if_due
from agent_board.board.markdown.steps import CLOSED, is_complete, read_step, step_line
from agent_board.board.markdown.syntax import escape, heading
from agent_board.board.markdown.task_fields import edited_lines, fields_of, task_in, typed_step
from agent_board.board.markdown.ticks import stamped, ticked_lines, unticked_lines
from agent_board.board.store.progress_file import (
    Sightings,
    board_lock,
    must_be_writable,
    read_progress,
)
from agent_board.board.store.task_changes import finish
from agent_board.board.store.unfinished import Unfinished, done_counts, tick_fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from agent_board.board.core.shapes import (
        Sequel,
        Step,
        TaskAction,
        TaskChange,
        TaskFields,
        TaskVersion,
    )
    from agent_board.board.editing.choosing import Choice, Chooser
    from agent_board.board.markdown.entries import Entry
    from agent_board.board.markdown.progress import Progress
    from agent_board.board.store.progress_file import Preparation
    from agent_board.board.system.paths import Paths

    # The task, what it is to become, and the texts of the steps that this is about.
    Revision = tuple[Entry, TaskVersion, list[str]]

_MAX_CHARACTERS = 2000


def add_task(
    paths: Paths,
    project: str,
    title: str,
    now: float,
    *,
    steps: Sequence[str] = (),
    due: str = "",
    note: str = "",
) -> str:
    """Without steps the task gets one, so that there is a box to tick. Returns its title."""
    typed = title.strip().splitlines() or [""]
    # A whole checklist may have been pasted for the title, with a heading or without.
    first = next((n for n, line in enumerate(typed) if read_step(line)), len(typed))
    pasted = typed[first:]
    above = " ".join(typed[:first])
    title = _title(heading(above)[1] or above if first else typed_step(typed[0])["text"])
    listed = _steps([*pasted, *steps]) or [f"- [ ] {title}"]
    notes = _notes([note, due and f"due {_due(due)}"])
    lines = list(map(escape, [f"### {title}", *(f"> {text}" for text in notes), *listed]))
    if is_complete(task_in(lines).steps):
        lines[-1] = stamped(lines[-1], local_date(now))
    project = _project(project)
    change = changes.new_change("add", title)
    change["after"] = {"project": project, "title": task_in(lines).title, "lines": lines}
    change["origin"] = "removed"

    def apply(progress: Progress, sequel: Sequel) -> None:
        progress.add(project, lines)
        sequel["remember"] = change

    with board_lock(paths):
        sequel = changes.edit_task(paths, apply)
        with suppress(BoardError, OSError):  # The task is there, and must not be added twice.
            finish(paths, sequel)
    tidy_if_due(paths, now)
    return title


def tick(paths: Paths, choose: Chooser, now: float, answer: str = "") -> TaskChange:
    """`answer` is noted beside the step."""

    def revise(progress: Progress) -> Revision:
        if not (chosen := choose(progress.entries, _open_steps)):
            raise BoardError("no open hand-kept task or step matches")
        entry, steps = chosen
        lines = ticked_lines(progress, entry, steps, _one_line(answer), local_date(now))
        return entry, _saying(entry, lines), [step["text"] for step in steps] or [entry.title]

    must_be_writable(paths.month_file("journal", local_date(now)))
    return _change(paths, "tick", revise, now)


def untick(paths: Paths, choose: Chooser, now: float) -> TaskChange:
    def revise(progress: Progress) -> Revision:
        if not (chosen := choose(progress.entries, _ticked_steps)):
            raise BoardError("no ticked hand-kept task or step matches")
        entry, steps = chosen
        lines = unticked_lines(progress, entry, steps)
        return entry, _saying(entry, lines), [step["text"] for step in steps]

    return _change(paths, "untick", revise, now)


def read_fields(paths: Paths, choose: Chooser, now: float) -> tuple[TaskFields, int | None]:
    """As they are written, so unmasked; and the step's place, if one step was named."""
    entry, steps = any_task(read_progress(paths), choose)
    place = None if steps is entry.steps else entry.steps.index(steps[0])
    return fields_of(entry, local_date(now)), place


def edit(paths: Paths, choose: Chooser, was: TaskFields, new: TaskFields, now: float) -> TaskChange:
    """Change the fields in which `new` differs from `was`, unless somebody else has meanwhile."""
    today, wanted = local_date(now), _changed_fields(was, new)

    def revise(progress: Progress) -> Revision:
        entry = any_task(progress, choose)[0]
        old = fields_of(entry, today)
        if any(old.get(name) not in (was.get(name), wanted[name]) for name in wanted):
            raise BoardError("that was changed elsewhere while you edited it; nothing was saved")
        fields: TaskFields = {**old, **wanted}  # type: ignore[typeddict-item]
        if "steps" not in wanted and [step["text"] for step in entry.steps] == [entry.title]:
            fields["steps"] = [step_line({**entry.steps[0], "text": fields["title"]})]
        lines = edited_lines(
            progress, entry, fields, today, Sightings(paths).days(progress).get(entry)
        )
        is_moved = folded(fields["project"]) != folded(entry.project)
        project = progress.spelling_of(fields["project"]) if is_moved else entry.project
        title = entry.title if entry.headless and lines[0][:1] != "#" else task_in(lines).title
        return entry, {"project": project, "title": title, "lines": lines}, []

    return _change(paths, "edit", revise, now)


def any_task(progress: Progress, choose: Chooser) -> Choice:
    if not (chosen := choose(progress.entries, lambda entry: entry.steps)):
        raise BoardError("no hand-kept task or step matches")
    return chosen


def _change(
    paths: Paths, action: TaskAction, revise: Callable[[Progress], Revision], now: float
) -> TaskChange:
    """The journal comes last, so that it never claims a tick that failed."""
    change = changes.new_change(action)

    def apply(progress: Progress, sequel: Sequel) -> Preparation | None:
        entry, after, steps = revise(progress)
        change["before"], change["after"] = changes.version_of(progress, entry), after
        change["title"], change["steps"] = after["title"], steps
        changes.put(progress, entry, after)
        if change["before"] != after:
            sequel["remember"] = change
        if action != "tick":
            sequel["journal"] = change["journal"] = changes.follow_in_journal(
                paths, entry, after, now
            )
            return None
        unfinished, done, change["journal"] = Unfinished(paths), done_counts(progress), []
        for text in steps:
            line = changes.line_for(entry.project, entry.title, text, now)
            fingerprint = tick_fingerprint(entry, text)
            unfinished.ticks.append((line, fingerprint, done.get(fingerprint, 0)))
            change["journal"].append(("", line))
        sequel["journal"] = change["journal"]
        return unfinished.save

    with board_lock(paths):
        sequel = changes.edit_task(paths, apply)
        try:
            changes.note_names(paths, change["before"], change["after"])
            finish(paths, sequel)
            unfinished = Unfinished(paths)
            unfinished.ticks = []
            unfinished.save()
        except OSError as error:
            raise BoardError(f"it is done, but not yet journaled: {reason_of(error)}") from None
    tidy_if_due(paths, now)
    return change


def _saying(entry: Entry, lines: list[str]) -> TaskVersion:
    return {"project": entry.project, "title": entry.title, "lines": lines}


def _open_steps(entry: Entry) -> list[Step] | None:
    if is_complete(entry.steps):
        return None
    return [step for step in entry.steps if step["status"] not in CLOSED]


def _ticked_steps(entry: Entry) -> list[Step] | None:
    return [step for step in entry.steps if step["status"] == "done"] or None


def _changed_fields(was: TaskFields, new: TaskFields) -> dict[str, object]:
    """Only what the person typed is checked: the file may hold a longer line, or an empty title."""
    checks: dict[str, Callable[[], object]] = {
        "title": lambda: _title(new["title"]),
        "project": lambda: _project(new["project"]),
        "due": lambda: new["due"] and _due(new["due"]),
        "notes": lambda: _notes(new["notes"], was["notes"]),
        "steps": lambda: _steps(new["steps"], was["steps"]),
    }
    typed = {name: check() for name, check in checks.items() if new.get(name) != was.get(name)}
    return {name: value for name, value in typed.items() if value != was.get(name)}


def _title(text: str) -> str:
    if not (title := _limited(text)):
        raise BoardError("the task needs a title")
    return title


def _project(text: str) -> str:
    if not (project := _limited(text)):
        raise BoardError("the task needs a project")
    return project


def _due(text: str) -> str:
    if not (len(text) == 10 and text[4] == text[7] == "-" and start_of_day(text)):
        raise BoardError(f"the due date {text} is not a date written YYYY-MM-DD")
    return text


def _notes(texts: Sequence[str], known: Sequence[str] = ()) -> list[str]:
    return [line if line in known else _limited(line) for line in _lines(texts, known)]


def _steps(texts: Sequence[str], known: Sequence[str] = ()) -> list[str]:
    lines = _lines(texts, known)
    return [line if line in known else step_line(typed_step(_limited(line))) for line in lines]


def _lines(texts: Sequence[str], known: Sequence[str]) -> list[str]:
    lines = (line for text in texts for line in ([text] if text in known else text.splitlines()))
    return list(filter(_one_line, lines))


def _limited(text: str) -> str:
    if len(line := _one_line(text)) > _MAX_CHARACTERS:
        raise BoardError(
            f"a title, project, note or step can have {_MAX_CHARACTERS} characters at most"
        )
    return line


def _one_line(text: str) -> str:
    """The person's own words are kept whole, and unmasked."""
    return "".join(c for c in " ".join(text.split()) if c.isprintable() or c == "\u200d").strip()
