"""The one path by which a reply leaves the board. It is bound to the card that the person saw."""

import os
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, TypedDict

from agent_board.board import inbox_answers, records
from agent_board.board.cleaning import clean
from agent_board.board.deliveries import Deliveries
from agent_board.board.deliveries import Reply as Reply
from agent_board.board.errors import BoardError
from agent_board.board.hand_kept import tick_row
from agent_board.board.inbox import question_file, read_inbox
from agent_board.board.language import Words
from agent_board.board.lifecycle_items import ANSWERABLE, answer_gate, read_items
from agent_board.board.marks import change_marks
from agent_board.board.model import Board, inbox_row
from agent_board.board.paths import Paths
from agent_board.board.reach import Reach, has_ended
from agent_board.board.receipts import labelled
from agent_board.board.requests import offered_options, request_file
from agent_board.board.routes import (
    Answer,
    Dialog,
    Route,
    StaleError,
    UnconfirmedError,
    UndeliverableError,
)
from agent_board.board.rows import Card
from agent_board.board.session_rows import session_rows
from agent_board.board.sessions import DIALOGS, Sidecar, name_of
from agent_board.board.settings import replies_are_on
from agent_board.board.shapes import Evidence, Session
from agent_board.board.whole_request import WholeRequest, describe_call, whole_request

if TYPE_CHECKING:
    from agent_board.board.receipts import Receipt

MAX_TEXT = 8000
_APPROVALS = ("permission", "plan", "gate")  # Their first option allows; their second refuses.
_TAKEN = ("sent", "delivered")


@dataclass(frozen=True)
class Outcome:
    """Of one reply. "kept" awaits its dialog's other answers; "stale" was never sent."""

    state: Literal["kept", "sent", "delivered", "not-delivered", "unknown", "stale"]
    message: str
    soon: bool = False  # it is sent, and word of its arrival should come within seconds


class ReplyStatus(TypedDict):
    open: bool
    mustRead: bool  # the first option needs the token of the whole request
    state: Literal["", "kept", "sent", "not-delivered", "unknown"]
    hint: str
    # The reply that is kept, or that has not arrived:
    choices: list[int]
    text: str


