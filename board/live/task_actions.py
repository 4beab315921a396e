"""Adding, changing and filing tasks from a live view."""

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from agent_board.board.core.shapes import TaskChange, TaskFields
from agent_board.board.editing import filed, hand_kept
from agent_board.board.editing.changes import described, described_undoing
from agent_board.board.editing.choosing import by_key
from agent_board.board.editing.undoing import undo
from agent_board.board.live.acting import ActingBoard, GoneError, on_its_machine, shown
from agent_board.board.markdown.entries import Entry
from agent_board.board.view_types import Changed

if TYPE_CHECKING:
    from agent_board.board.editing.choosing import Choice, Chooser, Usable

T = TypeVar("T")


class TaskActions(ActingBoard):
    async def add(
        self, project: str, title: str, *, steps: Sequence[str] = (), due: str = "", note: str = ""
    ) -> str:
        """Returns its title, which is not all of `title` if that was a checklist."""
        return await self._edit(
            lambda: hand_kept.add_task(
                self.paths, project, title, time.time(), steps=steps, due=due, note=note
            )
        )

    @on_its_machine
    async def tick(self, key: str, step: tuple[int, str] | None = None) -> Changed:
        """Tick all of a hand-kept task, or one step: its index and its text, both as listed."""
        return await self._change(
            lambda now: hand_kept.tick(self.paths, self._task(key, step), now)
        )

    @on_its_machine
    async def untick(self, key: str, step: tuple[int, str] | None = None) -> Changed:
        untick = hand_kept.untick
        return await self._change(lambda now: untick(self.paths, self._task(key, step), now))

    @on_its_machine
    async def task_fields(self, key: str) -> TaskFields:
        """For `edit`. They are the person's own words, whole and unmasked."""
        read = hand_kept.read_fields
        return await self._in_thread(lambda: read(self.paths, by_key(key), time.time())[0])

    @on_its_machine
    async def edit(self, key: str, was: TaskFields, new: TaskFields) -> Changed:
        return await self._change(
            lambda now: hand_kept.edit(self.paths, by_key(key), was, new, now)
        )

    @on_its_machine
    async def remove(self, key: str) -> Changed:
        return await self._change(lambda now: filed.remove(self.paths, by_key(key), now))

    @on_its_machine
    async def archive(self, key: str) -> Changed:
        observe = self._services.observe
        return await self._change(lambda now: filed.archive(self.paths, key, now, observe))

    async def restore_task(self, key: str) -> Changed:
        """By its key in `archived`."""
        return await self._change(lambda now: filed.restore(self.paths, key, now))

    @on_its_machine
    async def undo(self, change_id: str) -> str:
        """Returns what was undone, in words."""
        observe = self._services.observe
        change = await self._edit(lambda: undo(self.paths, change_id, time.time(), observe))
        return shown(described_undoing(change, self.words))

    async def _edit(self, action: Callable[[], T]) -> T:
        async with self._editing:
            return await self._act(action, self._editing_thread)

    async def _change(self, make: Callable[[float], TaskChange]) -> Changed:
        change = await self._edit(lambda: make(time.time()))
        if len(change.get("steps", ())) > 1:
            change = {**change, "steps": []}  # The title speaks for them all.
        return {"id": change["id"], "message": shown(described(change, self.words)[0])}

    def _task(self, key: str, step: tuple[int, str] | None) -> "Chooser":
        if not step:
            return by_key(key)
        index, listed = step

        def choose(entries: list[Entry], usable: "Usable") -> "Choice | None":
            found = by_key(key)(entries, lambda entry: entry.steps)
            steps = found[1] if found else []
            if not 0 <= index < len(steps) or shown(steps[index]["text"]) != listed:
                raise GoneError(self.words["rowGone"])
            return by_key(key, steps[index])(entries, usable)

        return choose
