"""The keys that answer cards and change tasks."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType

from agent_board.board.core.errors import BoardError
from agent_board.board.live.actions import LiveBoard
from agent_board.board.markdown.steps import CLOSED
from agent_board.board.replies.deliveries import Reply
from agent_board.board.views.terminal.dialogs import AddTask, Pick
from agent_board.board.views.terminal.entries import ListEntry
from agent_board.board.views.terminal.keys import BY_ACTION, DIGITS
from agent_board.board.views.terminal.screen import BoardView
from agent_board.board.views.terminal.summary import STATE_STYLES

if TYPE_CHECKING:
    from agent_board.board.live.state import LiveCard

_TAKEN = ("kept", "sent", "delivered")
_RECEIPT_PAUSES = (0.2,) * 10 + (1,) * 10 + (5,) * 24


class BoardScreen(BoardView):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key.names, key.action) for key in BY_ACTION.values() if key.action != "pick"),
        *(Binding(digit, f"pick({index})") for index, digit in enumerate(DIGITS)),
    ]

    def __init__(self, board: LiveBoard) -> None:
        super().__init__(board)
        self._sending: set[str] = set()
        self._last_dismissed: list[str] = []

    def action_pick(self, index: int) -> None:
        card = self._answerable()
        if not card or index >= len(card["options"]):
            return
        if card["multiple"]:
            self.picks ^= {index}
            self.redraw()
        elif index == 0 and card["reply"]["mustRead"] and not self.has_read_whole():
            if self.whole:
                self.add_class("zoomed")
            else:
                self.reload_whole()
            self.say(self.words["readFirst"], "yellow")
        else:
            self._send(card, (index,), "")

    def action_options(self) -> None:
        card = self._answerable()

        def pick(index: int | None) -> None:
            if index is not None:
                self.action_pick(index)

        if card and card["options"]:
            self.app.push_screen(Pick(self.words, card["text"], card["options"]), pick)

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

    def action_open(self) -> None:
        entry = self.entries.selected
        if entry and entry.is_group and not entry.gone:
            self.entries.ungroup(entry)
        elif self.picks:
            if card := self._answerable():
                self._send(card, tuple(self.picks), "")
        elif entry:
            self.toggle_class("zoomed")
            if entry.row and entry.row["unread"] and not (entry.gone or entry.row["host"]):
                self._do(lambda: self.board.mark_read(entry.listed["reviewId"]), "")
        self.redraw()

    def action_dismiss_card(self) -> None:
        async def dismiss(entry: ListEntry) -> None:
            for card in entry.cards:
                await self.board.dismiss(card["id"])
            self._last_dismissed = [card["id"] for card in entry.cards]

        if entry := self._allowing("dismiss"):
            self._do(lambda: dismiss(entry), self.words["dismissed"])

    def action_undo(self) -> None:
        """Bring back the selected task's dismissed cards, or else the last ones dismissed here."""

        async def restore(card_ids: list[str]) -> None:
            self._last_dismissed = []
            for card_id in card_ids:
                await self.board.restore(card_id)

        entry = self.entries.selected
        own = entry.listed["dismissed"] if entry and not entry.gone else []
        if card_ids := own or self._last_dismissed:
            self._do(lambda: restore(card_ids), self.words["restored"])
        else:
            self.say(self.words["notHere"], "yellow")

    def action_mark(self) -> None:
        if entry := self._allowing("mark"):
            review_id, read = entry.listed["reviewId"], entry.listed["unread"]
            self._do(lambda: self.board.mark_read(review_id, read=read), "")

    def action_copy(self) -> None:
        async def copy(key: str) -> None:
            command = await self.board.resume_command(key)
            self.app.copy_to_clipboard(command)
            # Some terminals ignore the request to copy, so the command is shown too.
            self.say(self.words.say("copied", command="".join(filter(str.isprintable, command))))

        if entry := self._allowing("copy"):
            self._do(lambda: copy(entry.listed["key"]), "")

    def action_jump(self) -> None:
        if entry := self._allowing("jump"):
            self._do(lambda: self.board.jump(entry.listed["key"]), self.words["jumped"])

    def action_add(self) -> None:
        def report(message: str | None) -> None:
            self.say(message or "", "green")

        entry = self.entries.selected
        project = self.board.project or (entry.listed["project"] if entry else "")
        self.app.push_screen(AddTask(self.board, project), report)

    def action_tick(self) -> None:
        entry = self._allowing("tick")
        if not entry:
            return
        key, listed = entry.listed["key"], enumerate(entry.listed["steps"])
        steps = [(index, text) for index, (status, text) in listed if status not in CLOSED]
        title = entry.title

        def tick(choice: int | None) -> None:
            if choice is not None:
                step = steps[choice] if choice < len(steps) else None
                done = self.words.say("ticked", text=step[1] if step else title)
                self._do(lambda: self.board.tick(key, step), done)

        if len(steps) > 1:
            choices = [*(text for _, text in steps), self.words["allSteps"]]
            self.app.push_screen(Pick(self.words, title, choices), tick)
        else:
            tick(0)

    def action_archive(self) -> None:
        if entry := self._allowing("archive"):
            self._do(lambda: self.board.archive(entry.listed["key"]), self.words["archived"])

    def _allowing(self, action: str) -> ListEntry | None:
        """Of a group of cards, only all can be dismissed."""
        return self._ours(
            lambda entry: action in (["dismiss"] if entry.is_group else entry.listed["actions"])
        )

    def _ours(self, applies: Callable[[ListEntry], bool]) -> ListEntry | None:
        """The selected entry if a key can act on it; if not, the person is told why."""
        entry = self.entries.selected
        if entry and entry.gone:
            self.say(self.words["cardGone" if entry.cards else "rowGone"], "red")
        elif entry and entry.listed["host"]:
            self.say(self.words.say("readOnly", host=entry.listed["host"]), "yellow")
        elif entry and not applies(entry):
            self.say(self.words["notHere"], "yellow")
        else:
            return entry
        return None

    def _answerable(self) -> LiveCard | None:
        entry = self._ours(lambda entry: entry.card is not None)
        card = entry.card if entry else None
        if card and not card["reply"]["open"]:
            self.say(card["reply"]["hint"] or self.words["notHere"], "yellow")
            return None
        return card

    def _do(self, action: Callable[[], Awaitable[None]], done: str) -> None:
        async def run() -> None:
            try:
                await action()
            except BoardError as error:
                self.say(str(error), "red")
            else:
                if done:
                    self.say(done, "green")

        self.run_worker(run())

    def _send(self, card: LiveCard, choices: tuple[int, ...], text: str) -> None:
        reply = Reply(choices, text, "terminal")
        if card["id"] not in self._sending:
            self._sending.add(card["id"])
            token = self.whole.token if self.whole else ""
            self._do(lambda: self._deliver(card, reply, token), "")

    async def _deliver(self, card: LiveCard, reply: Reply, token: str) -> None:
        try:
            outcome = await self.board.reply(card["id"], reply, token)
        finally:
            self._sending.remove(card["id"])
        if outcome.state in _TAKEN:  # Otherwise what was typed stays.
            if self.writing_to and self.writing_to["id"] == card["id"]:
                self.input.clear()
                self.end_typing()
            self.remove_class("zoomed")
        elif outcome.state == "stale" and not self.is_typing:
            self.reload_whole()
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
                return self.say(f"{card['project']}: {said}", STATE_STYLES[outcome.state])
        return None
