"""The board's screen: what it shows, and moving about in it. `actions` adds what changes things."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.screen import Screen
from textual.widgets import Input

from agent_board.board.core.errors import BoardError
from agent_board.board.live.actions import LiveBoard
from agent_board.board.live.state import LiveState
from agent_board.board.replies.whole_request import WholeRequest
from agent_board.board.views.terminal import details
from agent_board.board.views.terminal.dialogs import History, Reader
from agent_board.board.views.terminal.entries import ListEntries
from agent_board.board.views.terminal.keys import key_list
from agent_board.board.views.terminal.lines import MUTED, Line, fit, key_cap, one_line_of, wrapped
from agent_board.board.views.terminal.summary import top_bar
from agent_board.board.views.terminal.widgets import EntryList, Lines, SnugLines, WholeInput

if TYPE_CHECKING:
    from agent_board.board.live.state import LiveCard

_SIDE_BY_SIDE_FROM = 120
_WHILE_TYPING = ("back", "quit")


class BoardView(Screen[None]):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "stacked"), (_SIDE_BY_SIDE_FROM, "side-by-side")]  # noqa: RUF012

    def __init__(self, board: LiveBoard) -> None:
        super().__init__()
        self.board = board
        self.words = words = board.words
        self.entries = ListEntries()
        self.whole: WholeRequest | None = None  # of the selected card
        self.picks: set[int] = set()  # among its options
        self.writing_to: LiveCard | None = None
        self.drafts: dict[str, str] = {}  # by card id; printed at the exit if never sent
        self.searching = False
        self._state = board.state
        self._shown_id = ""
        self._to_read = ""  # the selected card's id, if its whole request is to be shown
        self._subject_lines = 0
        self._whole_is_drawn = False
        self._message = ("", "")

        self.list = EntryList(self.entries, words, self._draw_empty)
        self.details = SnugLines(self._draw_details, "details")
        self.input = WholeInput(compact=True, select_on_focus=False, disabled=True)
        self._top = Lines(lambda width: [top_bar(self._state, board.project, words, width)], "top")
        self._notices = Lines(self._draw_notices, "notices")
        self._answers = Lines(self._draw_answers, "answers")
        self._status = Lines(self._draw_status, "status")
        self._hints = Lines(self._draw_hints, "footer")

    def compose(self) -> ComposeResult:
        yield self._top
        yield self._notices
        with Container(id="panes"):
            yield self.list
            yield Vertical(self.details, self._answers, id="selected")
        yield from (self._status, self.input, self._hints)

    def on_mount(self) -> None:
        self.show(self.board.state)

    @property
    def is_typing(self) -> bool:
        return self.searching or self.writing_to is not None

    def show(self, state: LiveState) -> None:
        in_view = self.list.shows_selection()
        self._state = state
        self.entries.update(state)
        self.redraw(follow=in_view)

    def say(self, text: str, style: str = "") -> None:
        self._message = text, style
        self.redraw(follow=False)

    def redraw(self, *, follow: bool = True) -> None:
        entry = self.entries.selected
        card = entry.card if entry else None
        if (entry.id if entry else "") != self._shown_id:
            self._shown_id = entry.id if entry else ""
            self.picks = set(card["reply"]["choices"] if card and card["multiple"] else ())
            self.details.scroll_home(animate=False, immediate=True)
        to_read = card["id"] if card and card["reply"]["mustRead"] and card["reply"]["open"] else ""
        if to_read != self._to_read:
            self._to_read = to_read
            self.reload_whole()
        self.set_class(entry is None, "nothing-selected")
        self.set_class(self.is_typing, "typing")
        for pane in self.query(Lines):
            pane.redraw()
        if follow:
            self.list.follow_selection()

    def reload_whole(self) -> None:
        self.whole, self._whole_is_drawn = None, False
        if self._to_read:
            self.run_worker(self._load_whole(self._to_read))

    def has_read_whole(self) -> bool:
        seen = self.details.scroll_offset.y + self.details.size.height
        folder_fits = not self._answers.max_scroll_y
        return self._whole_is_drawn and folder_fits and seen >= self._subject_lines

    def begin_typing(self, text: str, placeholder: str) -> None:
        self._message = "", ""
        self.input.placeholder, self.input.disabled = placeholder, False
        self.input.value = one_line_of(text)
        self.input.cursor_position = len(self.input.value)
        self.redraw()
        self.set_focus(self.input)

    def end_typing(self) -> None:
        if self.writing_to:
            self.drafts[self.writing_to["id"]] = self.input.text
        self.writing_to, self.searching, self.input.disabled = None, False, True
        self.set_focus(None)
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        moves = self.searching and action in ("up", "down")
        return not self.is_typing or moves or action in _WHILE_TYPING

    def on_entry_list_clicked(self, event: EntryList.Clicked) -> None:
        for index, entry in enumerate(self.entries.all):
            if entry.id == event.entry_id:
                self.end_typing()
                return self._select(index)
        return None

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.searching:
            self.entries.search(event.value)
            self.redraw()

    def action_down(self) -> None:
        self._move(1, 1)

    def action_up(self) -> None:
        self._move(-1, -1)

    def action_page_down(self) -> None:
        self._move(self.list.page, self.details.size.height)

    def action_page_up(self) -> None:
        self._move(-self.list.page, -self.details.size.height)

    def action_first(self) -> None:
        self._move(-len(self.entries.all), -len(self.details.lines))

    def action_last(self) -> None:
        self._move(len(self.entries.all), len(self.details.lines))

    def action_next_card(self) -> None:
        self.entries.select_next_card()
        self._select(self.entries.index)

    def action_read_on(self) -> None:
        self.details.scroll_page_down(animate=False)

    def action_read_back(self) -> None:
        self.details.scroll_page_up(animate=False)

    def action_back(self) -> None:
        if self.searching or not (self.writing_to or self.has_class("zoomed")):
            self.entries.search("")
        if not self.is_typing:
            self.remove_class("zoomed")
        self._message = "", ""
        self.end_typing()

    def action_search(self) -> None:
        self.searching = True
        self.remove_class("zoomed")
        self.begin_typing(self.entries.query, self.words["example.search"])

    def action_history(self) -> None:
        self.app.push_screen(History(self.board))

    def action_help(self) -> None:
        lines = key_list(self.words)
        self.app.push_screen(Reader(self.words, lambda width: [fit(line, width) for line in lines]))

    def action_theme(self) -> None:
        self.app.theme = "board-light" if self.app.current_theme.dark else "board-dark"

    def action_quit(self) -> None:
        self.end_typing()
        self.app.exit()

    def _move(self, entries: int, lines: int) -> None:
        """Through the list, or through the details while they fill the screen."""
        if self.has_class("zoomed"):
            self.details.scroll_relative(y=lines, animate=False, immediate=True)
        else:
            self._select(self.entries.index + entries)

    def _select(self, index: int) -> None:
        self.entries.select(index)
        self._message = "", ""
        self.redraw()

    async def _load_whole(self, card_id: str) -> None:
        try:
            whole = await self.board.whole_request(card_id)
        except BoardError as error:
            if card_id == self._to_read:
                self.say(str(error), "red")
            return
        if card_id == self._to_read:
            self.whole = whole
            self.redraw(follow=False)
            self.call_after_refresh(self._note_drawn, whole)

    def _note_drawn(self, whole: WholeRequest) -> None:
        self._whole_is_drawn = self.whole is whole

    def _draw_empty(self, width: int) -> list[Line]:
        if self.entries.query:
            return [[], [(f" {self.words['noMatch']}", MUTED)]]
        if self._state["error"]:
            return []
        return details.empty_board(self.board.project, self.words, width)

    def _draw_notices(self, width: int) -> list[Line]:
        notices = [(self._state["error"], "bold red")]
        notices += [(notice, "yellow") for notice in self._state["notices"]]
        return [
            line
            for text, style in notices
            if text
            for line in wrapped(text, style, width, [("⚠ ", style)])
        ]

    def _draw_details(self, width: int) -> list[Line]:
        entry = self.entries.selected
        if not entry:
            return []
        subject = details.subject(entry, self.whole, width)
        self._subject_lines = len(subject)
        lines = subject + details.background(entry, self.words, width)
        return [[(text, MUTED) for text, _ in line] for line in lines] if entry.gone else lines

    def _draw_answers(self, width: int) -> list[Line]:
        entry = self.entries.selected
        if entry and entry.gone:
            key, style = ("asksNow", "yellow") if self.entries.successors() else ("left", MUTED)
            return wrapped(self.words[key], style, width)
        if entry and entry.card:
            return details.answers(entry.card, self.whole, self.picks, self.words, width)
        return []

    def _draw_status(self, width: int) -> list[Line]:
        text, style = self._message
        lines = wrapped(text, style, width) if text else []
        if card := self.writing_to:
            about = self.words["replyTo"]
            if card["reply"]["mustRead"]:
                about = self.words.say("reasonFor", option=card["options"][1])
            asked = f"  {card['project']}: {card['text']}"
            lines.append(fit([(about, "bold"), (asked, MUTED)], width))
        elif self.entries.query and not self.searching:
            query = self.words.say("filtered", query=self.entries.query)
            lines.append(fit([(query, "blue")], width))
        return lines

    def _draw_hints(self, width: int) -> list[Line]:
        words = self.words
        if self.is_typing:
            enter = key_cap("Enter", words["hint.open.send" if self.writing_to else "hint.keep"])
            return [[*enter, ("  ", ""), *key_cap("Esc", words["hint.back"])]]
        return [details.hints(self.entries.selected, words, width, zoomed=self.has_class("zoomed"))]
