"""The reducer's rules for a session's tasks: their titles, steps and journal lines."""

from __future__ import annotations

from agent_board.board.core.cleaning import clean
from agent_board.board.core.digest import digest
from agent_board.board.core.sessions import current_task, new_task, project_of, title_of
from agent_board.board.core.spelling import folded
from agent_board.board.markdown.journal_lines import journal_line, task_key
from agent_board.board.markdown.steps import is_complete
from agent_board.hooks.recording.titles import (
    TITLE_LENGTH,
    is_unrelated,
    own_words,
    shares_subject,
    title_from_prompt,
)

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

    def prompt(self, text: str, given_title: str, *, answers: bool = False) -> None:
        """A prompt that `answers` the agent's question is about the job in hand."""
        task = self.current()
        title, substantial = title_from_prompt(text, self._home)
        is_titled = task["titleFrom"] != "filler"
        is_other = substantial and is_titled and not answers and is_unrelated(title, _about(task))
        if task["finishedAt"] and (given_title or (is_other and not task["steps"])):
            task, is_other = self._begin(), False  # A script's next run, or a resumed session's.
        if not task["steps"] and not task["reportedDone"]:
            task["finishedAt"] = None  # It was only finished in that the session had ended.
        # A mere "yes" or an answer leaves it as the prompt before it did.
        is_other |= task["followedUp"] and (answers or not substantial)
        task["followedUp"] = task["finishedAt"] is not None or is_other
        if given_title:
            self._retitle(self._clean(given_title))
        elif task["titleFrom"] == "filler":
            _offer_title(task, title, substantial)

    def name(self, name: str) -> None:
        """The agent's own name for the session describes its first task."""
        name = own_words(name)  # It may be no more than the first prompt.
        for task in self._session["tasks"]:
            if name and task["number"] == 1 and task["titleFrom"] != "report":
                task["title"], task["titleFrom"] = clean(name, self._home, TITLE_LENGTH), "agent"

    def plan(self, steps: list[Step], *, partial: bool) -> None:
        task, steps = self.current(), self._cleaned(steps)
        if self._is_new_work(task, steps):
            task = self._move_on(task, steps)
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
        task = new_task(tasks[-1].get("followedBy", tasks[-1]["number"]) + 1 if tasks else 1)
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

    def _move_on(self, task: SessionTask, steps: list[Step]) -> SessionTask:
        """The task for a plan that is another job's."""
        title, substantial = title_from_prompt(self._session["prompt"], self._home)
        if not substantial:
            title = clean(steps[0]["text"], self._home, TITLE_LENGTH)
        if not task["steps"] and self._session["message"]:
            self._finish(task)  # It had its final message, and the person went on.
        if task["finishedAt"]:
            task = self._begin()
            _offer_title(task, title, substantial)
        else:
            # Only a finished task can stay behind. The agent's name for it must not come back.
            task["title"], task["titleFrom"], task["context"] = title, "report", ""
            task["steps"] = [step for step in task["steps"] if step["status"] != "done"]
        return task

    def _is_new_work(self, task: SessionTask, steps: list[Step]) -> bool:
        """A plan that follows a new prompt, and shares no step with the task.

        If that is unfinished, neither the prompt nor the plan may share its subject.
        """
        texts = [step["text"] for step in steps if step["text"]]
        if not task["followedUp"] or not texts:
            return False
        if not task["finishedAt"] and shares_subject(" ".join(texts), _about(task)):
            return False
        known = {_identity(step): step["text"] for step in task["steps"]}
        # An agent that has cleared its list may count its ids from 1 again.
        return not any(
            _identity(step) in known and step["text"] in ("", known[_identity(step)])
            for step in steps
        )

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
        if not task["finishedAt"]:
            task["finishedAt"], task["followedUp"] = self._now, False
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


def _offer_title(task: SessionTask, title: str, substantial: bool) -> None:
    if substantial or not task["title"]:
        task["title"], task["titleFrom"] = title, "prompt" if substantial else "filler"


def _about(task: SessionTask) -> str:
    return " ".join((task["title"], *(step["text"] for step in task["steps"])))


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
