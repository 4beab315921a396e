"""What a reply does on a card for an agent's dialog."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import labelled
from agent_board.board.model.lost_replies import has_gone_quiet
from agent_board.board.model.rows import Card
from agent_board.board.model.session_rows import SessionStatus
from agent_board.board.replies.calls import ToolCall, call_of
from agent_board.board.replies.deliveries import Outcome, Reply, attempt, keep, with_scope
from agent_board.board.replies.handlers import Handler
from agent_board.board.replies.live_sessions import has_ended
from agent_board.board.replies.routes import (
    HAND_OVER_SECONDS,
    Dialog,
    DialogAnswer,
    StaleError,
)
from agent_board.board.store import requests
from agent_board.board.store.sidecars import Sidecar

if TYPE_CHECKING:
    from agent_board.board.core.delivery import Delivery
    from agent_board.board.core.shapes import Receipt
    from agent_board.board.view_types import WholeRequest


class TerminalDialog(Handler):
    """A dialog that can be answered only in the agent's own terminal."""

    def is_open(self, card: Card) -> bool:
        return False


class AgentDialog(Handler):
    """What the dialogs that a route can answer have in common."""

    def is_open(self, card: Card) -> bool:
        session, request = card.row.session, card.request
        return bool(
            session and request and self.sessions.route(session).can_answer(session, request)
        )

    def sent(self, card: Card) -> Outcome:
        return Outcome("sent", self.words["sent"], soon=True)

    def state(self, card_id: str, receipt: Receipt) -> Delivery:
        now, session = time.time(), Sidecar(self.paths, receipt["session"]).load()
        if not session:
            return "unknown"
        if any(each["id"] == receipt["subject"] for each in self.sessions.status(session).requests):
            # An answer that counts closes its dialog at once.
            return "unknown" if now - receipt["at"] > HAND_OVER_SECONDS else receipt["state"]
        if seen := self.sessions.route(session).answer_state(session, receipt):
            return seen
        quiet = has_gone_quiet(receipt, session, self.sessions.evidence(session), now)
        return "unknown" if quiet or has_ended(session) else receipt["state"]

    def _dialog(self, card: Card) -> Dialog:
        session, request = card.row.session, card.request
        if not (session and request):
            raise StaleError
        evidence = self.sessions.evidence(session)
        stored = requests.read_request(self.paths, request["id"]) or {"cwd": session["cwd"]}
        detail = stored.get("detail", evidence.get("details", {}).get(request["id"]))
        if detail is None:
            raise StaleError
        session = {**session, "requests": SessionStatus(session, evidence, time.time()).requests}
        dialog = Dialog(session, request, stored["cwd"], detail)
        return self.sessions.route(session).complete(dialog)

    def _hand_over(
        self, dialog: Dialog, answer: DialogAnswer, replies: dict[Card, Reply], scope: str = ""
    ) -> Outcome:
        card = next(iter(replies))
        route, label = self.sessions.route(dialog.session), labelled(card.id, "")
        if attempt(self.paths, replies, lambda: route.answer(dialog, answer, label), scope=scope):
            return Outcome("delivered", with_scope(self.words["delivered"], scope))
        return Outcome("sent", with_scope(self.words["sent"], scope), soon=True)


class Permission(AgentDialog):
    """A request to allow a tool call or to approve a plan."""

    is_approval = True

    def whole_request(self, card: Card) -> WholeRequest:
        dialog = self._dialog(card)
        call = call_of(dialog, self.describe)
        if not self.is_open(card):
            call.offers = []
        return self._shown(card, dialog, call)

    def _shown(self, card: Card, dialog: Dialog, call: ToolCall) -> WholeRequest:
        from agent_board.board.replies.showing import show_call  # Listing the cards needs no diff.

        return show_call(card.id, dialog, call, self.words)

    def send(self, card: Card, reply: Reply, token: str) -> Outcome:
        dialog, answer = self._dialog(card), DialogAnswer(reply.choices == (0,), reply.text)
        call = call_of(dialog, self.describe)
        if answer.allow and token != self._shown(card, dialog, call)["token"]:
            return Outcome("stale", self.words["readFirst"])
        if not reply.scope:
            return self._hand_over(dialog, answer, {card: reply})
        for offer in call.offers:
            if offer.id == reply.scope:
                answer = answer._replace(grant=offer.grant)
                return self._hand_over(dialog, answer, {card: reply}, self.words[offer.label])
        raise BoardError(self.words["noSuchScope"])


class Question(AgentDialog):
    """The answers to a dialog's questions are kept until the last, and go together."""

    def kept(self, card: Card) -> Reply | None:
        kept = card.part and card.request and requests.kept_answers(self.paths, card.request["id"])
        pick = kept.get(card.id) if kept else None
        return Reply(*pick) if pick and card.offers(pick[0]) else None

    def send(self, card: Card, reply: Reply, token: str) -> Outcome:
        dialog = self._dialog(card)
        kept = requests.keep_answer(
            self.paths, dialog.request["id"], card.id, (reply.choices, reply.text)
        )
        asked = [each for each in card.row.cards if each.request is card.request]
        if not all(each.id in kept and each.offers(kept[each.id][0]) for each in asked):
            keep(self.paths, card, reply)
            return Outcome("kept", self.words["kept"])
        picks = tuple(kept[each.id] for each in asked)
        replies = {
            each: reply.saying(choices, text)
            for each, (choices, text) in zip(asked, picks, strict=True)
        }
        return self._hand_over(dialog, DialogAnswer(picks=picks), replies)
