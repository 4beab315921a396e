"""A second client of the daemon that Codex's terminals share. Its API is experimental (0.177.4)."""

from __future__ import annotations

import json
import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from agent_board.board.core.errors import reason_of
from agent_board.board.core.release import VERSION
from agent_board.board.replies.routes import UndeliverableError
from agent_board.board.system.processes import is_this_machine
from agent_board.hooks.agents.codex.rollout import codex_home

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Request, Session
    from agent_board.board.system.programs import Conversation
    from agent_board.hooks.agents.codex.connection import Connection

Message = dict[str, Any]

_ABOUT = {"name": "agent-board", "version": VERSION}
_CAPABILITIES = {"experimentalApi": True}  # for the queue
_STATUS_SECONDS = 1.0
_STATUS_KEPT = 0.25  # One refresh of a view asks several times.
_FAILURE_KEPT = 10.0  # A hung daemon must not slow every refresh.
_statuses: dict[tuple[str, str], tuple[float, Message | None]] = {}


class Client:
    def __init__(self, connection: Connection | Conversation, deadline: float) -> None:
        self.heard: list[Message] = []  # the daemon's requests and notifications so far
        self._connection = connection
        self._deadline = deadline
        self._calls = 0

    def send(self, message: Message) -> None:
        self._connection.send(json.dumps(message))

    def call(self, method: str, params: Message) -> Any:
        self._calls += 1
        call_id = f"agent-board-{self._calls}"
        self.send({"id": call_id, "method": method, "params": params})
        response = self.wait_for(lambda message: message.get("id") == call_id)
        if "error" in response:
            raise UndeliverableError(f"Codex refused {method}: {response['error']['message']}")
        return response["result"]

    def wait_for(self, matches: Callable[[Message], bool], seconds: float = math.inf) -> Message:
        """The first such message, of those heard already or to come. Raises TimeoutError."""
        deadline = min(self._deadline, time.monotonic() + seconds)
        found = next(filter(matches, self.heard), None)
        while not found:
            message = json.loads(self._connection.recv(max(0, deadline - time.monotonic())))
            self.heard.append(message)
            found = message if matches(message) else None
        return found


def home_of(session: Session) -> str:
    return codex_home(session["transcript"])


def thread_of(session: Session, request: Request) -> str:
    return request["owner"] or session["id"]


def is_hosted(session: Session) -> bool:
    """Whether the session runs in a terminal's daemon on this machine."""
    here = is_this_machine(session["host"])
    return here and session["attended"] and not session["process"] and bool(home_of(session))


@contextmanager
def connect(session: Session, seconds: float) -> Iterator[Client]:
    """All of it ends within `seconds`. Any fault, a changed API included, is UndeliverableError."""
    from agent_board.hooks.agents.codex.connection import connected

    deadline = time.monotonic() + seconds
    # Codex links to a socket elsewhere when this path would be too long for one.
    path = os.path.realpath(f"{home_of(session)}/app-server-control/app-server-control.sock")
    with _faults(), connected(path, seconds) as connection:
        yield _greeted(Client(connection, deadline))


@contextmanager
def own_server(session: Session, seconds: float) -> Iterator[Client]:
    """As `connect`, to a server that lasts for this block. It shares only the session's queue."""
    from agent_board.board.system.programs import Conversation, started

    home, deadline = home_of(session), time.monotonic() + seconds
    command, env = ["codex", "app-server"], {"CODEX_HOME": home}
    with _faults(), started(command, folder=home, env=env, talks=True, detached=True) as server:
        yield _greeted(Client(Conversation(server), deadline))


def _greeted(client: Client) -> Client:
    client.call("initialize", {"clientInfo": _ABOUT, "capabilities": _CAPABILITIES})
    client.send({"method": "initialized"})
    return client


@contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UndeliverableError(f"Codex's daemon does not answer ({reason_of(error)})") from None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UndeliverableError(f"Codex's daemon has changed its API ({error!r})") from None


def read_status(client: Client, thread: str) -> Message:
    """`type` is notLoaded, idle, active or systemError; `waiting` says that a dialog is open."""
    status = client.call("thread/read", {"threadId": thread})["thread"]["status"]
    flags = status["activeFlags"] if status["type"] == "active" else ()
    return {"type": status["type"], "waiting": any(flag.startswith("waitingOn") for flag in flags)}


def recent_status(session: Session, thread: str) -> Message | None:
    """None when the daemon cannot be asked. `at` is when it was."""
    if not is_hosted(session):
        return None
    key, now = (home_of(session), thread), time.monotonic()
    for old in [each for each, (until, _) in list(_statuses.items()) if until < now]:
        _statuses.pop(old, None)
    if not (known := _statuses.get(key)):
        at = time.time()
        try:
            with connect(session, _STATUS_SECONDS) as client:
                known = now + _STATUS_KEPT, {**read_status(client, thread), "at": at}
        except UndeliverableError:
            known = now + _FAILURE_KEPT, None
        _statuses[key] = known
    return known[1]
