"""Which session an MCP call comes from."""

import os
import time

from agent_board.board.core.sessions import session_name
from agent_board.board.core.shapes import Session
from agent_board.board.store.sidecars import Sidecar, new_session, read_sessions
from agent_board.board.system.paths import Paths
from agent_board.board.system.processes import is_alive
from agent_board.hooks.agents.shared import registry


class Caller:
    """`agent` is the one that started this server, if its command line says so."""

    def __init__(self, paths: Paths, agent: str | None) -> None:
        self._paths = paths
        self._agent = agent
        self._own_id = os.urandom(8).hex()
        self._last: Session | None = None

    def session(self, meta: dict[str, object]) -> Session:
        """By what the call carries, else the parent process, an announcement or the environment."""
        for agent, identity in registry.identities().items():
            if self._agent in (None, agent) and (session_id := identity.session_of_mcp_call(meta)):
                return self._named(agent, session_id)
        if session := self._of_parent() or self._announced():
            return session
        found = registry.session_from_environment(self._agent)
        return self._named(*found or (self._agent or "mcp", self._own_id))

    def _of_parent(self) -> Session | None:
        if self._last and not self._last["callingAt"]:
            again = self._named(self._last["agent"], self._last["id"])
            if _is_parents(again):
                return again
        candidates = filter(_is_parents, read_sessions(self._paths)[0])
        self._last = max(candidates, key=lambda s: (s["callingAt"], s["updated"]), default=None)
        return self._last

    def _announced(self) -> Session | None:
        candidates = (
            session
            for session in read_sessions(self._paths)[0]
            if session["agent"] == self._agent and session["callingAt"] and not session["endedAt"]
        )
        return max(candidates, key=lambda session: session["callingAt"], default=None)

    def _named(self, agent: str, session_id: str) -> Session:
        if session := Sidecar(self._paths, session_name(agent, session_id)).load():
            return session
        for parent in read_sessions(self._paths)[0]:
            if parent["agent"] == agent and session_id in parent["subagents"]:
                return parent
        return {**new_session(agent, session_id, time.time()), "cwd": os.getcwd()}


def _is_parents(session: Session) -> bool:
    process = session["process"]
    return bool(
        process and process["pid"] == os.getppid() and not session["endedAt"] and is_alive(process)
    )
