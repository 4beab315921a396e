"""Widgets that draw only the lines in view, so that their cost does not grow with the board."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widgets import Input, TextArea

from agent_board.board.language import Words
from agent_board.board.views.terminal.drawing.lines import (
    LINE_BREAK,
    Line,
    harmless,
    one_line_of,
    with_plain_breaks,
)
from agent_board.board.views.terminal.entries import ListEntries
from agent_board.board.views.terminal.keys import BY_ACTION
from agent_board.board.views.terminal.summary import entry_lines, heading

_ROOMY_FROM = 22  # A list of this many lines gives each row two, as every card has.


class Lines(ScrollView, can_focus=False):
    """Shows what `draw` makes for its width."""

    def __init__(self, draw: Callable[[int], list[Line]], name: str) -> None:
        super().__init__(id=name)
        self.lines: list[Line] = []
        self._draw = draw

    @property
    def room(self) -> int:
        return self.scrollable_content_region.width

    def redraw(self) -> None:
        if self.room > 0 and (lines := self._draw(self.room)) != self.lines:
            self.lines = lines
            self.virtual_size = Size(0, len(lines))
            self.refresh(layout=self.styles.is_auto_height)

    def distance_to_end(self, first_end: int) -> int:
        """In lines. What must be read ends after `first_end` of them, and is not jumped over."""
        bottom = self.scroll_offset.y + self.size.height
        return (first_end if bottom < first_end else len(self.lines)) - bottom

    def on_resize(self) -> None:
        self.redraw()

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y
        return self.strip(self.lines[index] if index < len(self.lines) else [], self.rich_style)

    def strip(self, line: Line, base: Style) -> Strip:
        segments = [
            Segment(harmless(text), base + Style.parse(style or "none")) for text, style in line
        ]
        return Strip(segments).adjust_cell_length(self.room, base)


class WholeInput(Input):
    """Textual's own keeps only the first line of a paste."""

    @property
    def text(self) -> str:
        return self.value.replace(LINE_BREAK, "\n")

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()
        event.stop()
        self.replace(one_line_of(event.text), *self.selection)


class Composer(TextArea):
    """A box of several lines, in which Enter sends."""

    class Submitted(Message):
        pass

    def __init__(self, placeholder: str) -> None:
        super().__init__(
            compact=True, highlight_cursor_line=False, disabled=True, placeholder=placeholder
        )

    def paste(self, text: str) -> None:
        lines = with_plain_breaks(text)
        self.replace(lines, *self.selection, maintain_selection_offset=False)

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()
        event.stop()
        self.paste(event.text)

    def on_key(self, event: events.Key) -> None:
        if event.key == BY_ACTION["submit"].names:
            self.post_message(self.Submitted())
        elif event.key in BY_ACTION["new_line"].names.split(","):
            self.paste("\n")
        else:
            return
        event.prevent_default()
        event.stop()


class SnugLines(Lines):
    """Takes the room that is left, but no more than its lines need."""

    def redraw(self) -> None:
        super().redraw()
        self.styles.max_height = max(1, len(self.lines))


class EntryList(Lines):
    """The entries under their headings, or what `draw_empty` makes when there are none."""

    COMPONENT_CLASSES = {"entry-list--selected"}  # noqa: RUF012 (Textual declares it so)

    @dataclass
    class Clicked(Message):
        entry_id: str

    def __init__(
        self, entries: ListEntries, words: Words, draw_empty: Callable[[int], list[Line]]
    ) -> None:
        super().__init__(draw_empty, "list")
        self._entries = entries
        self._words = words
        self._height = 1
        self._place_width = 0
        self._slots: list[tuple[int, int] | str] = []  # an entry and its line, or a heading
        self._tops: list[int] = []
        self._counts: Counter[str] = Counter()

    @property
    def page(self) -> int:
        return max(1, self.size.height // self._height - 1)

    def redraw(self) -> None:
        self._height = 2 if self.size.height >= _ROOMY_FROM else 1
        self._slots, self._tops, self._counts = [], [], Counter()
        for index, entry in enumerate(self._entries.all):
            if entry.section not in self._counts:
                gap = [""] if self._height > 1 else []
                self._slots += [*gap, entry.section]
            self._counts[entry.section] += 0 if entry.gone else max(1, len(entry.cards))
            self._tops.append(len(self._slots))
            self._slots += [(index, part) for part in range(2 if entry.cards else self._height)]
        places = {entry.listed["place"] for entry in self._entries.all if entry.row}
        self._place_width = max(map(cell_len, places), default=0)
        if self._slots:
            self.lines, self.virtual_size = [], Size(0, len(self._slots))
        else:
            super().redraw()
        self.refresh()

    def follow_selection(self) -> None:
        if self._tops:
            # With the lines around it, so that a heading above it comes into view too.
            top = max(0, self._tops[self._entries.index] - self._height)
            around = Region(0, top, 1, self._height + 3)
            self.scroll_to_region(around, animate=False, force=True, immediate=True)

    def shows_selection(self) -> bool:
        top = self.scroll_offset.y
        return not self._tops or top <= self._tops[self._entries.index] < top + self.size.height

    def on_resize(self) -> None:
        self.call_after_refresh(self.follow_selection)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and isinstance(slot := self._slot(offset.y), tuple):
            self.post_message(self.Clicked(self._entries.all[slot[0]].id))

    def render_line(self, y: int) -> Strip:
        if not self._slots:
            return super().render_line(y)
        slot = self._slot(y)
        if isinstance(slot, str):
            line = heading(slot, self._counts[slot], self._words, self.room) if slot else []
            return self.strip(line, self.rich_style)
        index, part = slot
        entry, selected = self._entries.all[index], index == self._entries.index
        column = 0 if entry.cards or self._height > 1 else self._place_width
        line = entry_lines(entry, self._words, self.room - 3, column)[part]
        base = (
            self.get_component_rich_style("entry-list--selected") if selected else self.rich_style
        )
        return self.strip([("▌ " if selected else "  ", "blue"), *line], base)

    def _slot(self, y: int) -> tuple[int, int] | str:
        index = y + self.scroll_offset.y
        return self._slots[index] if index < len(self._slots) else ""
