"""Claude Code's open sessions: each has a status file, named after its process."""

import glob
from collections.abc import Iterator

from agent_board.board.core.parsing import parse_json
from agent_board.board.system.files import read_bytes
from agent_board.board.system.processes import command_line
from agent_board.hooks.agents.claude.evidence import session_title
from agent_board.hooks.recording.event import Event


def open_sessions(config_folder: str) -> Iterator[Event]:
    folder = glob.escape(config_folder)
    for path in glob.glob(f"{folder}/sessions/*.json"):
        try:
            status = parse_json(read_bytes(path))
            pid, session, cwd = int(status["pid"]), str(status["sessionId"]), str(status["cwd"])
        except (OSError, ValueError, LookupError, TypeError):
            continue
        if not any("claude" in word for word in command_line(pid)[:2]):
            continue  # The file outlives a killed process, whose pid another may have by now.
        project = "".join(char if char.isascii() and char.isalnum() else "-" for char in cwd)
        found = glob.glob(f"{folder}/projects/*/{glob.escape(session)}.jsonl")
        transcript = found[0] if found else f"{config_folder}/projects/{project}/{session}.jsonl"
        yield {
            "kind": "start",
            "session": session,
            "cwd": cwd,
            "transcript": transcript,
            "pid": pid,
            "attended": status.get("kind") == "interactive" and status.get("entrypoint") == "cli",
            "name": session_title(transcript, pid, session),
        }
