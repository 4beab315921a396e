"""Copilot CLI's open sessions: each one's folder has a lock, named after its process."""

import glob
import os
from collections.abc import Iterator

from agent_board.hooks.agents.copilot.identity import PROGRAM
from agent_board.hooks.agents.copilot.state import session_title, working_folder
from agent_board.hooks.agents.shared.parent import describe_parent
from agent_board.hooks.recording.event import Event


def open_sessions(config_folder: str) -> Iterator[Event]:
    for lock in glob.glob(f"{glob.escape(config_folder)}/session-state/*/inuse.*.lock"):
        folder, pid = os.path.dirname(lock), lock.split(".")[-2]
        event: Event = {"kind": "start", "session": os.path.basename(folder)}
        if pid.isdecimal():
            describe_parent(event, int(pid), PROGRAM)
        # The lock outlives a killed process, whose pid another program may have by now.
        if "pid" in event and (cwd := working_folder(folder)):
            transcript = f"{folder}/events.jsonl"
            yield {**event, "cwd": cwd, "transcript": transcript, "name": session_title(folder)}
