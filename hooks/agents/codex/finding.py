"""Codex's open sessions: the process that runs one holds its rollout file open."""

import os
from collections.abc import Iterator

from agent_board.board.core.parsing import parse_json
from agent_board.board.system.processes import holders_of
from agent_board.hooks.agents.codex.hosts import describe_host
from agent_board.hooks.agents.codex.rollout import session_title
from agent_board.hooks.recording.event import Event


def open_sessions(config_folder: str) -> Iterator[Event]:
    rollouts = f"{os.path.realpath(config_folder)}/sessions/"
    for path, pid in holders_of("codex", ".jsonl").items():
        if not path.startswith(rollouts):
            continue
        try:
            with open(path, "rb") as file:
                about = parse_json(file.readline())["payload"]
            session, cwd = str(about["id"]), str(about["cwd"])
        except (OSError, ValueError, LookupError, TypeError):
            continue
        if not isinstance(about.get("source"), dict):  # A subagent's names its parent.
            event: Event = {"kind": "start", "session": session, "cwd": cwd, "transcript": path}
            describe_host(event, pid)
            yield {**event, "name": session_title(path, session)}
