"""Giving a session its next instruction, and stopping its turn. Neither needs a card."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from typing_extensions import TypedDict

from agent_board.board.core.cleaning import clean
from agent_board.board.core.delivery import Delivery, Mode
from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import CARD_ID_LENGTH, labelled
from agent_board.board.language import Words
from agent_board.board.model.rows import Card
from agent_board.board.replies.deliveries import (
    ON_ITS_WAY,
    TAKEN,
    Outcome,
    Reply,
    Via,
    checked_text,
    new_reply_id,
)
from agent_board.board.replies.inbox_answers import reply_lock
from agent_board.board.replies.live_sessions import LiveSessions
from agent_board.board.replies.routes import StaleError, UnconfirmedError, UndeliverableError
from agent_board.board.store.receipts import call_back, read_receipt, read_receipts, settle
from agent_board.board.store.settings import replies_are_on
from agent_board.board.system.paths import Paths
from agent_board.board.system.processes import is_this_machine

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Receipt, Session

SETTLED_SHOWN = 3


class ModeChoice(TypedDict):
    id: Mode
    label: str


class SendControl(TypedDict):
    can: bool
    hint: str  # why not, or what to expect
    modes: list[ModeChoice]  # the first is the default


class StopControl(TypedDict):
    can: bool
    hint: str
    turn: str  # names the running turn, for `stop`


class SentInstruction(TypedDict):
    id: str
    text: str
    state: Delivery
    message: str
    canTakeBack: bool


class Controls(TypedDict):
    send: SendControl
    stop: StopControl
    outbox: list[SentInstruction]  # oldest first


class Directing:
    """A session is named by `name_of`. What cannot be done raises BoardError, with the reason."""

    def __init__(self, paths: Paths, sessions: LiveSessions, words: Words) -> None:
        self._paths = paths
        self._sessions = sessions
        self._words = Words(words.lang, "replies", "directing")
        self._enabled = replies_are_on(paths.settings)

    def controls(self, name: str) -> Controls:
        session, words = self._session(name), self._words
        no_send, no_stop = self._why_no_send(session), self._why_no_stop(session)
        modes = [] if no_send else self._modes(session)
        at_once = not no_stop and self._sessions.route(session).stopping(session) == "at-once"
        return {
            "send": {
                "can": not no_send,
                "hint": no_send
                or " ".join(words[f"hint.{mode}"] for mode in modes if mode != "now"),
                "modes": [{"id": mode, "label": words[f"mode.{mode}"]} for mode in modes],
            },
            "stop": {
                "can": not no_stop,
                "hint": no_stop or ("" if at_once else words[_stop_hint(session)]),
                "turn": _turn_of(session),
            },
            "outbox": self.outbox(name),
        }

    def send(
        self,
        name: str,
        text: str,
        mode: str = "",
        via: Via = "command",
        message_id: str = "",
    ) -> Outcome:
        """A `message_id` that has been sent already is not sent again."""
        words, text = self._words, checked_text(text, self._words)
        if not text:
            raise BoardError(words["emptyInstruction"])
        if mode not in ("", "now", "steer", "queue"):
            raise BoardError(words["noSuchMode"])
        reply = Reply(text=text, via=via, reply_id=_id_for(message_id))
        with reply_lock(self._paths, name):
            known = self._receipt(reply.id)
            if known and known["text"] in ("", text) and known["state"] in TAKEN:
                return self.outcome(reply.id)
            if known and known["state"] in (*ON_ITS_WAY, "delivered"):
                reply = Reply(text=text, via=via)  # The earlier words keep their receipt.
            session = self._session(name)
            route = self._sessions.route(session)
            if not self._why_unreachable(session):
                route.await_opening(session)
            if reason := self._why_no_send(session):
                raise BoardError(reason)
            chosen = self._choose(session, mode)
            self._hold_back_unsure_copies(name, text)
            try:
                self._sessions.instruct(session, self._card(session, reply.id), reply, chosen)
            except UndeliverableError as error:
                return Outcome("not-delivered", words.say("notSent", reason=_shown(error)))
            except UnconfirmedError as error:
                return Outcome(
                    "unknown", f"{words['state.unknown']} ({_shown(words.reason(error))})"
                )
            self._drop_lost_copies(name, text)
        return Outcome("sent", words[f"sent.{chosen}"], soon=chosen == "now")

    def outcome(self, message_id: str) -> Outcome:
        if not (receipt := self._receipt(_id_for(message_id))):
            return Outcome("stale", self._words["noSuchInstruction"])
        return Outcome(receipt["state"], self._said_of(_id_for(message_id), receipt))

    def outbox(self, name: str, settled: int | None = SETTLED_SHOWN) -> list[SentInstruction]:
        """Every instruction that has not arrived, and the latest `settled` others (None: all)."""
        receipts = self._instructions(name)
        left_out = (
            [key for key, each in receipts.items() if not each["card"]][:-settled]
            if settled
            else []
        )
        return [
            {
                "id": key,
                "text": _shown(each["text"]) or each.get("gist", ""),
                "state": each["state"],
                "message": self._said_of(key, each),
                "canTakeBack": each["state"] in ("not-delivered", "unknown")
                or (each["state"] == "sent" and each.get("mode") == "queue"),
            }
            for key, each in receipts.items()
            if key not in left_out
        ]

    def take_back(self, message_id: str) -> str:
        """Withdraws an instruction and returns its text. Raises if the agent may still read it."""
        key, words = _id_for(message_id), self._words
        if not (receipt := self._receipt(key)):
            raise BoardError(words["noSuchInstruction"])
        with reply_lock(self._paths, receipt["session"]):
            receipt = self._receipt(key) or receipt
            if receipt["state"] == "delivered":
                raise BoardError(words["tooLateToTakeBack"])
            if receipt["state"] != "taken-back":
                try:
                    withdrawn = self._sessions.withdraw(receipt["session"], key)
                except UndeliverableError as error:
                    if receipt["state"] in ON_ITS_WAY:
                        raise BoardError(words.say("notTakenBack", reason=_shown(error))) from None
                    withdrawn = False
                if not withdrawn and receipt["state"] in ON_ITS_WAY:
                    raise BoardError(words["tooLateToTakeBack"])
                settle(self._paths, key, receipt["reply"], "taken-back")
        return receipt["text"]

    def stop(self, name: str, turn: str = "") -> Outcome:
        """`turn` is from the controls that the person saw. What is queued comes back unsent."""
        words = self._words
        with reply_lock(self._paths, name):
            session = self._session(name)
            route = self._sessions.route(session)
            if _turn_of(session) and not (
                self._why_unreachable(session) or route.stopping(session)
            ):
                route.await_opening(session)
            at_once = route.stopping(session) == "at-once"
            if reason := self._why_no_stop(session):
                raise BoardError(reason)
            if turn and turn != _turn_of(session):
                raise BoardError(words["turnOver"])
            held_back, called_back, gone = 0, False, []
            try:
                for key, receipt in self._instructions(name).items():
                    if receipt["state"] in ON_ITS_WAY and self._sessions.withdraw(name, key):
                        settle(self._paths, key, receipt["reply"], "not-delivered")
                        held_back += 1
                    elif route.calls_back and call_back(self._paths, key):
                        called_back = True
                    elif receipt["state"] == "sent":
                        gone.append(receipt)
                has_stopped = route.stop(session)
            except StaleError:
                raise BoardError(f"{words['turnOver']} {self._held(held_back)}".strip()) from None
            except UndeliverableError as error:
                failure = words.say("notStopped", reason=_shown(error))
                raise BoardError(f"{failure} {self._held(held_back)}".strip()) from None
        said = words["stopped" if has_stopped else "stopSent" if at_once else "stopAsked"]
        lost = sum(each.get("lostAtInterrupt", False) for each in gone)
        parts = [said, self._held(held_back + lost)]
        if called_back:
            parts.append(words["calledBack"])
        if len(gone) > lost:
            parts.append(words["alreadyGone"])
        return Outcome("delivered" if has_stopped else "sent", " ".join(filter(None, parts)))

    def _hold_back_unsure_copies(self, name: str, text: str) -> None:
        """A sender that was killed may have queued these words, which must not arrive twice."""
        for key, each in self._copies(name, text, "unknown"):
            with suppress(UndeliverableError):
                if self._sessions.withdraw(name, key):
                    settle(self._paths, key, each["reply"], "not-delivered")

    def _drop_lost_copies(self, name: str, text: str) -> None:
        """Once the text is sent again, the card of a lost copy must stop offering to send it."""
        for key, each in self._copies(name, text, "not-delivered"):
            with suppress(UndeliverableError):
                self._sessions.withdraw(name, key)
                settle(self._paths, key, each["reply"], "taken-back")

    def _copies(self, name: str, text: str, state: Delivery) -> Iterator[tuple[str, Receipt]]:
        for key, each in read_receipts(self._paths).items():
            is_copy = (each["source"], each["session"], each["text"]) == ("instruction", name, text)
            if is_copy and self._followed(key, each)["state"] == state:
                yield key, each

    def _held(self, count: int) -> str:
        return self._words.say("heldBack", n=count) if count else ""

    def _session(self, name: str) -> Session:
        if not (session := self._sessions.current(name) or self._sessions.past(name)):
            raise BoardError(self._words["sessionGone"])
        return session

    def _why_unreachable(self, session: Session) -> str:
        """The key of a reason that holds for sending and for stopping."""
        route = self._sessions.route(session)
        reasons = {
            "why.noRoute": not route.takes_instructions,
            "why.ended": session["endedAt"],
            "why.elsewhere": not is_this_machine(session["host"]),
            "why.off": not self._enabled,
            "why.adopted": "adopted" in session and not route.can_tell(session),
        }
        return next((key for key, applies in reasons.items() if applies), "")

    def _why_no_send(self, session: Session) -> str:
        key = self._why_unreachable(session) or ("why.headless" if session["headless"] else "")
        key = key or self._sessions.route(session).obstacle(session)
        return self._words.say(key, agent=session["agent"]) if key else ""

    def _why_no_stop(self, session: Session) -> str:
        key = self._why_unreachable(session) or ("" if _turn_of(session) else "why.noTurn")
        key = key or ("" if self._sessions.route(session).stopping(session) else "why.noStop")
        return self._words.say(key, agent=session["agent"]) if key else ""

    def _modes(self, session: Session) -> list[Mode]:
        if session["turn"] != "running":
            return ["now"]
        return ["queue", "steer"] if self._sessions.route(session).can_steer(session) else ["queue"]

    def _choose(self, session: Session, mode: str) -> Mode:
        """The turn may have begun or ended since the person chose."""
        modes = self._modes(session)
        if mode == "steer" and modes == ["queue"]:
            raise BoardError(self._words["why.noSteer"])
        return "steer" if mode == "steer" and "steer" in modes else modes[0]

    def _card(self, session: Session, key: str) -> Card:
        """What comes onto the board, with the text, if the instruction is lost."""
        row = self._sessions.row(session, self._words)
        card = Card(row, "instruction", "", self._words["lostInstruction"], None)
        card.id = key
        return card

    def _receipt(self, key: str) -> Receipt | None:
        receipt = read_receipt(self._paths, key)
        is_ours = receipt and receipt["source"] == "instruction"
        return self._followed(key, receipt) if receipt and is_ours else None

    def _followed(self, key: str, receipt: Receipt) -> Receipt:
        from agent_board.board.replies.handlers import Instruction  # Slow to import.

        handler = Instruction(self._paths, self._sessions, self._words, lambda *_: None)
        return handler.followed(key, receipt)

    def _instructions(self, name: str) -> Mapping[str, Receipt]:
        receipts = sorted(read_receipts(self._paths).items(), key=lambda pair: pair[1]["at"])
        return {
            key: self._followed(key, each)
            for key, each in receipts
            if (each["source"], each["session"]) == ("instruction", name)
        }

    def _said_of(self, key: str, receipt: Receipt) -> str:
        session = receipt["state"] in ON_ITS_WAY and self._sessions.current(receipt["session"])
        if session:
            route = self._sessions.route(session)
            is_cut_off = session["turn"] == "interrupted" and session["turnAt"] > receipt["at"]
            if is_cut_off and route.interrupt_strands and receipt.get("mode") == "queue":
                return self._words["held.interrupted"]
            if why := route.why_held(session, labelled(key, "")):
                return self._words[why]
        if receipt["state"] == "sent":
            return self._words[f"sent.{receipt.get('mode', 'now')}"]
        return self._words[f"state.{receipt['state']}"]


def _id_for(message_id: str) -> str:
    """An instruction's id is also that of the card that it becomes if it is lost."""
    if len(message_id) == CARD_ID_LENGTH and message_id.isascii() and message_id.isalnum():
        return message_id
    return digest(message_id) + digest(f"{message_id} ") if message_id else new_reply_id()


def _turn_of(session: Session) -> str:
    return repr(session["turnAt"]) if session["turn"] == "running" else ""


def _stop_hint(session: Session) -> str:
    return "stopAsked" if "stopAsked" in session else "hint.betweenTools"


def _shown(text: object) -> str:
    return clean(str(text), os.path.expanduser("~"))
