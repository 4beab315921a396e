"""Putting on the board the sessions that were open before their agent's hooks were installed."""

import time
from collections.abc import Iterator
from functools import partial

from agent_board.board.core.sessions import session_name
from agent_board.board.core.shapes import Running, Session
from agent_board.board.store.ignoring import ignored_folders
from agent_board.board.store.sidecars import Sidecar, read_sessions
from agent_board.board.system.paths import Paths
from agent_board.board.system.processes import environment_of, is_alive
from agent_board.hooks.agents.shared import registry
from agent_board.hooks.agents.shared.call import is_disabled
from agent_board.hooks.agents.shared.transcripts import MIB, records_from
from agent_board.hooks.agents.shared.turns import current_turn
from agent_board.hooks.recording.event import Event, Record
from agent_board.hooks.recording.recorder import record

_PROMPTS = 5  # A first prompt may say nothing, such as "hi".


def missing_sessions(paths: Paths, agent: str, config_folder: str) -> Iterator[Event]:
    """The open sessions that the board should have, and has not."""
    finder, is_ignored = registry.finder_of(agent), ignored_folders(paths)
    for found in finder.open_sessions(config_folder) if finder else ():
        environment = environment_of(found.get("pid") or found.get("server", 0))
        # Where its variables cannot be read, only a run that nobody attends is likely to be off.
        is_off = is_disabled(environment) if environment is not None else not found.get("attended")
        known = Sidecar(paths, session_name(agent, found["session"])).load()
        if not (is_off or is_ignored(found["cwd"])) and (not known or _was_resumed(known)):
            yield found


def untied_processes(paths: Paths, agent: str, config_folder: str) -> list[Running]:
    """The agent's live processes that the board lacks, and whose sessions cannot be found."""
    census, finder = registry.census_of(agent), registry.finder_of(agent)
    if not census or not (processes := list(census.unhooked_processes(config_folder))):
        return []
    tied = {
        process["pid"]
        for session in read_sessions(paths)[0]
        for process in (session["process"], session.get("server"))
        # An adopted session says nothing of what its process has gone on to.
        if process and is_alive(process) and not (finder and "adopted" in session)
    }
    for found in finder.open_sessions(config_folder) if finder else ():
        tied |= {found.get("pid", 0), found.get("server", 0)}
    is_ignored = ignored_folders(paths)
    return [
        process
        for process in processes
        if process["pid"] not in tied and not is_ignored(process["cwd"])
        if not is_disabled(environment_of(process["pid"]) or {})
    ]


def _was_resumed(session: Session) -> bool:
    """An agent may keep an ended session open, so only a later record shows that it goes on."""
    latest = next(current_turn(session), None) if session["endedAt"] else None
    return bool(latest and latest["at"] > (session["endedAt"] or 0))


def adopt(paths: Paths, agent: str, config_folder: str) -> int:
    """Record how each began, and leave the rest to catching up. Returns how many there were."""
    adopted = 0
    for found in missing_sessions(paths, agent, config_folder):
        name, prompts = found.pop("name", ""), first_prompts(agent, found["transcript"])
        began = prompts[0]["at"] if prompts else time.time()
        session = record(paths, agent, {**found, "adopted": True}, partial(float, began))
        for prompt in [] if session["tasks"] else prompts:
            event: Event = {"kind": "prompt", "session": found["session"], "name": name}
            record(paths, agent, {**event, "text": prompt["text"]}, partial(float, prompt["at"]))
        adopted += bool(prompts)
    return adopted


def first_prompts(agent: str, transcript: str) -> list[Record]:
    reader, prompts = registry.transcript_of(agent), []
    for found, offset in records_from(reader, transcript) if reader else ():
        if found["kind"] == "prompt":
            prompts.append(found)
        elif found["kind"] in ("message", "call") and not prompts:
            # A slash command began it, and that is no prompt of the person's own.
            prompts.append({"kind": "prompt", "at": found["at"] - 0.001, "text": ""})
        if len(prompts) == _PROMPTS or offset > 16 * MIB:
            break
    return prompts
