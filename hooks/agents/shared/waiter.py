"""A hook that sleeps until the board has a reply for its agent, or until none is wanted.

A reply wakes it at once. It looks at the session only once a second, and just before it takes one.
"""

from __future__ import annotations

import os
import time

from agent_board.board.core.sessions import DIALOGS, name_of
from agent_board.board.model.session_rows import SILENT, SessionStatus
from agent_board.board.store.mailboxes import Mailbox, session_mailbox
from agent_board.board.store.settings import replies_are_on
from agent_board.board.store.sidecars import Sidecar
from agent_board.board.system.fifos import Listener
from agent_board.board.system.processes import is_alive
from agent_board.hooks.agents.shared.catching_up import observe
from agent_board.hooks.agents.shared.payloads import questions
from agent_board.hooks.recording.recorder import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from agent_board.board.core.shapes import Process, Session
    from agent_board.board.system.paths import Paths
    from agent_board.hooks.recording.event import Event, Payload

    Letters = dict[str, dict[str, Any]]

_POLL_SECONDS = 1.0
_FIRST_POLL_SECONDS = 0.02  # The hook that runs beside a new waiter is about to change the session.
_HOOK_SECONDS = 10  # Agents end a hook that does not wait after this long.


def wait_for_answer(paths: Paths, session: Session, request_id: str) -> dict[str, Any] | None:
    """The fields of a `DialogAnswer`; None once the dialog has closed some other way."""

    def is_open(now: Session | None) -> bool:
        status = now and SessionStatus(now, observe(now, log_in=paths), time.time())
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
) -> dict[str, Any]:
    """The next `message` that the session should read, or a `stop`; nothing once it has closed.

    It displaces the session's earlier waiter. A `shared` process serves many sessions, so their
    sidecars do not name it.
    """
    began, was_open = time.time(), False

    def is_wanted(now: Session | None) -> bool:
        nonlocal was_open
        if not now or now["endedAt"]:
            # The hook that runs beside this one may be the first to record it, or to reopen it.
            return not was_open and time.time() - began < _HOOK_SECONDS
        was_open = True
        # A shared process never says that a session has closed.
        return not shared or bool(now["requests"]) or time.time() - now["updated"] < SILENT

    def choose(stored: Session, letters: Letters) -> Letters:
        now = observe(stored, log_in=paths).get("session", stored)
        is_busy = now["turn"] == "running" or mailbox.is_in_flight(now["promptAt"])
        due = {} if now["endedAt"] else _due(now, letters, is_busy=is_busy)
        if due and not is_busy:
            mailbox.note_taken()
        return due

    mailbox = session_mailbox(paths, session_name, 0 if shared else process["pid"])
    letters = _wait(paths, mailbox, session_name, process, is_wanted, choose)
    if letters and "stop" in letters[0]:
        return letters[0]
    # A message begins with its card's label, and a card's later reply replaces its earlier one.
    by_card = {letter["message"].partition("]")[0]: letter["message"] for letter in letters}
    return {"message": "\n\n".join(by_card.values())} if by_card else {}


def _due(session: Session, letters: Letters, *, is_busy: bool) -> Letters:
    """Replies to cards go together. An instruction goes alone, and a stop before all else."""
    due: Letters = {}
    for path, letter in letters.items():
        if is_busy and letter.get("stop") == session["turnAt"]:
            return {path: letter}
    if is_busy and (
        "stopAsked" in session or any(r["kind"] in DIALOGS for r in session["requests"])
    ):
        return due
    for path, letter in letters.items():
        if "message" in letter and (letter.get("mode") == "steer" or not is_busy):
            if "mode" in letter:
                return due or {path: letter}
            due[path] = letter
    return due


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
    choose: Callable[[Session, Letters], Letters] = lambda _, letters: letters,
) -> list[dict[str, Any]]:
    if not is_alive(process) or not replies_are_on(paths.settings):
        return []
    sidecar, parent = Sidecar(paths, session_name), os.getppid()
    with Listener(mailbox.bell) as listener:
        has_mail, pause = True, _FIRST_POLL_SECONDS  # A letter may have come first.
        while (
            os.getppid() == parent  # An orphan's output would go nowhere.
            and is_alive(process)
            and listener.is_current()
            and is_wanted(session := sidecar.load())
        ):
            letters = mailbox.letters() if has_mail else {}
            if session and letters and (taken := mailbox.claim(choose(session, letters))):
                return taken
            has_rung = listener.wait(pause if letters else _POLL_SECONDS)
            has_mail = has_rung or bool(letters)
            pause = _FIRST_POLL_SECONDS if has_rung else min(2 * pause, _POLL_SECONDS)
    return []
