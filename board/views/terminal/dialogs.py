"""The boxes that open over the board."""

import re
import time
from collections.abc import Callable
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Label, OptionList

from agent_board.board.core.errors import BoardError
from agent_board.board.language import Words
from agent_board.board.live.actions import LiveBoard
from agent_board.board.schema import FinishedTask
from agent_board.board.views.terminal import details
from agent_board.board.views.terminal.lines import Line, flowed, key_cap, wrapped
from agent_board.board.views.terminal.widgets import Lines, WholeInput

T = TypeVar("T")

_PERIODS = (7, 30, 90)


class _Dialog(ModalScreen[T]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(self, words: Words) -> None:
        super().__init__(classes="dialog")
        self.words = words

    def footer(self, *keys: tuple[str, str]) -> Lines:
        caps = [key_cap(key, self.words[label]) for key, label in (*keys, ("Esc", "hint.back"))]
        return Lines(lambda width: flowed(caps, width, "  "), "footer")


class Reader(_Dialog[None]):
    """Lines to scroll through."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,question_mark,h", "dismiss"),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
    ]
    more_keys: ClassVar[tuple[tuple[str, str], ...]] = ()

    def __init__(self, words: Words, draw: Callable[[int], list[Line]]) -> None:
        super().__init__(words)
        self.body = Lines(draw, "body")
        self.body.can_focus = True

    def compose(self) -> ComposeResult:
        with Vertical(classes="box tall"):
            yield self.body
            yield self.footer(("↑↓", "hint.read_on"), *self.more_keys)

    def action_scroll(self, lines: int) -> None:
        self.body.scroll_relative(y=lines, animate=False)


class History(Reader):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("d", "next_period")]
    more_keys = (("d", "hint.period"),)

    def __init__(self, board: LiveBoard) -> None:
        super().__init__(board.words, self._draw)
        self._board = board
        self._days = _PERIODS[0]
        self._found: list[FinishedTask] | str = ""  # or why they cannot be read

    async def on_mount(self) -> None:
        await self._load(self._days)

    async def action_next_period(self) -> None:
        await self._load(_PERIODS[(_PERIODS.index(self._days) + 1) % len(_PERIODS)])

    async def _load(self, days: int) -> None:
        try:
            self._found = await self._board.history(days)
        except BoardError as error:
            self._found = str(error)
        self._days = days
        self.body.redraw()

    def _draw(self, width: int) -> list[Line]:
        if isinstance(self._found, str):
            return wrapped(self._found, "red", width)
        return details.history(self._found, self._days, time.time(), self.words, width)


class Pick(_Dialog[int]):
    """Returns the index of one of `choices`."""

    def __init__(self, words: Words, title: str, choices: list[str]) -> None:
        super().__init__(words)
        self._title = title
        self._choices = choices

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield Label(Text(self._title), classes="title")
            yield OptionList(*map(Text, self._choices), compact=True)
            yield self.footer(("Enter", "hint.choose"))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


class Confirm(_Dialog[bool]):
    """Only Enter says yes, so a key that is pressed twice does not."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "dismiss(True)")]

    def __init__(self, words: Words, question: str, about: list[str], action: str) -> None:
        super().__init__(words)
        self._question = question
        self._about = about
        self._action = action

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield Label(Text(self.words[self._question]), classes="title")
            yield Label(Text("\n".join(filter(None, self._about))), classes="about")
            yield self.footer(("Enter", self._action))


class AddTask(_Dialog[str]):
    """Returns the message to show. It stays open, with what was typed, if the task is refused."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(self, board: LiveBoard, project: str) -> None:
        super().__init__(board.words)
        self._board = board
        self._fields = {
            name: WholeInput(value, self.words[f"example.{name}"], compact=True)
            for name, value in {"title": "", "project": project, "due": "", "steps": ""}.items()
        }
        self._refusal = Label(classes="refusal")

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield Label(Text(self.words["key.add"]), classes="title")
            for name, field in self._fields.items():
                yield Horizontal(Label(Text(self.words[f"field.{name}"])), field, classes="field")
            yield self._refusal
            yield self.footer(("Enter", "hint.add"), ("Tab", "hint.field"))

    async def on_input_submitted(self) -> None:
        title, project, due, steps = (field.text.strip() for field in self._fields.values())
        listed = [step for step in re.split("[;；\n]", steps) if step.strip()]
        if not self.is_active:
            return  # A second Enter, behind the one that added the task.
        try:
            await self._board.add(project, title, steps=listed, due=due)
        except BoardError as error:
            self._refusal.update(Text(str(error)))
        else:
            self.dismiss(self.words.say("added", title=title, project=project))
