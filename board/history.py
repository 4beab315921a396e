"""What was finished, and on which day, from the board, the journals and the archives. Pure."""

from __future__ import annotations

from agent_board.board.core.cleaning import clean
from agent_board.board.core.spelling import folded, same_form
from agent_board.board.core.times import local_date, start_of_day, utc_text
from agent_board.board.markdown.journal_lines import exact_task_key, field, task_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from agent_board.board.core.shapes import Step
    from agent_board.board.markdown.journal_lines import JournalLine
    from agent_board.board.model.board import Board
    from agent_board.board.model.rows import Row
    from agent_board.board.schema import FinishedStep, FinishedTask


class _Logged:
    """One task's journal lines."""

    def __init__(self, project: str, title: str) -> None:
        self.project = project
        self.title = title
        self.dates: dict[str, str] = {}  # by step

    def steps(self) -> dict[str, tuple[str, str]]:
        """The text and date of each, by its `same_form`."""
        return {same_form(text): (text, date) for text, date in self.dates.items()}

    def shares_a_name_with(self, row: Row) -> bool:
        project = row.entry.project if row.entry else row.project
        pairs = (self.project, project), (self.title, row.title)
        return any(folded(ours) == folded(field(its)) for ours, its in pairs)


def done_today(
    board: Board, archived: Callable[[], list[Row]], journal: list[JournalLine], today: str
) -> list[tuple[str, str, list[str]]]:
    """Project, task and steps of today's lines; then tasks finished today that have no line.

    A task without steps is journaled as its own step, which is left out here.
    """
    logged = _by_task([line for line in journal if line[0] == today])
    rows, midnight = board.rows, start_of_day(today) or 0
    if logged and _may_be_outdated(rows, logged):
        logged = _as_they_stand(
            [*rows, *(r for r in archived() if (r.at or 0) >= midnight)], logged
        )
    ignored = filter(board.is_ignored, rows if logged else ())
    hidden = {logged.get(key) for row in ignored for key in journal_keys(row)}
    lines = [
        (task.project, task.title, [text for text, _ in task.steps().values()])
        for task in dict.fromkeys(logged.values())
        if task.dates and task not in hidden
    ]
    for row in reversed(rows):
        if row.finished_at and row.finished_at >= midnight and local_date(row.finished_at) == today:
            done = [step["text"] for step in row.steps if step["status"] == "done"]
            has_no_line = logged.keys().isdisjoint(journal_keys(row))
            if (done or not row.steps) and has_no_line and not board.is_ignored(row):
                lines.append((row.project, row.title, done[-1:]))
    return [
        (project, title, [] if _is_only_the_title(steps, title) else steps)
        for project, title, steps in lines
    ]


def _may_be_outdated(rows: list[Row], logged: dict[str, _Logged]) -> bool:
    """Whether an editor may have unticked one of these steps, or renamed its task. It is quick."""
    tasks: dict[str, set[_Logged]] = {}
    for task in logged.values():
        for text in task.dates:
            tasks.setdefault(text, set()).add(task)
    for row in rows:
        for step in row.steps if row.is_hand_kept else ():
            if alike := tasks.get(step["text"]):
                is_own = not alike.isdisjoint(map(logged.get, journal_keys(row)))
                is_near = any(task.shares_a_name_with(row) for task in alike)
                if is_near and is_own != (step["status"] == "done"):
                    return True
    return False


def _as_they_stand(rows: list[Row], logged: dict[str, _Logged]) -> dict[str, _Logged]:
    """The lines of a renamed task under its new name, and without those of an unticked step."""
    owned = _lines_of(rows, logged)
    ticked = {
        (t, form) for row, tasks in owned.items() for t in tasks for form in _forms(row, done=True)
    }
    renamed: dict[_Logged, tuple[_Logged, str]] = {}
    for row, tasks in owned.items():
        if row.is_hand_kept and tasks:
            forms = _forms(row, done=False)
            for task in tasks:
                for form, (text, _) in task.steps().items():
                    if form in forms and (task, form) not in ticked:
                        del task.dates[text]
            joined = _Logged(row.project, row.title)
            joined.dates = {k: v for task in reversed(tasks) for k, v in task.dates.items()}
            renamed |= dict.fromkeys(tasks, (joined, journal_keys(row)[0]))
    found = {key: renamed[task][0] if task in renamed else task for key, task in logged.items()}
    return found | {key: joined for joined, key in renamed.values()}


def _is_only_the_title(steps: list[str], title: str) -> bool:
    return len(steps) == 1 and same_form(steps[0]) == same_form(title)


