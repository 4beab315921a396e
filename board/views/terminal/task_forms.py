"""The forms for a task. Each stays open, with what was typed, if that is refused."""

import re
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Label

from agent_board.board.core.errors import BoardError
from agent_board.board.core.shapes import TaskFields
from agent_board.board.live.actions import LiveBoard
from agent_board.board.view_types import Changed, ListedItem
from agent_board.board.views.terminal.dialogs import Dialog
from agent_board.board.views.terminal.widgets import Composer, WholeInput

T = TypeVar("T")


class _Form(Dialog[T]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]
    heading: ClassVar[str]
    selects = True  # typing takes the place of a field's text
    keys: ClassVar[tuple[tuple[str, str], ...]]

    def __init__(self, board: LiveBoard, values: dict[str, str]) -> None:
        super().__init__(board.words)
        self.board = board
        self.fields: dict[str, WholeInput | Composer] = {
            name: WholeInput(
                value, self.words[f"example.{name}"], compact=True, select_on_focus=self.selects
            )
            for name, value in values.items()
        }
        self._refusal = Label(classes="refusal")

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield Label(Text(self.title_text()), classes="title")
            for name, field in self.fields.items():
                yield Horizontal(Label(Text(self.words[f"field.{name}"])), field, classes="field")
            yield self._refusal
            yield self.footer(*self.keys, ("Tab", "hint.field"))

    def title_text(self) -> str:
        return self.words[self.heading]

    async def save(self, typed: dict[str, str]) -> T:
        raise NotImplementedError

    async def on_input_submitted(self) -> None:
        if not self.is_active:
            return  # A second Enter, behind the one that saved the task.
        try:
            self.dismiss(await self.save({name: each.text for name, each in self.fields.items()}))
        except BoardError as error:
            self._refusal.update(Text(str(error)))

    async def on_composer_submitted(self) -> None:
        await self.on_input_submitted()


class AddTask(_Form[str]):
    """Returns the message to show."""

    heading = "key.add"
    keys = (("Enter", "hint.add"),)

    def __init__(self, board: LiveBoard, project: str) -> None:
        super().__init__(board, {"title": "", "project": project, "due": "", "steps": ""})

    async def save(self, typed: dict[str, str]) -> str:
        # In a pasted list a semicolon is part of its step.
        steps = re.split("\n" if "\n" in typed["steps"] else "[;；]", typed["steps"])
        project, due = typed["project"].strip(), typed["due"].strip()
        title = await self.board.add(project, typed["title"], steps=steps, due=due)
        return self.words.say("added", title=title, project=project)


class EditTask(_Form[Changed]):
    heading = "key.edit"
    selects = False
    keys = (("Enter", "hint.save"), ("Ctrl+J", "hint.line"))

    def __init__(self, board: LiveBoard, key: str, was: TaskFields) -> None:
        lines = {"title": was["title"], "project": was["project"], "due": was["due"]}
        super().__init__(board, {name: _printable(text) for name, text in lines.items()})
        self._key, self._was = key, was
        for name, listed in (("notes", was["notes"]), ("steps", was["steps"])):
            box = self.fields[name] = Composer("")
            box.disabled, box.text = False, "\n".join(map(_printable, listed))
        self._shown = {name: field.text for name, field in self.fields.items()}

    async def save(self, typed: dict[str, str]) -> Changed:
        new = dict(self._was)
        for name, text in typed.items():
            if text != self._shown[name]:
                new[name] = text.splitlines() if name in ("notes", "steps") else text.strip()
        return await self.board.edit(self._key, self._was, new)  # type: ignore[arg-type]


class RefineItem(_Form[str]):
    """Returns the message to show. `drafts` keeps the words when the form is left."""

    selects = False
    keys = (("Enter", "hint.refine"),)

    def __init__(self, board: LiveBoard, item: ListedItem, drafts: dict[str, str]) -> None:
        super().__init__(board, {"change": drafts.get(item["key"], "")})
        self._item, self._drafts = item, drafts

    def title_text(self) -> str:
        return self.words.say("refineItem", id=self._item["name"])

    def on_input_changed(self) -> None:
        self._drafts[self._item["key"]] = self.fields["change"].text

    async def save(self, typed: dict[str, str]) -> str:
        said = await self.board.refine(self._item["key"], typed["change"])
        self._drafts.pop(self._item["key"], None)
        return said


def _printable(text: str) -> str:
    """These come straight from the file, where an escape sequence may stand."""
    return "".join(char if char.isprintable() or char == "\u200d" else " " for char in text)
