"""A hook that sleeps until the board has a reply for its agent, or until none is wanted.

A reply wakes it at once. It looks at the session only once a second, and just before it takes one.
"""

from __future__ import annotations

import os
import time

from agent_board.board.core.sessions import name_of
from agent_board.board.core.times import HOUR
from agent_board.board.model.session_rows import SessionStatus
from agent_board.board.store.mailboxes import Mailbox, session_mailbox
from agent_board.board.store.settings import replies_are_on
from agent_board.board.store.sidecars import Sidecar
from agent_board.board.system.fifos import Listener
from agent_board.board.system.processes import is_alive
from agent_board.hooks.agents.shared import registry
from agent_board.hooks.agents.shared.payloads import questions
from agent_board.hooks.recording.recorder import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from agent_board.board.core.shapes import Process, Session
    from agent_board.board.system.paths import Paths
    from agent_board.hooks.recording.event import Event, Payload

LONGEST_WAIT = 12 * HOUR
_POLL_SECONDS = 1.0


def wait_for_answer(paths: Paths, session: Session, request_id: str) -> dict[str, Any] | None:
    """The fields of a `DialogAnswer`; None once the dialog has closed some other way."""

    def is_open(now: Session | None) -> bool:
        status = now and SessionStatus(now, registry.observe(now, log_in=paths), time.time())
        return bool(status and any(request["id"] == request_id for request in status.requests))

    mailbox = Mailbox(paths, request_id)
    letters = _wait(paths, mailbox, name_of(session), session["process"], is_open)
    return letters[-1] if letters else None  # An earlier one is from a sender that was killed.


def note_answered(paths: Paths, session: Session, request_id: str, *, refused: bool) -> None:
    """No hook says that a dialog was refused from the board, or allowed before its tool ends."""
    event: Event = {"kind": "settled", "session": session["id"], "ids": [request_id]}
    record(paths, session["agent"], {**event, "refused": refused})


def wait_for_message(
    paths: Paths, session_name: str, process: Process, *, shared: bool = False
) -> str:
    """The replies for a session whose turn is ending; "" once it has moved on.

    It displaces the session's earlier waiter. A `shared` process serves many sessions, so their
    sidecars do not name it.
    """
    began, was_recorded = time.time(), False

    def is_idle(now: Session | None) -> bool:
        nonlocal was_recorded
        if not now:
            return not was_recorded  # The hook that runs beside this one may be its first.
        was_recorded = True
        return not now["endedAt"] and now["promptAt"] < began

    mailbox = session_mailbox(paths, session_name, 0 if shared else process["pid"])
    letters = _wait(paths, mailbox, session_name, process, is_idle)
    # A message begins with its card's label, and a card's later reply replaces its earlier one.
    by_card = {letter["message"].partition("]")[0]: letter["message"] for letter in letters}
    return "\n\n".join(by_card.values())


def picked_words(question: Payload, pick: tuple[Sequence[int], str]) -> list[str]:
    """The chosen labels as the agent wrote them, not as a card showed them, then own words."""
    (choices, text), labels = pick, questions([question])[0]["options"]
    return [labels[index] for index in choices] + [text] * bool(text)


def _wait(
    paths: Paths,
    mailbox: Mailbox,
    session_name: str,
    process: Process | None,
    is_wanted: Callable[[Session | None], bool],
) -> list[dict[str, Any]]:
    if not is_alive(process) or not replies_are_on(paths.settings):
        return []
    sidecar, parent = Sidecar(paths, session_name), os.getppid()
    deadline = time.time() + LONGEST_WAIT
    with Listener(mailbox.bell) as listener:
        rang = True  # A letter may have come first.
        while (
            time.time() < deadline
            and os.getppid() == parent  # An orphan's output would go nowhere.
            and is_alive(process)
            and listener.is_current()
            and is_wanted(sidecar.load())
        ):
            if rang and (letters := mailbox.take()):
                return letters
            rang = listener.wait(_POLL_SECONDS)
    return []
