"""Gemini CLI's past sessions: `tmp/PROJECT/chats/`, with subagents in a folder for each session."""

from __future__ import annotations

import os

from agent_board.board.core.parsing import parse_json
from agent_board.board.system.files import read_bytes
from agent_board.hooks.agents.gemini import transcript
from agent_board.hooks.agents.shared.listing import entries_of, files_under, first_row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.index.shapes import Listed, Origin
    from agent_board.hooks.recording.event import Payload, Record


def config_folders() -> list[str]:
    homes = {os.environ.get("GEMINI_CLI_HOME") or "~", "~"}
    # Under macOS's sandbox it cannot write in its config folder, and uses the second.
    names = (".gemini", ".cache/.gemini")
    return [os.path.expanduser(f"{home}/{name}") for home in homes for name in names]


def transcripts(config_folder: str) -> Iterator[Listed]:
    for project in entries_of(f"{config_folder}/tmp"):
        yield from files_under(f"{project.path}/chats", (".jsonl", ".json"), 1)


def origin_of(address: str) -> Origin | None:
    header = _old_file(address) or first_row(address, b"sessionId")
    project, _, below = address.rpartition("/chats/")
    parent, is_subagent, _ = below.partition("/")
    return {
        "session": parent if is_subagent else header["sessionId"],
        "folder": os.fsdecode(read_bytes(f"{project}/.project_root")).strip(),
        "isSubagent": bool(is_subagent),
    }


def name_of(address: str, session_id: str) -> str:
    return ""


def whole_rows(address: str) -> list[Payload] | None:
    if not address.endswith(".json"):
        return None
    messages = _old_file(address).get("messages")
    return messages if isinstance(messages, list) else []


def worth_parsing(lines: Iterator[bytes]) -> Iterator[bytes]:
    return (line for line in lines if not line.startswith(b'{"$'))


def records_of(row: Payload) -> Iterator[Record]:
    if row.get("toolCalls"):
        # The tokens may have come only after the message was first written.
        yield from transcript.records_of({**row, "toolCalls": [], "content": ""})
        yield {"kind": "call", "at": 0}
    yield from transcript.records_of(row)


def _old_file(address: str) -> Payload:
    """An old release keeps a session as one JSON object."""
    try:
        session = parse_json(read_bytes(address)) if address.endswith(".json") else {}
    except (ValueError, RecursionError):
        return {}
    return session if isinstance(session, dict) else {}
