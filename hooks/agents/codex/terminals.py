"""The terminals of Codex's daemon. It does not say which of them has which thread."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from agent_board.board.replies.terminals import Terminals
from agent_board.board.system.processes import (
    environment_of,
    holders_of,
    own_processes,
    reads_terminal,
)
from agent_board.hooks.agents.codex import daemon
from agent_board.hooks.agents.codex.daemon import Message

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Running, Session

_SECONDS = 5
# Its default: a spinner or a notice, the thread's name and the project (0.177.4).
_TITLE = r"(?:\[ . \] Action Required \| |[⠀-⣿] )?(.+?)(?: [⠀-⣿])? \| [^|]+"


def daemon_terminals(session: Session) -> Terminals:
    names = {thread["id"]: thread["name"] or "" for thread in _loaded_threads(session)}
    if (name := names.pop(session["id"], None)) is None:
        return Terminals()
    clients = _clients(daemon.home_of(session))
    pids = [client["pid"] for client in clients]
    # One that started after the prompt may have no thread yet, and be listing those to resume.
    if not names and len(clients) == 1 and clients[0]["at"] < session["promptAt"]:
        return Terminals(pids)
    return Terminals(pids, _TITLE, name, list(names.values()))


def _loaded_threads(session: Session) -> list[Message]:
    """Less subagents, and the threads in which Codex thinks of a title."""
    with daemon.connect(session, _SECONDS) as client:
        loaded = client.call("thread/loaded/list", {})["data"]
        threads = [client.call("thread/read", {"threadId": each})["thread"] for each in loaded]
        return [
            {"id": each["id"], "name": each["name"]}
            for each in threads
            if not (each["ephemeral"] or each["parentThreadId"])
        ]


def _clients(home: str) -> list[Running]:
    """A process that holds a thread's lock runs that thread itself."""
    locks = holders_of("codex", ".lock")
    writers = {pid for path, pid in locks.items() if "/thread-writer-locks/" in path}
    return [
        process
        for process in own_processes()
        if os.path.basename(process["words"][0]).startswith("codex")
        and process["pid"] not in writers
        and not any(word.startswith("--remote") for word in process["words"])
        and _home_of(process) == os.path.realpath(home)
        and reads_terminal(process["pid"])
    ]


def _home_of(process: Running) -> str:
    variables = environment_of(process["pid"]) or {}
    home = variables.get("CODEX_HOME") or f"{variables.get('HOME')}/.codex"
    return os.path.realpath(os.path.join(process["cwd"], home))
