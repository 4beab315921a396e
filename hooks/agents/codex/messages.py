"""Messages to Codex, and ending its turn: through its daemon, or else through `codex queue`."""

from __future__ import annotations

import glob
import os
from typing import TYPE_CHECKING

from agent_board.board.replies.routes import (
    Route,
    StaleError,
    Stopping,
    UnconfirmedError,
    UndeliverableError,
)
from agent_board.board.replies.terminals import Terminals
from agent_board.board.system.files import modified_at
from agent_board.board.system.processes import is_this_machine
from agent_board.hooks.agents.codex import daemon
from agent_board.hooks.agents.codex.daemon import Client, Message
from agent_board.hooks.agents.codex.rollout import lock_file

if TYPE_CHECKING:
    from agent_board.board.core.delivery import Mode
    from agent_board.board.core.shapes import Session

_SECONDS = 10


class MessageRoute(Route):
    takes_instructions = interrupt_strands = True

    def can_tell(self, session: Session) -> bool:
        return is_this_machine(session["host"]) and not (
            session["headless"] or self.obstacle(session)
        )

    def reopened(self, session: Session) -> Session | None:
        """Codex fires no hook for a resumed session until its next prompt."""
        if modified_at(lock_file(session["transcript"], session["id"])) <= (
            session["endedAt"] or 0
        ):
            return None
        from agent_board.hooks.agents.codex.finding import open_sessions
        from agent_board.hooks.recording.recorder import record

        for start in open_sessions(daemon.home_of(session)):
            if start["session"] == session["id"]:
                return record(self.paths, session["agent"], start)
        return None

    def terminals(self, session: Session) -> Terminals:
        if not daemon.is_hosted(session):
            return super().terminals(session)
        from agent_board.hooks.agents.codex.terminals import daemon_terminals

        return daemon_terminals(session)

    def obstacle(self, session: Session) -> str:
        if any(r["kind"] == "closing" and r["tool"] == "plan" for r in session["requests"]):
            return "why.ownDialog"  # It is the terminal's own, and a message would not close it.
        if not _has_queue(daemon.home_of(session)):
            return "why.tooOld"
        if _is_on_daemon(session):
            return ""
        if session["turn"] == "interrupted":
            return "why.held"  # Its queue waits until the person has had a turn.
        import shutil  # Slow, and seldom needed.

        return "" if shutil.which("codex") else "why.notOnPath"

    def can_steer(self, session: Session) -> bool:
        return _is_on_daemon(session)

    def instruct(self, session: Session, message: str, mode: Mode) -> None:
        if not _is_on_daemon(session):
            return _run_queue(session, message)
        thread = {"threadId": session["id"]}
        said = {**thread, "input": [{"type": "text", "text": message}]}
        with daemon.connect(session, _SECONDS) as client:
            turn = _latest_turn(client, session)
            is_running = turn.get("status") == "inProgress"
            if is_running and mode == "steer":
                return _hand_over(client, "turn/steer", {**said, "expectedTurnId": turn["id"]})
            if not (is_running or _queued(client, session)):
                return _hand_over(client, "turn/start", said)
            _hand_over(
                client, "thread/queue/add", {**said, "clientUserMessageId": os.urandom(8).hex()}
            )
            if turn.get("status") == "interrupted":
                try:
                    client.call("thread/queue/start", thread)  # It would be held otherwise.
                except (UndeliverableError, OSError) as error:
                    raise UnconfirmedError(str(error)) from None
        return None

    def keeps_queue(self, session: Session) -> bool:
        return True

    def withdraw(self, session: Session, label: str) -> bool:
        connect = daemon.connect if _is_on_daemon(session) else daemon.own_server
        with connect(session, _SECONDS) as client:
            for queued in _queued(client, session):
                if queued["input"][0].get("text", "").startswith(label):
                    which = {"threadId": session["id"], "queuedSubmissionId": queued["id"]}
                    return bool(client.call("thread/queue/delete", which)["deleted"])
        return False

    def stopping(self, session: Session) -> Stopping:
        return "at-once" if _is_on_daemon(session) else ""

    def stop(self, session: Session) -> bool:
        with daemon.connect(session, _SECONDS) as client:
            turn = _latest_turn(client, session)
            # Its start is in whole seconds, and comes before its prompt's hook.
            if turn.get("status") != "inProgress" or turn["startedAt"] > session["turnAt"]:
                raise StaleError
            client.call("turn/interrupt", {"threadId": session["id"], "turnId": turn["id"]})
        return True


def _is_on_daemon(session: Session) -> bool:
    status = daemon.recent_status(session, session["id"])
    return bool(status and status["type"] != "notLoaded")


def _latest_turn(client: Client, session: Session) -> Message:
    which = {"threadId": session["id"], "limit": 1, "itemsView": "notLoaded"}
    return next(iter(client.call("thread/turns/list", which)["data"]), {})


def _queued(client: Client, session: Session) -> list[Message]:
    queued: list[Message] = []
    page: Message = {"nextCursor": None}
    while not queued or page["nextCursor"]:
        page = client.call(
            "thread/queue/list", {"threadId": session["id"], "cursor": page["nextCursor"]}
        )
        if not page["data"]:
            break
        queued += page["data"]
    return queued


def _hand_over(client: Client, method: str, params: Message) -> None:
    try:
        client.call(method, params)
    except OSError:
        raise UnconfirmedError("Codex's daemon did not confirm it") from None


def _run_queue(session: Session, message: str) -> None:
    from agent_board.board.system import programs

    home = daemon.home_of(session)
    command = ["codex", "queue", f"--thread={session['id']}", f"--message={message}"]
    try:
        done = programs.run(command, 3 * _SECONDS, folder=home, env={"CODEX_HOME": home})
    except programs.TimedOutError:
        raise UnconfirmedError("codex queue did not finish") from None
    except OSError as error:
        raise UndeliverableError(f"codex queue failed ({type(error).__name__})") from None
    if done.returncode:
        raise UndeliverableError(f"codex queue failed: {done.stderr.strip()[-300:]}")


def _has_queue(home: str) -> bool:
    """A release that has `codex queue` makes its database when it starts."""
    return bool(home and glob.glob("queue_*.sqlite", root_dir=home))
