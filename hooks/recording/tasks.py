"""The reducer's rules for a session's tasks: their titles, steps and journal lines."""

from __future__ import annotations

from agent_board.board.core.cleaning import clean
from agent_board.board.core.digest import digest
from agent_board.board.core.sessions import current_task, project_of, title_of
from agent_board.board.core.spelling import folded
from agent_board.board.markdown.journal_lines import journal_line, task_key
from agent_board.board.markdown.steps import is_complete
from agent_board.hooks.recording.titles import TITLE_LENGTH, title_from_prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session, SessionTask, Step
    from agent_board.hooks.recording.event import Event


class Tasks:
    def __init__(self, session: Session, now: float, home: str) -> None:
        self._session = session
        self._now = now
        self._home = home

    def current(self) -> SessionTask:
        return current_task(self._session) or self._begin()

    def prompt(self, text: str, given_title: str) -> None:
        task = self.current()
        if given_title and task["finishedAt"]:
            task = self._begin()  # A script's next run.
        if not task["steps"] and not task["reportedDone"]:
            task["finishedAt"] = None  # It was only finished in that the session had ended.
        task["followedUp"] = task["finishedAt"] is not None
        if given_title:
            self._retitle(self._clean(given_title))
        elif task["titleFrom"] == "filler":
            self._title_by_prompt(task, text)

    def name(self, name: str) -> None:
        """The agent's own name for the session describes its first task."""
        for task in self._session["tasks"]:
            if task["number"] == 1 and task["titleFrom"] != "report":
                task["title"], task["titleFrom"] = clean(name, self._home, TITLE_LENGTH), "agent"

    def plan(self, steps: list[Step], *, partial: bool) -> None:
        task, steps = self.current(), self._cleaned(steps)
        if self._is_new_work(task, steps):
            task = self._begin()
            self._title_by_prompt(task, self._session["prompt"])
        if partial:
            steps = _merged(task["steps"], steps)
        elif not steps and task["finishedAt"]:
            return  # Agents clear their list once it is done.
        task["reportedDone"] = False
        self._set_steps(task, steps)

    def report(self, event: Event) -> bool:
        """Whether the task is finished."""
        task = self._retitle(self._clean(event["title"]))
        task["project"] = self._clean(event.get("project", "")) or task["project"]
        task["context"] = self._clean(event.get("context", "")) or task["context"]
        task["reportedDone"] = event.get("state") == "done"
        self._set_steps(task, self._cleaned(event["steps"]) if "steps" in event else task["steps"])
        return task["finishedAt"] is not None

    def finish_if_stepless(self) -> None:
        if (task := current_task(self._session)) and not task["steps"]:
            self._finish(task)

    def _begin(self) -> SessionTask:
        tasks = self._session["tasks"]
        task: SessionTask = {
            "number": tasks[-1].get("followedBy", tasks[-1]["number"]) + 1 if tasks else 1,
            "title": "",
            "titleFrom": "filler",
            "project": "",
            "context": "",
            "steps": [],
            "reportedDone": False,
            "followedUp": False,
            "finishedAt": None,
            "journaled": [],
            "journaledAs": [],
        }
        tasks.append(task)
        return task

    def _retitle(self, title: str) -> SessionTask:
        task = self.current()
        renamed = folded(task["title"]) != folded(title)
        # A plan that was ticked off in this very turn is the same work, only now named.
        if task["finishedAt"] and renamed and (task["titleFrom"] == "report" or task["followedUp"]):
            task = self._begin()
        task["title"], task["titleFrom"] = title, "report"
        return task

    def _title_by_prompt(self, task: SessionTask, prompt: str) -> None:
        title, substantial = title_from_prompt(prompt, self._home)
        if substantial or not task["title"]:
            task["title"], task["titleFrom"] = title, "prompt" if substantial else "filler"

    def _is_new_work(self, task: SessionTask, steps: list[Step]) -> bool:
        """A plan that follows a finished one and a new prompt, and shares no step with it."""
        if not task["followedUp"]:
            return False
        known = set(map(_identity, task["steps"]))
        return bool(steps) and known.isdisjoint(map(_identity, steps))

    def _set_steps(self, task: SessionTask, steps: list[Step]) -> None:
        earlier: dict[tuple[str, str], list[float]] = {}
        for step in reversed(task["steps"]):
            earlier.setdefault((_identity(step), step["status"]), []).append(step["at"])
        finished = []
        occurrences: dict[str, int] = {}
        for step in steps:
            occurrence = occurrences[step["text"]] = occurrences.get(step["text"], -1) + 1
            times = earlier.get((_identity(step), step["status"]))
            step["at"] = times.pop() if times else self._now
            if step["status"] == "done" and step["at"] == self._now:
                finished.append((step["text"], occurrence))
        self._journal(task, finished)
        task["steps"] = steps
        if task["reportedDone"] or is_complete(steps):
            self._finish(task)
        else:
            task["finishedAt"], task["followedUp"] = None, False

    def _finish(self, task: SessionTask) -> None:
        task["finishedAt"] = task["finishedAt"] or self._now
        if not task["steps"] and not task["journaled"]:
            self._journal(task, [(title_of(task), 0)])

    def _journal(self, task: SessionTask, steps: list[tuple[str, int]]) -> None:
        """Each is a text and its place among like texts. One ticked again keeps its line."""
        journaled = set(task["journaled"])
        project, title = project_of(self._session, task), title_of(task)
        for text, occurrence in steps:
            if (step_key := digest(f"{occurrence} {text}")) not in journaled:
                task["journaled"].append(step_key)
                self._session["unjournaled"].append(journal_line(self._now, project, title, text))
                task["journaledAs"] = sorted({*task["journaledAs"], task_key(project, title)})

    def _clean(self, text: str) -> str:
        return clean(text, self._home)

    def _cleaned(self, steps: list[Step]) -> list[Step]:
        for step in steps:
            step["text"] = self._clean(step["text"])
            if "note" in step:
                step["note"] = self._clean(step["note"])
        return [step for step in steps if step["text"] or "id" in step]


def _identity(step: Step) -> str:
    return step.get("id") or step["text"]


def _merged(steps: list[Step], changes: list[Step]) -> list[Step]:
    """In a change, an empty text or status leaves that part as it was."""
    merged = {step.get("id", position): step.copy() for position, step in enumerate(steps)}
    for change in changes:
        if known := merged.get(change["id"]):
            known["text"] = change["text"] or known["text"]
            known["status"] = change["status"] or known["status"]
        elif change["text"]:
            merged[change["id"]] = {**change, "status": change["status"] or "todo"}
    return list(merged.values())
