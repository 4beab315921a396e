"""All that a person can do to the board as it changes. Both live views are built on it.

    async with board:
        async for state in board.changes():
            ...

An action raises BoardError, in words fit to show, when it did nothing, or when another machine
was cut off before it answered.
"""

import os
from collections.abc import Callable

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import name_of
from agent_board.board.core.shapes import Session
from agent_board.board.document import DocumentWriter
from agent_board.board.language import Words
from agent_board.board.listing import listed_card
from agent_board.board.live.acting import GoneError, on_its_machine
from agent_board.board.live.past_actions import PastActions
from agent_board.board.live.task_actions import TaskActions
from agent_board.board.meters.wording import session_meters
from agent_board.board.model.rows import Card, Row
from agent_board.board.replies.deliveries import Outcome, Reply, Via
from agent_board.board.replies.directing import SETTLED_SHOWN, Controls, SentInstruction
from agent_board.board.replies.resuming import Resumed
from agent_board.board.sessions.changes import changes_of
from agent_board.board.sessions.detail import edited_line, session_detail
from agent_board.board.sessions.lookup import (
    NoSuchSessionError,
    find_session,
    session_named,
    session_of,
)
from agent_board.board.store.marks import change_marks
from agent_board.board.view_types import Changes, ListedCard, SessionDetail, WholeRequest