class Replies:
    """`routes` are by agent. A reply that makes no sense for its card raises BoardError."""

    def __init__(
        self,
        paths: Paths,
        routes: Mapping[str, Route],
        s: Words,
        observe: Callable[[Session], Evidence] = lambda _: {},
    ) -> None:
        self._paths = paths
        self._reach = Reach(paths, routes, observe)
        self._deliveries = Deliveries(paths, self._reach)
        self._s = Words(s.lang, "replies")
        self._enabled = replies_are_on(paths.settings)

    def status(self, card: Card) -> ReplyStatus:
        receipt = self._receipt_of(card)
        status = ReplyStatus(
            open=False, mustRead=card.source in _APPROVALS, state="", hint="", choices=[], text=""
        )
        if receipt and receipt["state"] in _TAKEN:
            status["state"] = "sent"
            status["hint"] = f"{self._who_answered(receipt)} {self._sent(card).message}"
            return status
        status["open"] = self._has_route(card)
        hints = [self._hint(card, status["open"])]
        if receipt:
            status["state"] = "unknown" if receipt["state"] == "unknown" else "not-delivered"
            status["choices"], status["text"] = receipt["choices"], receipt["text"]
            hints.insert(0, self._s[status["state"]])
            if card.source == "undelivered":  # It is back without its options.
                status["choices"] = []
                status["text"] = "\n".join(filter(None, (*receipt["chosen"], receipt["text"])))
        if card.part and (kept := self._kept_answers(card).get(card.id)):
            status["choices"], status["text"] = list(kept.choices), kept.text
            if not receipt:
                status["state"] = "kept"
                hints.insert(0, self._s["kept"])
        status["hint"] = " ".join(filter(None, hints))
        return status

    def whole_request(self, card: Card) -> WholeRequest:
        item, session = card.row.item, card.row.session
        if item and card.source == "gate":
            return whole_request(card.id, item["workspace"], item["request"])
        if card.source not in _APPROVALS:
            options = [f"[{n}] {option}" for n, option in enumerate(self._offered(card), 1)]
            text = "\n".join(filter(None, (card.text, card.note, *options)))
            return whole_request(card.id, session["cwd"] if session else "", text)
        try:
            return _whole(card, self._reach.dialog(card))
        except StaleError:
            raise BoardError(self._s["stale"]) from None
        except UndeliverableError as error:
            raise BoardError(f"{error}. {self._s['inTerminal']}") from None

    def send(self, card: Card, reply: Reply, token: str = "") -> Outcome:
        reply = self._checked(card, reply)
        with inbox_answers.reply_lock(self._paths, card.row.key):
            if (receipt := self._receipt_of(card)) and receipt["state"] in _TAKEN:
                return self.too_late(card.id)
            try:
                card = self._fresh(card)
                if not self._has_route(card):
                    return Outcome("not-delivered", self._hint(card, is_open=False))
                return self._dispatch(card, reply, token)
            except StaleError:
                return self.too_late(card.id)
            except (UndeliverableError, UnconfirmedError) as error:
                reason = clean(str(error), os.path.expanduser("~"))
                if isinstance(error, UnconfirmedError):
                    return Outcome("unknown", f"{self._s['unknown']} ({reason})")
                return Outcome("not-delivered", self._s.say("failed", reason=reason))

    def receipt(self, card_id: str) -> str:
        """The state of the latest reply to a card, whoever sent it; "" if it had none."""
        receipt = self._deliveries.follow(card_id)
        return receipt["state"] if receipt else ""

    def outcome(self, card_id: str, reply_id: str) -> Outcome:
        """What became of that one reply, also after its card has gone."""
        receipt = self._deliveries.follow(card_id)
        if receipt and receipt["reply"] == reply_id:
            return Outcome(receipt["state"], self._s[receipt["state"]])
        return Outcome("stale", f"{self.answered_by(card_id)} {self._s['nothingSent']}".strip())

    def answered_by(self, card_id: str) -> str:
        """Which view's reply the card got, in words; "" if it got none."""
        receipt = self._deliveries.follow(card_id)
        return self._who_answered(receipt) if receipt and receipt["state"] in _TAKEN else ""

    def too_late(self, card_id: str) -> Outcome:
        winner = self.answered_by(card_id)
        return Outcome(
            "stale", f"{winner} {self._s['yoursNotSent']}" if winner else self._s["stale"]
        )

    def dismiss(self, card: Card) -> None:
        if card.source == "inbox":
            inbox_answers.dismiss_question(self._paths, card.row.key)
        else:
            change_marks(self._paths, add=[card.dismissal])

    def dismissed(self, board: Board) -> list[Card]:
        """The cards that `restore` can bring back."""
        questions = read_inbox(self._paths, dismissed=True)[0]
        return board.dismissed + [inbox_row(each, self._s).cards[0] for each in questions]

    def restore(self, card: Card) -> None:
        if card.source == "inbox":
            inbox_answers.restore_question(self._paths, card.row.key)
        else:
            change_marks(self._paths, drop=[card.dismissal])

    def _receipt_of(self, card: Card) -> "Receipt | None":
        """An answer removes an inbox question, so one that is there has been asked anew."""
        return None if card.source == "inbox" else self._deliveries.follow(card.id)

    def _who_answered(self, receipt: "Receipt") -> str:
        s = self._s
        chosen = s["listSeparator"].join(receipt["chosen"])
        return s.say(
            "answeredWith" if chosen else "answeredInWords",
            via=s.get(f"via.{receipt['via']}", s["via.board"]),
            time=time.strftime("%H:%M", time.localtime(receipt["at"])),
            chosen=chosen,
        )

    def _offered(self, card: Card) -> list[str]:
        """The card's options as the asker wrote them: neither masked nor clipped."""
        request_id = card.request["id"] if card.request else card.row.key
        is_stored = card.options and (card.request or card.source == "inbox")
        return (is_stored and offered_options(self._paths, request_id, card.text)) or card.options

    def _kept_answers(self, card: Card) -> dict[str, Reply]:
        """The answers so far to the questions of the card's dialog, by card id."""
        stored = card.request and records.read_record(self._answers_file(card.request["id"]))
        answers = stored["answers"] if stored else {}
        return {key: Reply(tuple(choices), text) for key, (choices, text) in answers.items()}

    def _answers_file(self, request_id: str) -> str:
        return request_file(self._paths, request_id, "answers")

    def _checked(self, card: Card, reply: Reply) -> Reply:
        choices, text, s = tuple(sorted(set(reply.choices))), reply.text.strip(), self._s
        if not all(0 <= index < len(card.options) for index in choices):
            raise BoardError(s["noSuchOption"])
        if len(choices) > 1 and not card.multiple:
            raise BoardError(s["oneOption"])
        if len(text) > MAX_TEXT:
            raise BoardError(s.say("tooLong", n=MAX_TEXT, length=len(text)))
        if any(c == "\0" or "\ud800" <= c <= "\udfff" for c in text):
            raise BoardError(s["badText"])
        if card.source in _APPROVALS and choices == (0,) and text:
            raise BoardError(s.say("noTextWith", option=card.options[0]))
        if card.source in _APPROVALS and not choices:
            # Words alone could mean either, and "yes" must not come out as a refusal.
            raise BoardError(s.say("chooseOne", first=card.options[0], second=card.options[1]))
        if not (choices or text or card.row.is_hand_kept or card.kind == "stuck"):
            raise BoardError(s["emptyReply"])
        return replace(reply, choices=choices, text=text)

    def _has_route(self, card: Card) -> bool:
        session, request = card.row.session, card.request
        if not self._enabled:
            return False
        if card.source in ("inbox", *ANSWERABLE) or card.row.is_hand_kept:
            return True
        if not session or card.source == "dialog":
            return False
        if request and card.source in DIALOGS:
            return self._reach.route(session).can_answer(session, request)
        return self._reach.can_tell(session)

    def _hint(self, card: Card, is_open: bool) -> str:
        session = card.row.session
        if not self._enabled:
            return self._s["off"]
        if not is_open:
            return self._s["resumeIt" if session and has_ended(session) else "inTerminal"]
        if card.source == "inbox" and not inbox_answers.is_awaited(self._paths, card.row.key):
            return self._s["nobodyWaits"]
        return ""

    def _sent(self, card: Card) -> Outcome:
        session = card.row.session
        busy = session and session["turn"] == "running" and card.source not in (*DIALOGS, "error")
        return Outcome("sent", self._s["queued" if busy else "sent"], soon=not busy)

    def _fresh(self, card: Card) -> Card:
        """The same card as the files have it now. `tick_row` does this for a hand-kept one."""
        row = card.row
        if card.source == "inbox":
            if not os.path.exists(question_file(self._paths, row.key)):
                raise StaleError
        elif row.item and card.source in (*ANSWERABLE, "failure"):
            if row.item not in read_items(self._paths)[0]:
                raise StaleError
        elif row.session and card.source != "undelivered":
            session = Sidecar(self._paths, name_of(row.session)).load()
            rows = session and session_rows(
                session, self._reach.evidence(session), self._s, time.time()
            )
            for found in rows[-1].cards if rows else ():
                if found.id == card.id:
                    return found
            raise StaleError
        return card

    def _dispatch(self, card: Card, reply: Reply, token: str) -> Outcome:
        if card.source in DIALOGS:
            return self._answer_dialog(card, reply, token)
        if card.source in ANSWERABLE:
            return self._answer_item(card, reply, token)
        offered = self._offered(card)
        words = "\n".join(filter(None, (*(offered[i] for i in reply.choices), reply.text)))
        if card.source == "inbox":
            key = card.row.key
            awaited = inbox_answers.is_awaited(self._paths, key)
            self._deliveries.attempt(
                [(card, reply)],
                lambda: inbox_answers.answer_question(self._paths, key, card.text, words),
            )
            path = inbox_answers.answer_file(self._paths, key)
            return (
                self._sent(card) if awaited else Outcome("sent", self._s.say("keptIn", path=path))
            )
        if card.row.is_hand_kept and card.step:
            tick_row(self._paths, card.row.key, card.step, words, time.time())
            return Outcome("delivered", self._s.say("ticked", text=clean(card.step["text"])))
        if card.kind == "stuck":
            message = words or self._s["tryAgain"]
            if card.source == "failure" and card.row.item:
                message += "\n" + self._s.say("continueItem", run=card.row.item["run"])
        else:
            message = self._s.say("replyTo", question=clean(card.text), answer=words)
        self._deliveries.attempt([(card, reply)], lambda: self._tell(card, message))
        return self._sent(card)

    def _tell(self, card: Card, message: str) -> None:
        session = card.row.session
        if not session or not self._reach.can_tell(session):
            raise UndeliverableError(self._s["inTerminal"])
        self._reach.route(session).tell(session, labelled(card.id, message))

    def _answer_dialog(self, card: Card, reply: Reply, token: str) -> Outcome:
        dialog, together = self._reach.dialog(card), [(card, reply)]
        if card.source == "question":
            kept = self._kept_answers(card) | {card.id: reply}
            stored = {key: (each.choices, each.text) for key, each in kept.items()}
            records.write_record(self._answers_file(dialog.request["id"]), {"answers": stored})
            asked = [each for each in card.row.cards if each.request is card.request]
            if any(each.id not in kept for each in asked):
                return Outcome("kept", self._s["kept"])
            together = [
                (each, replace(kept[each.id], via=reply.via, id=reply.id)) for each in asked
            ]
            answer = Answer(picks=tuple((each.choices, each.text) for _, each in together))
        else:
            answer = Answer(reply.choices == (0,), reply.text)
            if answer.allow and token != _whole(card, dialog).token:
                return Outcome("stale", self._s["readFirst"])
        route = self._reach.route(dialog.session)
        label = labelled(card.id, "")
        if self._deliveries.attempt(together, lambda: route.answer(dialog, answer, label)):
            return Outcome("delivered", self._s["delivered"])
        return self._sent(card)

    def _answer_item(self, card: Card, reply: Reply, token: str) -> Outcome:
        """The answer is a file that the engine checks. The message to continue carries none."""
        item, approve = card.row.item, card.source == "gate" and reply.choices == (0,)
        if not item:
            raise StaleError
        if approve and token != self.whole_request(card).token:
            return Outcome("stale", self._s["readFirst"])
        self._deliveries.attempt(
            [(card, reply)],
            lambda: answer_gate(self._paths, item["key"], item["digest"], approve, reply.text),
        )
        message = self._s.say("itemAnswered", id=item["id"])
        try:
            self._tell(card, f"{message} {self._s.say('continueItem', run=item['run'])}")
        except (UndeliverableError, UnconfirmedError):
            return Outcome("sent", self._s.say("recorded", run=clean(item["run"])))
        return Outcome("sent", self._s["sent"], soon=True)


def _whole(card: Card, dialog: Dialog) -> WholeRequest:
    return whole_request(card.id, dialog.folder, describe_call(dialog.detail))
