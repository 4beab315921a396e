"""The board's screen: what it shows, and moving about in it. `actions` adds what changes things."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.widgets import Input

from agent_board.board.core.errors import BoardError
from agent_board.board.live.actions import LiveBoard
from agent_board.board.live.state import LiveState
from agent_board.board.view_types import WholeRequest
from agent_board.board.views.terminal import cards, details
from agent_board.board.views.terminal.acting import ActingScreen
from agent_board.board.views.terminal.drawing.lines import (
    MUTED,
    Line,
    fit,
    key_cap,
    one_line_of,
    wrapped,
)
from agent_board.board.views.terminal.drawing.typesetting import Typesetter
from agent_board.board.views.terminal.entries import ListEntries
from agent_board.board.views.terminal.finding import Finder
from agent_board.board.views.terminal.history import History
from agent_board.board.views.terminal.meters import account_lines
from agent_board.board.views.terminal.preview import Preview
from agent_board.board.views.terminal.summary import notice_lines, top_bar
from agent_board.board.views.terminal.widgets import EntryList, Lines, SnugLines, WholeInput

if TYPE_CHECKING:
    from agent_board.board.live.state import LiveCard

_WHILE_TYPING = ("back", "quit")


class BoardView(ActingScreen):
    def __init__(self, board: LiveBoard, drafts: dict[str, str]) -> None:
        super().__init__(board, drafts)
        words = board.words
        self.entries = ListEntries()
        self.whole: WholeRequest | None = None  # of the selected card
        self.picks: set[int] = set()  # among its options
        self.writing_to: LiveCard | None = None
        self.searching = False
        self._state = board.state
        self._shown_id = ""
        self._to_read: tuple[str, bool] | None = None  # a card's id, and whether it can be answered
        self._request = Typesetter(self, self.redraw)
        self._preview = Preview(self, board, self.redraw)
        self._finder = Finder(self, board, self.entries, self.redraw)
        self._subject_lines = 0
        self._explained_lines = 0
        self._whole_is_drawn = False

        self.list = EntryList(self.entries, words, self._draw_empty)
        self.details = SnugLines(self._draw_details, "details")
        self.input = WholeInput(compact=True, select_on_focus=False, disabled=True)
        self._top = Lines(lambda width: [top_bar(self._state, board.project, words, width)], "top")
        self._notices = Lines(lambda width: notice_lines(self._state, width), "notices")
        self._answers = Lines(self._draw_answers, "answers")
        self._status = Lines(self._draw_status, "status")
        self._hints = Lines(self._draw_hints, "footer")

    def compose(self) -> ComposeResult:
        yield self._top
        yield Lines(lambda width: account_lines(self._state["accounts"], width), "accounts")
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

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    @property
    def card(self) -> LiveCard | None:
        return self.entries.selected.card if self.entries.selected else None

    def show(self, state: LiveState) -> None:
        in_view, is_news, was = self.list.shows_selection(), state is not self._state, self.card
        self._state = state
        self.entries.update(state)
        if is_news and self.card and self.card["id"] != (was["id"] if was else ""):
            self.note_arrival()
        self.redraw(follow=in_view)

    def redraw(self, *, follow: bool = False) -> None:
        self._finder.follow()
        entry, card = self.entries.selected, self.card
        if (entry.id if entry else "") != self._shown_id:
            self._shown_id = entry.id if entry else ""
            self.picks = set(card["reply"]["choices"] if card and card["multiple"] else ())
            self.details.scroll_home(animate=False, immediate=True)
        to_read = None
        if card and card["reply"]["mustRead"]:
            to_read = card["id"], card["reply"]["open"] or card["reply"]["state"] == "sent"
        if to_read != self._to_read:
            self._to_read = to_read
            self.reload_whole()
        self.set_class(entry is None, "nothing-selected")
        self.set_class(self.is_typing, "typing")
        for pane in self.query(Lines):
            pane.redraw()
        if follow:
            self.list.follow_selection()

    def reload_whole(self, refused: str = "") -> None:
        """`refused` is the token with which an approval was too late."""
        self.whole, self._whole_is_drawn = None, False
        if self._to_read:
            self.run_worker(self._load_whole(self._to_read, refused))

    def has_read_whole(self) -> bool:
        is_drawn = self._whole_is_drawn and self._request.is_done
        return is_drawn and self._has_reached(self._subject_lines) and self._answers_fit

    def has_read_meanings(self) -> bool:
        """Whether the descriptions of the options and of the wider scopes have been on screen."""
        if self.card and self._is_crowded(self.card):
            return self._has_reached(self._explained_lines)
        return self._answers_fit

    @property
    def _answers_fit(self) -> bool:
        return not self._answers.max_scroll_y

    @property
    def _is_tall(self) -> bool:
        """Whether the details have the screen's whole height."""
        return self.has_class("zoomed") or self.has_class("side-by-side")

    def _has_reached(self, line: int) -> bool:
        return self.details.scroll_offset.y + self.details.size.height >= line

    def begin_typing(self, text: str, placeholder: str) -> None:
        self.message = "", ""
        self.input.placeholder, self.input.disabled = placeholder, False
        self.input.value = one_line_of(text)
        self.input.cursor_position = len(self.input.value)
        self.redraw(follow=True)
        self.set_focus(self.input)

    def end_typing(self) -> None:
        if self.writing_to:
            self.drafts[self.writing_to["id"]] = self.input.text
        self.writing_to, self.searching, self.input.disabled = None, False, True
        self.set_focus(None)
        self.redraw(follow=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        moves = self.searching and action in ("up", "down")
        return not self.is_typing or moves or action in _WHILE_TYPING

    def on_entry_list_clicked(self, event: EntryList.Clicked) -> None:
        for index, entry in enumerate(self.entries.all):
            if entry.id == event.entry_id:
                self.end_typing()
                return self.select(index)
        return None

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.searching:
            self.entries.search(event.value)
            self.redraw(follow=True)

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
        self._move(len(self.entries.all), self.details.distance_to_end(self._explained_lines))

    def action_next_card(self) -> None:
        self.entries.select_next_card()
        self.select(self.entries.index)

    def action_read_on(self) -> None:
        self.details.scroll_page_down(animate=False)

    def action_read_back(self) -> None:
        self.details.scroll_page_up(animate=False)

    def action_back(self) -> None:
        if self.searching or not (self.writing_to or self.has_class("zoomed")):
            self.entries.search("")
        if not self.is_typing:
            self.remove_class("zoomed")
        self.message = "", ""
        self.end_typing()

    def action_search(self) -> None:
        self.searching = True
        self.remove_class("zoomed")
        self.begin_typing(self.entries.query, self.words["example.search"])

    def action_history(self) -> None:
        self.app.push_screen(History(self.board, self.entries.query))

    def action_quit(self) -> None:
        self.end_typing()
        self.app.exit()

    def _move(self, entries: int, lines: int) -> None:
        """Through the list, or through the details while they fill the screen."""
        if self.has_class("zoomed"):
            self.details.scroll_relative(y=lines, animate=False, immediate=True)
        else:
            self.select(self.entries.index + entries)

    def select(self, index: int) -> None:
        self.entries.select(index)
        self.message = "", ""
        self.redraw(follow=True)

    async def _load_whole(self, wanted: tuple[str, bool], refused: str) -> None:
        card_id, is_open = wanted
        try:
            whole = await self.board.whole_request(card_id)
        except BoardError as error:
            if wanted == self._to_read and is_open and not self.message[0]:
                self.say(str(error), "red")
            return
        if wanted == self._to_read:
            self.whole = whole
            if refused and refused != whole["token"]:
                self.note_arrival()
                self.details.scroll_home(animate=False, immediate=True)
                self.message = self.words["changedSince"], "yellow"
            self.redraw()
            self.call_after_refresh(self._note_drawn, whole)

    def _note_drawn(self, whole: WholeRequest) -> None:
        self._whole_is_drawn = self.whole is whole

    def _draw_empty(self, width: int) -> list[Line]:
        if self.entries.query.strip():
            return [[], *wrapped(self._finder.verdict(), MUTED, width, [(" ", "")])]
        if self._state["error"]:
            return []
        return details.empty_board(self.board.project, self.words, width)

    def _draw_details(self, width: int) -> list[Line]:
        entry, whole = self.entries.selected, self.whole
        if not entry:
            return []
        request = None
        if whole:
            make = partial(cards.request_lines, whole)
            request = self._request.lines(whole["token"], len(whole["text"]), width, make)
        lines = details.subject(entry, request, width, snug=not self._is_tall)
        self._subject_lines = len(lines)
        if entry.card and not entry.gone and self._is_crowded(entry.card):
            lines += [[], *cards.choice_lines(entry.card, whole, self.picks, width, "meanings")]
        self._explained_lines = len(lines)
        lines += details.background(entry, self._preview, self.words, width)
        return [[(text, MUTED) for text, _ in line] for line in lines] if entry.gone else lines

    def _draw_answers(self, width: int) -> list[Line]:
        entry = self.entries.selected
        if entry and entry.gone:
            key, style = ("asksNow", "yellow") if self.entries.successors() else ("left", MUTED)
            said = self.board.doubt_about(entry.listed["host"]) or self.words[key]
            return wrapped(said, style, width)
        if entry and entry.card:
            return self._answer_lines(entry.card, width, brief=self._is_crowded(entry.card))
        return []

    def _answer_lines(self, card: LiveCard, width: int, *, brief: bool) -> list[Line]:
        offered = cards.choice_lines(
            card, self.whole, self.picks, width, "labels" if brief else "all"
        )
        return cards.answers(card, self.whole, offered, self.words, width)

    def _is_crowded(self, card: LiveCard) -> bool:
        """Whether the choices' descriptions are too long to pin, and so scroll with the request."""
        if not any(meaning for _, meaning in cards.choices(card, self.whole)):
            return False
        room = self.size.height // 2 - 6 if self._is_tall else self.size.height // 4 - 1
        return len(self._answer_lines(card, self._answers.room, brief=False)) > room

    def _draw_status(self, width: int) -> list[Line]:
        lines = self.message_lines(width) or self._finder.status_lines(width)
        if card := self.writing_to:
            about = self.words["replyTo"]
            if card["reply"]["mustRead"]:
                about = self.words.say("reasonFor", option=card["options"][1])
            asked = f"  {card['place']}: {card['text']}"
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
        entry = self.entries.selected
        digits = len(cards.choices(entry.card, self.whole)) if entry and entry.card else 0
        return [details.hints(entry, digits, words, width, zoomed=self.has_class("zoomed"))]
