"""The keys of a session's screen."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from agent_board.board.live.actions import LiveBoard
from agent_board.board.views.by_session import everything, unread_after
from agent_board.board.views.terminal.acting import TAKEN
from agent_board.board.views.terminal.keys import IN_SESSION
from agent_board.board.views.terminal.session.parts import FILE_MARK
from agent_board.board.views.terminal.session.screen import SessionView
from agent_board.board.views.terminal.summary import STATE_STYLES

_WHILE_TYPING = ("back", "quit", "mode", "page_down", "page_up")
_TURNS_AHEAD = 10  # how many may have come since the person stepped back


class SessionScreen(SessionView):
    """`left` is given the session's name, and the id of the card to show, if any."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key.names, key.action, priority=True) for key in IN_SESSION
    ]

    def __init__(
        self, board: LiveBoard, drafts: dict[str, str], left: Callable[[str, str], None]
    ) -> None:
        super().__init__(board, drafts)
        self._left = left
        self._is_sending = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action in _WHILE_TYPING if self.is_typing else action != "mode"

    def attend(self) -> None:
        """The person has pressed a key or turned the wheel, and so sees the screen."""
        self.is_attended = True
        self.mark_if_read()

    def action_down(self) -> None:
        self._scroll(1)

    def action_up(self) -> None:
        self._scroll(-1)

    def action_page_down(self) -> None:
        self._scroll(max(1, self.pane.size.height - 2))

    def action_page_up(self) -> None:
        self._scroll(-max(1, self.pane.size.height - 2))

    action_read_on, action_read_back = action_page_down, action_page_up

    def action_first(self) -> None:
        self._scroll(-len(self.pane.lines))

    def action_last(self) -> None:
        self._scroll(self.pane.distance_to_end(0 if self.in_diff else self.message_end))

    def action_earlier(self) -> None:
        self._step(1)

    def action_later(self) -> None:
        self._step(-1)

    def action_diff(self) -> None:
        session = self.session
        if self.in_diff and session.changes == session.newest_changes:
            self.in_diff = False
        else:
            # While it works, what was read before is too old to show even for a moment.
            is_old = session.is_running and not self.in_diff
            session.changes, self.in_diff = None if is_old else session.newest_changes, True
            if session.detail:
                self.load_changes()
        self.say("")

    def action_back(self) -> None:
        if self.is_typing:
            self._end_typing()
        elif self.in_diff:
            self.in_diff = False
            self.say("")
        else:
            self._leave("")

    def action_mode(self) -> None:
        if modes := self.modes:
            self.chosen_mode = modes[(modes.index(self.mode) + 1) % len(modes)]
            self.redraw()

    def action_next_card(self) -> None:
        if cards := self.cards or self.board.state["needs"]:
            self._leave(cards[0]["id"])
        else:
            self.say(self.words["noCard"], "yellow")

    def action_next_unread(self) -> None:
        if names := unread_after(everything(self.board.state), self.session.name):
            self.open(names[0])
        else:
            self.say(self.words["noOtherUnread"], "yellow")

    def action_instruct(self) -> None:
        """The box opens even where nothing can be sent, or the words would act as keys."""
        self.is_typing, self.composer.disabled = True, False
        self.say("")
        self.set_focus(self.composer)

    action_write = action_instruct

    def on_paste(self, event: events.Paste) -> None:
        if not self.is_typing:
            self.action_instruct()
            self.composer.paste(event.text)

    def on_text_area_changed(self) -> None:
        self.drafts[self.session.name] = self.composer.text

    def on_composer_submitted(self) -> None:
        session, text, mode = self.session, self.composer.text, self.mode

        async def send() -> None:
            try:
                outcome = await self.board.send(session.name, text.strip(), mode, via="terminal")
            finally:
                self._is_sending = False
            if outcome.state not in TAKEN:
                return self.say(outcome.message, STATE_STYLES[outcome.state])
            self._set_draft(session.name, self.drafts.get(session.name, "").removeprefix(text))
            if session is self.session and not self.composer.text:
                self._end_typing()
            if mode != "queue":
                session.await_turn()
            return self.outdate()

        if text.strip() and not self._is_sending:
            self._is_sending, self.drafts[session.name] = True, text
            self.attempt(send)

    def action_take_back(self) -> None:
        name, controls = self.session.name, self.session.controls
        waiting = [each for each in controls["outbox"] if each["canTakeBack"]] if controls else []

        async def take_back() -> None:
            text = await self.board.take_back(waiting[-1]["id"])
            self._set_draft(name, "\n".join(filter(None, (self.drafts.get(name), text))))
            self.outdate()

        if waiting:
            self.attempt(take_back, self.words["takenBack"])
        else:
            self.say(self.words["nothingToTakeBack"], "yellow")

    def action_yes(self) -> None:
        asking = [card for card in self.cards if "yes" in card["actions"]]
        if not asking:
            self.say(self.words["noYes"], "yellow")
        elif self.in_diff or self.session.is_latest:
            self.session.await_turn()
            self.say_yes(asking[0]["id"])
        else:
            self.say(self.words["yesToUnseen"], "yellow")

    async def action_stop(self) -> None:
        if detail := self.session.detail:
            await self.ask_to_stop(self.session.name, detail["title"], detail["place"])

    def action_resume(self) -> None:
        self.resume(self.session.name)

    def action_jump(self) -> None:
        if detail := self.session.detail:
            self.jump(detail["key"])

    def action_copy(self) -> None:
        if detail := self.session.detail:
            self.copy_resume(detail["key"])

    def action_mark(self) -> None:
        detail = self.session.detail
        if not (detail and detail["reviewId"]):
            return self.say(self.words["notHere"], "yellow")
        self.marked, read = detail["reviewId"], detail["unread"]
        done = self.words["markedRead" if read else "markedUnread"]
        return self.attempt(lambda: self.board.mark_read(detail["reviewId"], read=read), done)

    def action_quit(self) -> None:
        self._end_typing()
        self.app.exit()

    def _scroll(self, lines: int) -> None:
        self.pane.scroll_relative(y=lines, animate=False, immediate=True)

    def _step(self, by: int) -> None:
        """Through the files of the diff, or through the turns."""
        session = self.session

        async def step() -> None:
            async with self.fetching:
                detail = await self.board.session(session.name, session.back + _TURNS_AHEAD)
                if session.step(detail, by):
                    self.reading.scroll_home(animate=False, immediate=True)
                    self.say("")
                else:
                    self.say(self.words["firstTurn" if by > 0 else "lastTurn"], "yellow")

        if not self.in_diff:
            return self.attempt(step)
        top = self.diff.scroll_offset.y
        starts = [n for n, line in enumerate(self.diff.lines) if line[:1] == [FILE_MARK]]
        earlier, later = [0, *(n for n in starts if n < top)], [n for n in starts if n > top]
        return self._scroll((earlier[-1] if by > 0 else min(later, default=top)) - top)

    def _set_draft(self, name: str, text: str) -> None:
        self.drafts[name] = text
        if name == self.session.name:
            self.composer.text = text
            self.composer.move_cursor(self.composer.document.end)

    def _end_typing(self) -> None:
        self.on_text_area_changed()
        self.is_typing, self.composer.disabled = False, True
        self.set_focus(None)
        self.say("")

    def _leave(self, card_id: str) -> None:
        self.app.pop_screen()
        self._left(self.session.name, card_id)
