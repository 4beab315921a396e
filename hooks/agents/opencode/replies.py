"""Replies to OpenCode, through the plugin's process in `waiting`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agent_board.board.replies.routes import (
    HAND_OVER_SECONDS,
    Dialog,
    DialogAnswer,
    StaleError,
    Stopping,
    UndeliverableError,
    WaiterRoute,
)
from agent_board.board.replies.terminals import Terminals
from agent_board.board.system.processes import is_alive

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session


class OpenCodeRoute(WaiterRoute):
    def answer(self, dialog: Dialog, answer: DialogAnswer, label: str) -> bool:
        # OpenCode does not check this itself, and its own yes-or-no questions expect a label.
        for index, (_, own_words) in enumerate(answer.picks):
            if own_words and dialog.detail["input"]["questions"][index].get("custom") is False:
                raise UndeliverableError("this question takes only its options")
        return super().answer(dialog, answer, label)

    def terminals(self, session: Session) -> Terminals:
        if session["process"] or not is_alive(session.get("server")):
            return super().terminals(session)
        from agent_board.hooks.agents.opencode.hosts import service_terminals

        return service_terminals(session["transcript"])

    def stopping(self, session: Session) -> Stopping:
        return "at-once" if self.can_tell(session) else ""

    def stop(self, session: Session) -> bool:
        """The waiter takes this only while that turn runs."""
        if not self._mailbox(session).hand_over({"stop": session["turnAt"]}, HAND_OVER_SECONDS):
            raise StaleError
        return False


ROUTE = OpenCodeRoute