class LiveBoard(TaskActions, PastActions):
    """Its own actions are those on cards and sessions."""

    @on_its_machine
    async def whole_request(self, card_id: str) -> WholeRequest:
        return await self._in_thread(
            lambda: self._services.replies.whole_request(self._card(card_id))
        )

    @on_its_machine
    async def reply(self, card_id: str, reply: Reply, token: str = "") -> Outcome:
        """`token` is that of the whole request that the person saw."""

        return await self._answer(
            card_id, lambda card: self._services.replies.send(card, reply, token)
        )

    @on_its_machine
    async def say_yes(self, card_id: str, via: Via = "command", reply_id: str = "") -> Outcome:
        say_yes, reply = self._services.replies.say_yes, Reply(via=via, reply_id=reply_id)
        return await self._answer(card_id, lambda card: say_yes(card, reply))

    @on_its_machine
    async def controls(self, name: str) -> Controls:
        return await self._in_thread(lambda: self._directing.controls(name))

    @on_its_machine
    async def send(
        self, name: str, text: str, mode: str = "", via: Via = "command", message_id: str = ""
    ) -> Outcome:
        send = self._directing.send
        return await self._act(lambda: send(name, text, mode, via, message_id))

    @on_its_machine
    async def take_back(self, message_id: str) -> str:
        return await self._act(lambda: self._directing.take_back(message_id))

    @on_its_machine
    async def stop(self, name: str, turn: str = "") -> Outcome:
        return await self._act(lambda: self._directing.stop(name, turn))

    @on_its_machine
    async def refine(self, key: str, reason: str) -> str:
        """By the key of a row's `item`, as `withdraw` is. Both return what they did, in words."""
        return await self._act(lambda: self._returning.refine(key, reason))

    @on_its_machine
    async def withdraw(self, key: str) -> str:
        return await self._act(lambda: self._returning.withdraw(key))

    @on_its_machine
    async def resume(self, name: str) -> Resumed:
        return await self._in_thread(lambda: self._resuming.in_new_window(name))

    @on_its_machine
    async def outcome(self, card_id: str, reply_id: str) -> Outcome:
        return await self._in_thread(lambda: self._services.replies.outcome(card_id, reply_id))

    @on_its_machine
    async def answered_by(self, card_id: str) -> str:
        return await self._in_thread(lambda: self._services.replies.answered_by(card_id))

    @on_its_machine
    async def dismiss(self, card_id: str) -> None:
        await self._act(lambda: self._services.replies.set_dismissed(self._card(card_id), True))

    @on_its_machine
    async def restore(self, card_id: str) -> None:
        """Undo a dismissal."""

        def restore() -> None:
            replies = self._services.replies
            for card in replies.dismissed(self._read_now().board):
                if card.id == card_id:
                    return replies.set_dismissed(card, False)
            raise GoneError(self.words["cannotUndo"])

        await self._act(restore)

    @on_its_machine
    async def mark_read(self, review_id: str, *, read: bool = True) -> None:
        """By a row's `reviewId`, so that a turn that the person has not seen stays unread."""

        def mark() -> None:
            if not review_id or all(
                row.review_id != review_id for row in self._read_now().board.rows
            ):
                raise GoneError(self.words["rowGone"])
            change_marks(self.paths, **{"add" if read else "drop": [review_id]})

        await self._act(mark)

    @on_its_machine
    async def resume_command(self, key: str) -> str:
        command = await self._in_thread(lambda: self._services.resume_command(self._session(key)))
        if not command:
            raise BoardError(self.words["noResume"])
        return command

    @on_its_machine
    async def jump(self, key: str) -> None:
        await self._in_thread(lambda: self._services.jump_to(self._session(key)))

    @on_its_machine
    async def session(self, name: str, turns: int = 1) -> SessionDetail:
        def read() -> SessionDetail:
            writer, row = self._session_now(name)
            services, session = self._services, session_of(row)
            gauge, total = services.gauges.gauge_of(session), services.total_of(session)
            meters = session_meters(writer, gauge, total)
            return session_detail(self.paths, writer, row, services.transcripts, meters, turns)

        return await self._in_thread(read)

    @on_its_machine
    async def diff(self, name: str) -> Changes:
        return await self._in_thread(
            lambda: changes_of(*self._session_now(name), self._services.transcripts)
        )

    async def edited(self, name: str) -> str:
        return await self._in_thread(
            lambda: edited_line(*self._session_now(name), self._services.transcripts)
        )

    async def find(self, word: str, closed: bool = False) -> str:
        """The name of the session that a command's SESSION means."""

        def find() -> str:
            words = Words(self.words.lang, "sessions")
            try:
                row = find_session(self._read_now().board, word, words, closed=closed)
            except NoSuchSessionError:
                if closed and (name := self._resuming.find_archived(word)):
                    return name
                raise
            return name_of(session_of(row))

        return await self._in_thread(find, keep_lines=True)

    async def outbox(self, name: str, settled: int | None = SETTLED_SHOWN) -> list[SentInstruction]:
        return await self._in_thread(lambda: self._directing.outbox(name, settled))

    async def instruction_outcome(self, message_id: str) -> Outcome:
        return await self._in_thread(lambda: self._directing.outcome(message_id))

    async def dismissed(self) -> list[ListedCard]:
        def read() -> list[ListedCard]:
            writer = self._read_now()
            cards = self._services.replies.dismissed(writer.board)
            return [listed_card(writer, card) for card in cards]

        return await self._in_thread(read)

    def _session_now(self, name: str) -> tuple[DocumentWriter, Row]:
        """As `state` shows it. The writer is its own, since a transcript or git may take long."""
        board = self._shown or self._read_now().board
        words = Words(self.words.lang, "sessions")
        writer = DocumentWriter(board, words, os.path.expanduser("~"))
        return writer, session_named(self.paths, board, name, words)

    async def _answer(self, card_id: str, send: Callable[[Card], Outcome]) -> Outcome:
        def answer() -> Outcome:
            try:
                card = self._card(card_id)
            except GoneError:
                return self._services.replies.too_late(card_id)
            return send(card)

        return await self._act(answer)

    def _card(self, card_id: str) -> Card:
        board = self._read_now().board
        for card in (*board.cards, *board.questions):
            if card.id == card_id:
                return card
        raise GoneError(self.words["cardGone"])

    def _session(self, key: str) -> Session:
        if session := self._row(key, self._read_now()).session:
            return session
        raise BoardError(self.words["noSession"])