def finished_tasks(
    board: Board,
    archived: list[Row],
    journal: list[JournalLine],
    hand_kept: set[str],
    since: str,
    today: str,
) -> list[FinishedTask]:
    """Newest first. Journal lines stand for a finished task only when no known task owns them.

    Those with a name in `hand_kept` never do: that task has been renamed or deleted.
    """
    logged = _by_task([line for line in journal if since <= line[0] <= today])
    known = list({**_by_identity(archived), **_by_identity(board.rows)}.values())
    owned = {task for key, task in logged.items() if key in hand_kept}
    # A session that is resumed after its tasks were archived uses their numbers again.
    for row in set(archived).difference(known):
        owned.update(logged[key] for key in journal_keys(row) if key in logged)
    tasks: list[FinishedTask] = []
    for row, lines in _lines_of(known, logged).items():
        owned.update(lines)
        if (row.finished_at or row.shelf == "done") and not board.is_ignored(row):
            dates = {key: step for task in reversed(lines) for key, step in task.steps().items()}
            last = max((date for _, date in dates.values()), default="")
            date = local_date(row.finished_at) if row.finished_at else last
            if since <= date <= today:
                steps = [_dated(step, dates) for step in row.steps if step["status"] == "done"]
                tasks.append(_task(row.project, row.title, row.agent, date, steps))
    for task in dict.fromkeys(logged.values()):
        if task not in owned:
            steps = [{"text": text, "date": date} for text, date in task.dates.items()]
            tasks.append(_task(task.project, task.title, "", max(task.dates.values()), steps))
    tasks.sort(key=lambda task: (task["project"].casefold(), task["title"].casefold()))
    tasks.sort(key=lambda task: task["finishedDate"], reverse=True)
    return tasks


def _lines_of(rows: list[Row], logged: dict[str, _Logged]) -> dict[Row, list[_Logged]]:
    """Each row's lines: those with its name, then those from before it was renamed or moved."""
    owned = {
        row: list(dict.fromkeys(logged[key] for key in journal_keys(row) if key in logged))
        for row in rows
    }
    named = {task for tasks in owned.values() for task in tasks}
    strays = [task for task in dict.fromkeys(logged.values()) if task not in named]
    unlogged: dict[Row, set[str]] = {}  # its finished steps that have no line
    holders: dict[str, list[Row]] = {}
    for row in rows if strays else ():
        if row.is_hand_kept:
            unlogged[row] = _forms(row, done=True).difference(*(t.steps() for t in owned[row]))
            for form in unlogged[row]:
                holders.setdefault(form, []).append(row)
    for task in strays if holders else ():
        forms, last = set(task.steps()), max(task.dates.values())
        for row in holders.get(min(forms), ()):
            is_in_time = not row.finished_at or local_date(row.finished_at) >= last
            if forms <= unlogged[row] and is_in_time and task.shares_a_name_with(row):
                owned[row].append(task)
                unlogged[row] -= forms
                break
    return owned


def _forms(row: Row, *, done: bool) -> set[str]:
    """Of its steps that are done, or of the others, as `_Logged.steps` has them."""
    return {same_form(field(s["text"])) for s in row.steps if (s["status"] == "done") == done}


def _task(
    project: str, title: str, agent: str, date: str, steps: list[FinishedStep]
) -> FinishedTask:
    return {
        "project": project,
        "title": title,
        "agent": agent,
        "finishedDate": date,
        "steps": steps,
    }


def _dated(step: Step, logged: Mapping[str, tuple[str, str]]) -> FinishedStep:
    if "at" in step:
        return {"text": step["text"], "date": local_date(step["at"])}
    stamp = step.get("date", "")
    is_stamped = len(stamp) == 10 and start_of_day(stamp)
    date = stamp if is_stamped else logged.get(same_form(field(step["text"])), ("", ""))[1]
    return {"text": step["text"], "date": date} if date else {"text": step["text"]}


def _by_task(journal: list[JournalLine]) -> dict[str, _Logged]:
    by_key: dict[str, _Logged] = {}
    by_spelling: dict[tuple[str, str], _Logged] = {}
    for date, project, title, step in journal:
        task = by_spelling.get((project, title))
        if not task:
            exact, forms = exact_task_key(project, title), (same_form(project), same_form(title))
            key = exact if forms == (project, title) else exact_task_key(*forms)
            task = by_spelling[project, title] = by_key.setdefault(key, _Logged(project, title))
            by_key[exact] = task
        task.dates[step] = date
    return by_key


def journal_keys(row: Row) -> list[str]:
    """The names that its lines may have in the journal."""
    keys = [task_key(row.project, row.title)]
    if row.task:
        return keys + row.task["journaledAs"]
    if entry := row.entry:
        keys.append(task_key(clean(entry.project), clean(entry.title)))
        keys += entry.marker.get("journal", "").split(",") if entry.marker else ()
    return keys


def _by_identity(rows: list[Row]) -> dict[tuple[object, ...], Row]:
    """A task is in two places while it is archived, after a stale save or in a conflict copy."""
    unique: dict[tuple[object, ...], Row] = {}
    twins: dict[tuple[object, ...], int] = {}
    for row in rows:
        when = utc_text(row.finished_at) if row.finished_at else None
        if row.task:
            unique[row.key, when] = row
        elif row.entry and row.entry.marker:
            unique[row.entry.key or (row.entry.marker["session"], same_form(row.title)), when] = row
        else:
            named = row.entry or row  # An entry's names are the same in every language.
            texts = (named.project, named.title, *(step["text"] for step in row.steps))
            name = same_form(" / ".join(texts)), when, row.archived
            twins[name, row.copied_in] = twins.get((name, row.copied_in), 0) + 1
            unique[name, twins[name, row.copied_in]] = row
    return unique
