"""What a reply route is: one agent's way of taking an answer or a message from the board."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agent_board.board.core.sessions import name_of
from agent_board.board.core.shapes import Request, Session
from agent_board.board.store.mailboxes import Mailbox, session_mailbox
from agent_board.board.system.paths import Paths

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Delivery, Receipt

HAND_OVER_SECONDS = 10


class StaleError(Exception):
    """The request was answered elsewhere first. Nothing was sent."""


class UnconfirmedError(Exception):
    """The route failed at a point where the agent may have the reply. The text says why."""


class UndeliverableError(Exception):
    """The route failed, and the agent has nothing. The text says why."""


@dataclass(frozen=True)
class Dialog:
    """A request that holds its agent, with what the hook stored of it."""

    session: Session  # its `requests` are those that are still open
    request: Request
    folder: str
    detail: dict[str, Any]  # `tool` and `input`, and whatever else the person must see


@dataclass(frozen=True)
class DialogAnswer:
    allow: bool = True
    reason: str = ""  # for a refusal
    grant: Any = None  # of the `Offer` that widens an approval
    # For each question of a question tool, in order: the chosen options' indexes, and own words.
    picks: tuple[tuple[tuple[int, ...], str], ...] = ()


class Route:
    """An agent with no route. `can_answer` and `can_tell` run on every refresh of a view."""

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

    def answer_state(self, session: Session, receipt: "Receipt") -> "Delivery | None":
        """Whether an unconfirmed answer is what closed its dialog; None while nothing shows it."""
        return None

    def can_tell(self, session: Session) -> bool:
        return False

    def tell(self, session: Session, message: str) -> None:
        """Give the session a prompt. Its prompt hook is the receipt."""
        raise UndeliverableError("this agent takes no messages")


class WaiterRoute(Route):
    """For an agent that runs a process of ours, in `hooks.waiting`, to wait for the reply."""

    def can_answer(self, session: Session, request: Request) -> bool:
        return Mailbox(self.paths, request["id"]).has_listener()

    def answer(self, dialog: Dialog, answer: DialogAnswer, label: str) -> bool:
        mailbox = Mailbox(self.paths, dialog.request["id"])
        if mailbox.hand_over(vars(answer), HAND_OVER_SECONDS):
            return False
        if mailbox.has_listener():
            raise UndeliverableError("the waiting hook did not take the answer")
        raise StaleError

    def answer_state(self, session: Session, receipt: "Receipt") -> "Delivery | None":
        """A waiter takes an answer only while its dialog is open."""
        return "delivered" if receipt["state"] == "sent" else None

    def can_tell(self, session: Session) -> bool:
        return self._mailbox(session).has_listener() or self.waiter_will_come(session)

    def tell(self, session: Session, message: str) -> None:
        mailbox, letter = self._mailbox(session), {"message": message}
        if self.waiter_will_come(session):
            mailbox.post(letter)
        elif not mailbox.hand_over(letter, HAND_OVER_SECONDS):
            raise UndeliverableError("the waiting hook did not take the message")

    def waiter_will_come(self, session: Session) -> bool:
        """Whether the session is in a turn at whose end a waiter starts."""
        return False

    def _mailbox(self, session: Session) -> Mailbox:
        process = session["process"]
        return session_mailbox(self.paths, name_of(session), process["pid"] if process else 0)
