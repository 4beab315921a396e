"""Finding an agent's parts by its name. `contract.py` says what each is for."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_board.board.core.shapes import Session
    from agent_board.board.replies.calls import ToolCall
    from agent_board.board.replies.routes import Dialog
    from agent_board.hooks.agents.shared import contract
    from agent_board.hooks.agents.shared.call import Call
    from agent_board.hooks.recording.event import Payload

_PACKAGE = __name__.rsplit(".", 2)[0]
_FOLDER = os.path.dirname(os.path.dirname(__file__))
# Claude Code's own payloads have none of these, so its hooks need not look for a borrower.
_BORROWERS_KEYS = frozenset(("timestamp", "cursor_version"))


def _part(agent: str, name: str) -> Any:
    module = f"{_PACKAGE}.{agent}.{name}"
    known = module in sys.modules
    if not (known or (agent.isidentifier() and os.path.exists(f"{_FOLDER}/{agent}/{name}.py"))):
        return None
    # Even a known one, which another thread may still be importing. importlib is slow to import.
    __import__(module)
    return sys.modules[module]


def _parts(name: str) -> dict[str, Any]:
    return {agent: found for agent in sorted(os.listdir(_FOLDER)) if (found := _part(agent, name))}


def identities() -> dict[str, contract.Identity]:
    return _parts("identity")


def replying() -> dict[str, contract.Replying]:
    return _parts("replies")


def describe_call(call: ToolCall, dialog: Dialog) -> None:
    agent = dialog.session["agent"]
    calls: contract.Calls | None = _part(agent, "calls")
    if calls:
        calls.describe(call, dialog)


def transcript_of(agent: str) -> contract.Transcript | None:
    reader: contract.Transcript | None = _part(agent, "transcript")
    return reader


def histories() -> dict[str, contract.History]:
    return _parts("history")


def history_of(agent: str) -> contract.History | None:
    part: contract.History | None = _part(agent, "history")
    return part


def delegated_of(agent: str) -> contract.Delegating | None:
    part: contract.Delegating | None = _part(agent, "delegated")
    return part


def metering_of(agent: str) -> contract.Metering | None:
    part: contract.Metering | None = _part(agent, "meters")
    return part


def observer_of(agent: str) -> contract.Observer | None:
    observer: contract.Observer | None = _part(agent, "evidence")
    return observer


def finder_of(agent: str) -> contract.Finder | None:
    finder: contract.Finder | None = _part(agent, "finding")
    return finder


def census_of(agent: str) -> contract.Census | None:
    census: contract.Census | None = _part(agent, "census")
    return census


def identity_of(agent: str) -> contract.Identity | None:
    identity: contract.Identity | None = _part(agent, "identity")
    return identity


def adapter_for(call: Call, payload: Payload) -> contract.Events | None:
    """A payload with a `state` comes from a script, under whatever name it gives.

    When another agent has run Claude Code's hook, `call.agent` becomes that agent. There is no
    adapter if its own hooks report the event, or if this hook would only wait.
    """
    if call.agent == "claude" and not _BORROWERS_KEYS.isdisjoint(payload):
        borrowers: dict[str, contract.Borrowed] = _parts("borrowed")
        for agent, borrowed in borrowers.items():
            if borrowed.is_sender(payload):
                call.agent, call.is_borrowed = agent, True
                is_needless = borrowed.has_own_hooks() or "--await-reply" in call.args
                return None if is_needless else _part(agent, "events")
    own = "state" not in payload and _part(call.agent, "events")
    adapter: contract.Events = own or _part("script", "events")
    return adapter


def waiting_part(call: Call, adapter: contract.Events) -> contract.Waiting | None:
    """None for a script, even one that goes by an agent's name."""
    return _part(call.agent, "waiting") if adapter is _part(call.agent, "events") else None


def resume_command(session: Session) -> str:
    """A shell command that reopens the session; "" for an agent that has none."""
    from agent_board.board.core.shell import shell_line

    arguments = resume_arguments(session["agent"], session["id"])
    return shell_line(arguments, session["cwd"]) if arguments else ""


def resume_arguments(agent: str, session_id: str) -> list[str]:
    """Empty too for an id that the agent would take for an option."""
    identity = None if session_id.startswith("-") else identity_of(agent)
    return [*identity.RESUME_COMMAND, session_id] if identity else []


def inside_agent() -> bool:
    return any(
        os.environ.get(name)
        for identity in identities().values()
        for name in (identity.SESSION_VARIABLE, *identity.MARKER_VARIABLES)
    )


def session_from_environment(only_agent: str | None = None) -> tuple[str, str] | None:
    """The agent and session whose shell this is. Codex comes first when one started another."""
    for agent, identity in sorted(identities().items(), key=lambda item: item[0] != "codex"):
        if only_agent in (None, agent) and (session := os.environ.get(identity.SESSION_VARIABLE)):
            return agent, session
    return None
