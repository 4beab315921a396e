"""What a reply route is: one agent's way of taking an answer or a message from the board."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from agent_board.board.core.sessions import name_of
from agent_board.board.replies.terminals import Terminals
from agent_board.board.store.mailboxes import Mailbox, session_mailbox
from agent_board.board.system.paths import Paths
from agent_board.board.system.processes import is_alive

if TYPE_CHECKING:
    from agent_board.board.core.delivery import Delivery, Mode
    from agent_board.board.core.shapes import Receipt, Request, Session

HAND_OVER_SECONDS = 10
_WAITER_START_SECONDS = 2

Stopping = Literal["", "at-once", "between-tools"]


class StaleError(Exception):
    """The request was answered elsewhere first. Nothing was sent."""


class UnconfirmedError(Exception):
    """The route failed at a point where the agent may have the reply. The text says why."""


class UndeliverableError(Exception):
    """The route failed, and the agent has nothing. The text says why."""


class Dialog(NamedTuple):
    """A request that holds its agent, with what the hook stored of it."""

    session: Session  # its `requests` are those that are still open
    request: Request
    folder: str
    detail: dict[str, Any]  # `tool` and `input`, and whatever else the person must see


class DialogAnswer(NamedTuple):
    allow: bool = True
    reason: str = ""  # for a refusal
    grant: Any = None  # of the `Offer` that widens an approval
    # For each question of a question tool, in order: the chosen options' indexes, and own words.
    picks: tuple[tuple[tuple[int, ...], str], ...] = ()


class Route:
    """The base route takes nothing. `can_answer` and `can_tell` run on every refresh of a view."""

    takes_instructions = False
    interrupt_strands = False  # an interrupt drops a message that steers, and holds the queue
    calls_back = False  # A prompt's hook can refuse a message that the agent already holds.

    def __init__(self, paths: Paths) -> None:
        self.paths = paths

    def can_answer(self, session: Session, request: Request) -> bool:
        return False

    def complete(self, dialog: Dialog) -> Dialog:
        """The dialog with anything that the agent knows about it and its hook did not."""
        return dialog

    def answer(self, dialog: Dialog, answer: DialogAnswer, label: str) -> bool:
        """True if the agent confirmed it. `label` goes before any text that becomes a prompt."""
        raise UndeliverableError("this agent takes no answers")

    def answer_state(self, session: Session, receipt: Receipt) -> Delivery | None:
        """Whether an unconfirmed answer is what closed its dialog; None while nothing shows it."""
        return None

    def can_tell(self, session: Session) -> bool:
        return False

    def tell(self, session: Session, message: str) -> None:
        """Give the session a prompt. Its prompt hook is the receipt."""
        self.instruct(session, message, "queue" if session["turn"] == "running" else "now")

    def reopened(self, session: Session) -> Session | None:
        """A closed session as it is now, if it was resumed and no hook has said so."""
        return None

    def terminals(self, session: Session) -> Terminals:
        """The processes that may show an open session. Raises UndeliverableError."""
        process = session["process"]
        return Terminals([process["pid"]] if process and is_alive(process) else [])

    def obstacle(self, session: Session) -> str:
        """The key of the words for why an open session takes no instruction now; "" if it does."""
        return "why.noRoute"

    def await_opening(self, session: Session) -> None:
        """Wait a moment, if the route may be about to open."""

    def can_steer(self, session: Session) -> bool:
        return False

    def instruct(self, session: Session, message: str, mode: Mode) -> None:
        """Messages keep their order, but for one that steers, which passes those in the queue."""
        raise UndeliverableError("this agent takes no messages")

    def keeps_queue(self, session: Session) -> bool:
        """Whether a waiting message outlasts the agent's process, to be read after a resume."""
        return False

    def why_held(self, session: Session, label: str) -> str:
        """The key of the words for why the agent has that message and leaves it unread, if so."""
        return ""

    def withdraw(self, session: Session, label: str) -> bool:
        """Whether the message with that label was still waiting. Then it will never be read."""
        return False

    def stopping(self, session: Session) -> Stopping:
        """How the running turn can be ended; "" if it cannot."""
        return ""

    def stop(self, session: Session) -> bool:
        """End this turn, and no later one. True if it has ended. Raises StaleError."""
        raise UndeliverableError("this agent cannot be stopped")


class WaiterRoute(Route):
    """For an agent that runs a process of ours, a waiter, to wait for the reply."""

    takes_instructions = True

    def can_answer(self, session: Session, request: Request) -> bool:
        return Mailbox(self.paths, request["id"]).has_listener()

    def answer(self, dialog: Dialog, answer: DialogAnswer, label: str) -> bool:
        mailbox = Mailbox(self.paths, dialog.request["id"])
        if mailbox.hand_over(answer._asdict(), HAND_OVER_SECONDS):
            self._mailbox(dialog.session).ring()  # A message that steers waits for this dialog.
            return False
        if mailbox.has_listener():
            raise UndeliverableError("the waiting hook did not take the answer")
        raise StaleError

    def answer_state(self, session: Session, receipt: Receipt) -> Delivery | None:
        """A waiter takes an answer only while its dialog is open."""
        return "delivered" if receipt["state"] == "sent" else None

    def can_tell(self, session: Session) -> bool:
        return self._mailbox(session).has_listener() or self.waiter_will_come(session)

    def tell(self, session: Session, message: str) -> None:
        mailbox, letter = self._mailbox(session), {"message": message}
        if session["turn"] == "running" or self.waiter_will_come(session):
            mailbox.post(letter)
        elif not mailbox.hand_over(letter, HAND_OVER_SECONDS):
            raise UndeliverableError("the waiting hook did not take the message")

    def obstacle(self, session: Session) -> str:
        return "" if self.can_tell(session) else "why.noWaiter"

    def await_opening(self, session: Session) -> None:
        """A waiter takes a moment to start."""
        deadline = time.monotonic() + _WAITER_START_SECONDS
        while not (session["headless"] or self.can_tell(session)) and time.monotonic() < deadline:
            time.sleep(0.01)

    def can_steer(self, session: Session) -> bool:
        return self.can_tell(session)

    def instruct(self, session: Session, message: str, mode: Mode) -> None:
        self._mailbox(session).post({"message": message, "mode": mode})

    def keeps_queue(self, session: Session) -> bool:
        return not session["process"]  # Any other mailbox is for one run.

    def withdraw(self, session: Session, label: str) -> bool:
        mailbox = self._mailbox(session)
        letters = mailbox.letters().items()
        return bool(
            mailbox.claim({k: v for k, v in letters if v.get("message", "").startswith(label)})
        )

    def waiter_will_come(self, session: Session) -> bool:
        """A waiter ends as it takes a message, and the prompt that this makes starts the next."""
        return self._mailbox(session).is_in_flight(session["promptAt"])

    def _mailbox(self, session: Session) -> Mailbox:
        process = session["process"]
        return session_mailbox(self.paths, name_of(session), process["pid"] if process else 0)
