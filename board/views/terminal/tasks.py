"""The keys that add a task, put it right, archive it and bring it back."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from agent_board.board.core.errors import BoardError
from agent_board.board.live.actions import LiveBoard
from agent_board.board.live.archived import ArchivedTask
from agent_board.board.markdown.steps import CLOSED, MARKS
from agent_board.board.view_types import Changed
from agent_board.board.views.terminal.dialogs import Pick
from agent_board.board.views.terminal.entries import ListEntry
from agent_board.board.views.terminal.screen import BoardView
from agent_board.board.views.terminal.task_forms import AddTask, EditTask

_MOST_OFFERED = 200


class TaskKeys(BoardView):
    def __init__(self, board: LiveBoard) -> None:
        super().__init__(board, {})
        # What Undo takes back, the latest last: a change's id, or the ids of dismissed cards.
        self.undoable: list[str | list[str]] = []
        self._reported = ("", "-")

    def action_add(self) -> None:
        def report(message: str | None) -> None:
            self.say(message or "", "green")

        entry = self.entries.selected
        project = self.board.project or (entry.listed["project"] if entry else "")
        self.app.push_screen(AddTask(self.board, project), report)

    def action_tick(self) -> None:
        self._choose_step("tick", self.board.tick, set(MARKS).difference(CLOSED))

    def action_untick(self) -> None:
        self._choose_step("untick", self.board.untick, {"done"})

    async def action_edit(self) -> None:
        """The form is up before the next key is routed, so that none acts on the board."""

        def saved(changed: Changed | None) -> None:
            # A task that is renamed or moved has a new key, and the selection goes with it.
            self.entries.update(self.board.state)
            if changed and (selected := self.entries.selected) and selected.gone:
                self.entries.select_where(
                    lambda each: each.listed["handKept"] and each.listed["key"] not in known,
                    anywhere=False,
                )
            self._report(changed)

        known = {each.listed["key"] for each in self.entries.all}
        if entry := self.allowing("edit"):
            key = entry.listed["key"]
            try:
                form = EditTask(self.board, key, await self.board.task_fields(key))
            except BoardError as error:
                return self.say(str(error), "red")
            await self.app.push_screen(form, saved)
        return None

    def action_remove_task(self) -> None:
        if entry := self.allowing("remove"):
            self._change(lambda: self.board.remove(entry.listed["key"]))

    def action_archive(self) -> None:
        if entry := self.allowing("archive"):
            self._change(lambda: self.board.archive(entry.listed["key"]))

    def action_restore(self) -> None:
        """The selected hit, or else one of the latest."""

        def restore(key: str) -> None:
            self._change(lambda: self.board.restore_task(key))

        async def choose() -> None:
            def chosen(index: int | None) -> None:
                if index is not None:
                    restore(tasks[index]["key"])

            if not (tasks := (await self.board.archived())[:_MOST_OFFERED]):
                raise BoardError(self.words["noneArchived"])
            listed = list(map(_described, tasks))
            self.app.push_screen(Pick(self.words, self.words["whichToRestore"], listed), chosen)

        entry = self.entries.selected
        if entry and entry.hit and entry.hit["filedAs"] and not entry.gone:
            restore(entry.hit["filedAs"])
        else:
            self.attempt(choose)

    def action_undo(self) -> None:
        """Undoes the change just reported, else the selected task's dismissals, else the latest."""

        async def undo(change_id: str) -> None:
            self.say(await self.board.undo(change_id), "green")

        async def restore(card_ids: list[str]) -> None:
            for card_id in card_ids:
                await self.board.restore(card_id)

        entry, latest = self.entries.selected, self.undoable[-1] if self.undoable else []
        own = entry.listed["dismissed"] if entry and not entry.gone else []
        if isinstance(latest, str) and not (own and self.message != self._reported):
            self.undoable.pop()
            self.attempt(lambda: undo(latest))
        elif card_ids := own or list(latest):
            self.undoable = [each for each in self.undoable if each[0] not in card_ids]
            self.attempt(lambda: restore(card_ids), self.words["restored"])
        else:
            self.say(self.words["notHere"], "yellow")

    def allowing(self, action: str) -> ListEntry | None:
        return self.selected_if(lambda entry: action in entry.actions)

    def selected_if(self, applies: Callable[[ListEntry], bool]) -> ListEntry | None:
        """The selected entry if a key can act on it; if not, the person is told why."""
        entry = self.entries.selected
        if entry and entry.gone:
            gone = self.words["cardGone" if entry.cards else "rowGone"]
            self.say(self.board.doubt_about(entry.listed["host"]) or gone, "red")
        elif entry and not applies(entry):
            self.say(self.words["notHere"], "yellow")
        else:
            return entry
        return None

    def _choose_step(
        self,
        name: str,
        act: Callable[[str, tuple[int, str] | None], Awaitable[Changed]],
        statuses: set[str],
    ) -> None:
        if not (entry := self.allowing(name)):
            return
        key, listed = entry.listed["key"], enumerate(entry.listed["steps"])
        steps = [(index, text) for index, (status, text) in listed if status in statuses]

        def chosen(choice: int | None) -> None:
            if choice is not None:
                self._change(lambda: act(key, steps[choice] if choice < len(steps) else None))

        if len(steps) > 1:
            choices = [*(text for _, text in steps), self.words["allSteps"]]
            self.app.push_screen(Pick(self.words, entry.title, choices), chosen)
        else:
            chosen(0)

    def _change(self, act: Callable[[], Awaitable[Changed]]) -> None:
        async def change() -> None:
            self._report(await act())

        self.attempt(change)

    def _report(self, changed: Changed | None) -> None:
        if changed:
            self.undoable.append(changed["id"])
            self.say(f"{changed['message']}  {self.words['canUndo']}", "green")
            self._reported = self.message


def _described(task: ArchivedTask) -> str:
    facts = task["label"], task["date"], task["project"], task["agent"], task["folder"]
    return f"{task['title']}\n  {' · '.join(filter(None, facts))}"
