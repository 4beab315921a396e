"""The boxes that open over the board."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Label, OptionList

from agent_board.board.language import Words
from agent_board.board.views.terminal.drawing.lines import Line, flowed, key_cap
from agent_board.board.views.terminal.widgets import Lines

T = TypeVar("T")


class Dialog(ModalScreen[T]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(self, words: Words) -> None:
        super().__init__(classes="dialog")
        self.words = words

    def footer(self, *keys: tuple[str, str]) -> Lines:
        caps = [key_cap(key, self.words[label]) for key, label in (*keys, ("Esc", "hint.back"))]
        return Lines(lambda width: flowed(caps, width, "  "), "footer")


class Reader(Dialog[None]):
    """Lines to scroll through."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,question_mark,h", "dismiss"),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
    ]

    def __init__(self, words: Words, draw: Callable[[int], list[Line]]) -> None:
        super().__init__(words)
        self.body = Lines(draw, "body")
        self.body.can_focus = True

    def compose(self) -> ComposeResult:
        with Vertical(classes="box tall"):
            yield self.body
            yield self.footer(("↑↓", "hint.read_on"))

    def action_scroll(self, lines: int) -> None:
        self.body.scroll_relative(y=lines, animate=False)


class Pick(Dialog[int]):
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


class Confirm(Dialog[bool]):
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
