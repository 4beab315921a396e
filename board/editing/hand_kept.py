"""Adding and ticking the tasks that a person keeps in the progress file."""

from __future__ import annotations

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.core.spelling import folded
from agent_board.board.core.times import local_date, start_of_day
from agent_board.board.editing.tidy_schedule import tidy_if_due
from agent_board.board.markdown.journal_lines import journal_line
from agent_board.board.markdown.steps import (
    CLOSED,
    is_complete,
)
from agent_board.board.markdown.syntax import escape
from agent_board.board.markdown.ticks import _tick_entry
from agent_board.board.model.entry_rows import entry_keys
from agent_board.board.store.journal import append_journal
from agent_board.board.store.progress_file import board_lock, edit_progress, must_be_writable
from agent_board.board.store.unfinished import Unfinished, done_counts, tick_fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from agent_board.board.core.shapes import Step
    from agent_board.board.markdown.entries import Entry
    from agent_board.board.markdown.progress import Progress
    from agent_board.board.store.progress_file import Preparation
    from agent_board.board.system.paths import Paths

    Choice = tuple[Entry, list[Step]]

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
) -> None:
    """Without steps the task gets one, its title, so that there is a box to tick."""
    title, project = _one_line(title, "title"), _one_line(project, "project")
    if due and not (len(due) == 10 and due[4] == due[7] == "-" and start_of_day(due)):
        raise BoardError(f"the due date {due} is not a date written YYYY-MM-DD")
    lines = [f"### {title}"]
    lines += [f"> {_one_line(text, 'note')}" for text in (note, due and f"due {due}") if text]
    lines += [f"- [ ] {_one_line(step, 'step')}" for step in steps or [title]]
    with board_lock(paths):
        edit_progress(paths, lambda progress: progress.add(project, list(map(escape, lines))))
    tidy_if_due(paths, now)


def tick_by_words(
    paths: Paths, words: str, step_words: str, project: str | None, now: float
) -> list[str]:
    """Tick the one open task or step that `words` name. Returns the steps that were ticked."""

    def choose(entries: list[Entry]) -> Choice:
        open_tasks = [
            entry
            for entry in entries
            if _is_open(entry) and (not project or folded(entry.project) == folded(project))
        ]
        tasks = [(entry.title, (entry, _open_steps(entry))) for entry in open_tasks]
        if step_words:
            return _only_match(step_words, _step_choices([_only_match(words, tasks)[0]]))
        steps = [pair for pair in _step_choices(open_tasks) if pair[0] != pair[1][0].title]
        return _only_match(words, tasks + steps)

    return _tick(paths, choose, "", now)


def tick_row(paths: Paths, row_key: str, step: Step | None, answer: str, now: float) -> list[str]:
    """Tick one step of a row that a view showed, or all of them. `answer` is noted beside it."""

    def choose(entries: list[Entry]) -> Choice:
        entry = dict(zip(entry_keys(entries), entries, strict=True)).get(row_key)
        if entry and _is_open(entry):
            if step is None:
                return entry, _open_steps(entry)
            # Its note and its line count too, since steps may share their text.
            if steps := [each for each in _open_steps(entry) if each == step]:
                return entry, steps
        raise BoardError("that task has changed or is gone; nothing was ticked")

    return _tick(paths, choose, answer and _one_line(answer, "answer", len(answer)), now)


def _tick(
    paths: Paths, choose: Callable[[list[Entry]], Choice], answer: str, now: float
) -> list[str]:
    """The journal comes last, so that it never claims a tick that failed."""
    ticked: list[str] = []
    lines: list[str] = []

    def change(progress: Progress) -> Preparation:
        entry, steps = choose(progress.entries)
        ticked[:] = [step["text"] for step in steps] or [entry.title]
        project, title = clean(entry.project), clean(entry.title)
        lines[:] = [journal_line(now, project, title, clean(text)) for text in ticked]
        unfinished, done = Unfinished(paths), done_counts(progress)
        for line, text in zip(lines, ticked, strict=True):
            fingerprint = tick_fingerprint(entry, text)
            unfinished.ticks.append((line, fingerprint, done.get(fingerprint, 0)))
        _tick_entry(progress, entry, steps, answer, local_date(now))
        return unfinished.save

    must_be_writable(paths.month_file("journal", local_date(now)))
    with board_lock(paths):
        edit_progress(paths, change)
        try:
            append_journal(paths, lines, again=False)
            unfinished = Unfinished(paths)
            unfinished.ticks = []
            unfinished.save()
        except OSError as error:
            raise BoardError(f"it is ticked, but not yet journaled: {reason_of(error)}") from None
    tidy_if_due(paths, now)
    return ticked


def _is_open(entry: Entry) -> bool:
    return not entry.marker and not is_complete(entry.steps)


def _open_steps(entry: Entry) -> list[Step]:
    return [step for step in entry.steps if step["status"] not in CLOSED]


def _step_choices(entries: list[Entry]) -> list[tuple[str, Choice]]:
    return [(step["text"], (entry, [step])) for entry in entries for step in _open_steps(entry)]


def _only_match(words: str, choices: list[tuple[str, Choice]]) -> Choice:
    wanted = folded(words)
    matches = [pair for pair in choices if pair[0] == words.strip()]
    matches = matches or [pair for pair in choices if folded(pair[0]) == wanted]
    matches = matches or [pair for pair in choices if wanted and wanted in folded(pair[0])]
    # Of twins that no words could tell apart, the first is meant.
    if len({tick_fingerprint(entry, text) for text, (entry, _) in matches}) == 1:
        return matches[0][1]
    if not matches:
        raise BoardError(f'no open hand-kept task or step matches "{words}"')
    listed = "; ".join(
        f"{entry.project} / {entry.title} / {text}" for text, (entry, _) in matches[:5]
    )
    raise BoardError(
        f'"{words}" matches {len(matches)}, so name the task and the step, or --project: {listed}'
    )


def _one_line(text: str, name: str, limit: int = _MAX_CHARACTERS) -> str:
    """The person's own words are kept whole, and unmasked."""
    line = "".join(
        char for char in " ".join(text.split()) if char.isprintable() or char == "\u200d"
    )
    if not line or len(line) > limit:
        raise BoardError(f"the {name} must have 1 to {limit} characters")
    return line
