"""The keys that answer cards, change tasks and open sessions."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType

from agent_board.board.live.actions import LiveBoard
from agent_board.board.replies.deliveries import Reply
from agent_board.board.views.by_session import everything, unread_from
from agent_board.board.views.terminal.acting import TAKEN
from agent_board.board.views.terminal.cards import choices
from agent_board.board.views.terminal.dialogs import Confirm, Pick
from agent_board.board.views.terminal.entries import ListEntry
from agent_board.board.views.terminal.keys import DIGITS, ON_BOARD
from agent_board.board.views.terminal.session.actions import SessionScreen
from agent_board.board.views.terminal.summary import STATE_STYLES
from agent_board.board.views.terminal.task_forms import RefineItem
from agent_board.board.views.terminal.tasks import TaskKeys

if TYPE_CHECKING:
    from agent_board.board.live.state import LiveCard

_RECEIPT_PAUSES = (0.2,) * 10 + (1,) * 10 + (5,) * 24


class BoardScreen(TaskKeys):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(key.names, key.action, priority=True)
            for key in ON_BOARD
            if key.action != "pick"
        ),
        *(Binding(digit, f"pick({index})", priority=True) for index, digit in enumerate(DIGITS)),
    ]

    def __init__(self, board: LiveBoard) -> None:
        super().__init__(board)
        self.session_screen = SessionScreen(board, self.drafts, self._left_session)
        self._sending: set[str] = set()
        self._visited = ""  # the card to which the person came from its session's screen

    def action_pick(self, index: int) -> None:
        card = self._answerable()
        offered = choices(card, self.whole) if card else []
        if not card or index >= len(offered):
            return
        wider = index - len(card["options"])
        allows = card["reply"]["mustRead"] and (index == 0 or wider >= 0)
        if not self.is_steady:
            self.say(self.words["justArrived"], "yellow")
        elif allows and not self.whole:
            self.reload_whole()
            self.say(self.words["readFirst"], "yellow")
        elif (allows and not self.has_read_whole()) or (
            offered[index][1] and not self.has_read_meanings()
        ):
            # Zooming may show all of it. Ignore keys for a moment, so that it can be read first.
            self.note_arrival()
            self.add_class("zoomed")
            self.say(self.words["readFirst"], "yellow")
        elif card["multiple"]:
            self.picks ^= {index}
            self.redraw()
        elif self.whole and wider >= 0:
            self._send(card, (0,), "", self.whole["scopes"][wider]["id"])
        else:
            self._send(card, (index,), "")

    def action_options(self) -> None:
        card = self._answerable()

        def pick(index: int | None) -> None:
            if index is not None and card and self.card and self.card["id"] == card["id"]:
                self.action_pick(index)
            elif index is not None:
                self.say(self.words["cardGone"], "red")

        if card and (offered := choices(card, self.whole)):
            listed = ["\n  ".join(filter(None, choice)) for choice in offered]
            self.app.push_screen(Pick(self.words, card["text"], listed), pick)

    def action_yes(self) -> None:
        card = self._answerable()
        if card and "yes" in card["actions"]:
            self.say_yes(card["id"])
        elif card:
            self.say(self.words["noYes"], "yellow")

    def action_write(self) -> None:
        if card := self._answerable():
            self.writing_to = card
            example = self.words["example.retry" if card["kind"] == "stuck" else "example.reply"]
            self.begin_typing(self.drafts.get(card["id"]) or card["reply"]["text"], example)

    def on_input_submitted(self) -> None:
        card, text = self.writing_to, self.input.text.strip()
        if not card:
            self.end_typing()
        elif card["reply"]["mustRead"]:
            self._send(card, (1,), text)
        else:
            self._send(card, tuple(self.picks), text)

    async def action_open(self) -> None:
        entry = self.entries.selected
        if entry and entry.is_group and not entry.gone:
            self.entries.ungroup(entry)
        elif self.picks:
            if card := self._answerable():
                self._send(card, tuple(self.picks), "")
        elif entry and entry.opens_session(zoomed=self.has_class("zoomed") or entry.gone):
            await self._open(entry.listed["session"])
        elif entry:
            self.toggle_class("zoomed")
        self.redraw(follow=True)

    async def action_next_unread(self) -> None:
        entry = self.entries.selected
        start = entry.listed["session"] if entry else ""
        if names := unread_from(everything(self.board.state), start):
            await self._open(names[0])
        else:
            self.say(self.words["noUnread"], "yellow")

    async def action_diff(self) -> None:
        if await self._open_selected():
            self.session_screen.action_diff()

    async def action_instruct(self) -> None:
        if await self._open_selected():
            self.session_screen.action_instruct()

    def action_back(self) -> None:
        if self.is_typing or not self._return_to_session():
            super().action_back()

    async def action_stop(self) -> None:
        if entry := self.allowing("open"):
            await self.ask_to_stop(entry.listed["session"], entry.title, entry.listed["place"])

    def action_refine(self) -> None:
        def report(message: str | None) -> None:
            self.say(message or "", "green")

        if entry := self.selected_if(lambda entry: not entry.is_group and "item" in entry.listed):
            self.app.push_screen(RefineItem(self.board, entry.listed["item"], self.drafts), report)

    def action_withdraw(self) -> None:
        def is_approved(entry: ListEntry) -> bool:
            return (
                not entry.is_group and "item" in entry.listed and entry.listed["item"]["approved"]
            )

        async def withdraw() -> None:
            self.say(await self.board.withdraw(item["key"]), "green")

        def confirmed(yes: bool | None) -> None:
            if yes:
                self.attempt(withdraw)

        if entry := self.selected_if(is_approved):
            item = entry.listed["item"]
            about = [item["name"], entry.title]
            self.app.push_screen(
                Confirm(self.words, "askWithdraw", about, "hint.withdraw"), confirmed
            )

    def action_resume(self) -> None:
        if entry := self.allowing("resume"):
            self.resume(entry.listed["session"])

    def action_dismiss_card(self) -> None:
        async def dismiss(entry: ListEntry) -> None:
            for card in entry.cards:
                await self.board.dismiss(card["id"])
            self.undoable.append([card["id"] for card in entry.cards])

        if entry := self.allowing("dismiss"):
            self.attempt(lambda: dismiss(entry), self.words["dismissed"])

    def action_mark(self) -> None:
        if entry := self.allowing("mark"):
            review_id, read = entry.listed["reviewId"], entry.listed["unread"]
            self.attempt(lambda: self.board.mark_read(review_id, read=read))

    def action_copy(self) -> None:
        if entry := self.allowing("copy"):
            self.copy_resume(entry.listed["key"])

    def action_jump(self) -> None:
        if entry := self.allowing("jump"):
            self.jump(entry.listed["key"])

    async def _open_selected(self) -> bool:
        """A session outlives the card or the row that was selected."""
        entry = self.entries.selected
        if not (entry and entry.gone and entry.listed["session"] and not entry.is_group):
            entry = self.allowing("open")
        if entry:
            await self._open(entry.listed["session"])
        return entry is not None

    async def _open(self, name: str) -> None:
        self._visited = ""
        self.remove_class("zoomed")
        self.message = "", ""
        await self.app.push_screen(self.session_screen)
        self.session_screen.open(name)

    def _left_session(self, name: str, card_id: str) -> None:
        def has_card(entry: ListEntry) -> bool:
            return any(card["id"] == card_id for card in (*entry.cards, entry.card) if card)

        selected = self.entries.selected
        if card_id and self.entries.select_where(has_card):
            is_its_own = self.card and self.card["session"] == name
            self._visited = card_id if is_its_own else ""
            self.add_class("zoomed")
        elif not selected or selected.gone or selected.listed["session"] != name:
            self.entries.select_where(lambda entry: entry.listed["session"] == name, anywhere=False)
        self.select(self.entries.index)

    def _return_to_session(self) -> bool:
        is_visit = self.card is not None and self.card["id"] == self._visited
        self._visited = ""
        if is_visit and self.is_active:
            self.remove_class("zoomed")
            self.app.push_screen(self.session_screen)
        return is_visit

    def _answerable(self) -> LiveCard | None:
        entry = self.selected_if(lambda entry: entry.card is not None)
        card = entry.card if entry else None
        if card and not card["reply"]["open"]:
            self.say(card["reply"]["hint"] or self.words["notHere"], "yellow")
            return None
        return card

    def _send(self, card: LiveCard, chosen: tuple[int, ...], text: str, scope: str = "") -> None:
        reply = Reply(chosen, text, "terminal", scope=scope)
        if card["id"] not in self._sending:
            self._sending.add(card["id"])
            token = self.whole["token"] if self.whole else ""
            self.attempt(lambda: self._deliver(card, reply, token))

    async def _deliver(self, card: LiveCard, reply: Reply, token: str) -> None:
        try:
            outcome = await self.board.reply(card["id"], reply, token)
        finally:
            self._sending.remove(card["id"])
        if outcome.state in TAKEN:  # Otherwise what was typed stays.
            if self.writing_to and self.writing_to["id"] == card["id"]:
                self.input.clear()
                self.end_typing()
            self.remove_class("zoomed")
            if card["id"] == self._visited and not self.is_typing and self._return_to_session():
                self.session_screen.session.await_turn()
                self.session_screen.say(outcome.message, STATE_STYLES[outcome.state])
        elif outcome.state == "stale" and not self.is_typing:
            self.reload_whole(token)
        self.say(outcome.message, STATE_STYLES[outcome.state])
        if outcome.state == "sent":
            await self._await_arrival(card, reply)

    async def _await_arrival(self, card: LiveCard, reply: Reply) -> None:
        for pause in _RECEIPT_PAUSES:
            await asyncio.sleep(pause)
            outcome = await self.board.outcome(card["id"], reply.id)
            if outcome.state != "sent":
                if outcome.state != "delivered":
                    self.drafts[card["id"]] = self.drafts.get(card["id"]) or reply.text
                said = self.words.get(f"receipt.{outcome.state}", outcome.message)
                return self.say(f"{card['place']}: {said}", STATE_STYLES[outcome.state])
        return None
