"""Gemini CLI's open sessions. Nothing names a session's process, so they are tied by elimination.

A process writes to its session's file as it starts: it begins a new one, or marks an old one as
resumed. If only one file can be that one, what was typed since then tells where it is now.
"""

import glob
import os
from collections.abc import Iterator
from typing import NamedTuple

from agent_board.board.core.parsing import parse_json
from agent_board.board.core.shapes import Running
from agent_board.board.system.files import modified_at, read_bytes
from agent_board.board.system.processes import environment_of
from agent_board.hooks.agents.gemini.census import session_processes
from agent_board.hooks.agents.gemini.identity import EDITOR_OPTIONS, PROGRAMS
from agent_board.hooks.agents.gemini.typed import Typed, header_of, read_typed
from agent_board.hooks.agents.shared.parent import describe_parent
from agent_board.hooks.agents.shared.transcripts import MIB, rows_with
from agent_board.hooks.recording.event import Event

_STARTING_SECONDS = 60
_RESUMED = b'{"$set":{"sessionId"'


class _Chat(NamedTuple):
    path: str
    id: str
    born: float


def open_sessions(config_folder: str) -> Iterator[Event]:
    projects: dict[str, list[Running]] = {}
    for process in session_processes(config_folder):
        # An editor's process holds any number of sessions, in any folders.
        if EDITOR_OPTIONS.isdisjoint(process["words"]):
            projects.setdefault(_chats_folder(config_folder, process), []).append(process)
    for folder, processes in projects.items():
        if not folder or (typed := read_typed(folder)) is None:
            continue
        chats = _written_since(folder, min(process["at"] for process in processes))
        first = _by_elimination({each["pid"]: _first(each, chats, typed) for each in processes})
        for process in processes:
            if chat := _current(process, first.get(process["pid"]), chats, typed):
                event: Event = {"kind": "start", "session": chat.id, "transcript": chat.path}
                describe_parent(event, process["pid"], *PROGRAMS)
                if "pid" in event:
                    yield {**event, "cwd": process["cwd"]}


def _chats_folder(config_folder: str, process: Running) -> str:
    """Under Seatbelt it cannot write in its config folder, and uses the cache folder."""
    if (environment_of(process["pid"]) or {}).get("SANDBOX") == "sandbox-exec":
        config_folder = f"{os.path.dirname(config_folder)}/.cache/.gemini"
    try:
        name = parse_json(read_bytes(f"{config_folder}/projects.json"))["projects"][process["cwd"]]
    except (OSError, ValueError, LookupError, TypeError):
        return ""
    return f"{config_folder}/tmp/{name}/chats"


def _written_since(folder: str, at: float) -> list[_Chat]:
    paths = glob.glob(f"{glob.escape(folder)}/session-*.jsonl")
    headers = {path: header_of(path) for path in paths if modified_at(path) >= at}
    return [_Chat(path, *header) for path, header in headers.items() if header]


def _first(process: Running, chats: list[_Chat], typed: list[Typed]) -> set[_Chat]:
    """The sessions that it may have started with."""
    at, words = process["at"], [part for word in process["words"] for part in word.split("=", 1)]
    if "--resume" in words or "-r" in words:
        older = {chat for chat in chats if chat.born < at <= modified_at(chat.path)}
        named = {chat for chat in older if chat.id in words}
        return named or {c for c in older if any(rows_with(c.path, _RESUMED, within=64 * MIB))}
    recent = {chat for chat in chats if 0 <= chat.born - at < _STARTING_SECONDS}
    return recent - {_begun_by(each, chats, typed) for each in typed if each.clears}


def _begun_by(clearing: Typed, chats: list[_Chat], typed: list[Typed]) -> _Chat | None:
    # A session with a log of its own was its process's first.
    logged = {each.first_session for each in typed}
    begun = [chat for chat in chats if clearing.began(chat.born) and chat.id not in logged]
    return begun[0] if len(begun) == 1 else None


def _by_elimination(possible: dict[int, set[_Chat]]) -> dict[int, _Chat]:
    tied: dict[int, _Chat] = {}
    possible = {pid: chats for pid, chats in possible.items() if chats}
    while pid := next((pid for pid, chats in possible.items() if len(chats) == 1), 0):
        (tied[pid],) = possible.pop(pid)
        possible = {other: chats - {tied[pid]} for other, chats in possible.items()}
        if not all(possible.values()):
            return {}  # Two have a claim to one file: one of them has yet to write its own.
    return tied


def _current(
    process: Running, first: _Chat | None, chats: list[_Chat], typed: list[Typed]
) -> _Chat | None:
    for each in reversed(typed) if first else ():
        if first and each.first_session == first.id and each.at > process["at"] and each.may_leave:
            return _begun_by(each, chats, typed)
    return first
