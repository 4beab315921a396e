"""Codex's past sessions: a rollout file for each thread, a subagent's too."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache

from agent_board.board.core.times import parse_time
from agent_board.hooks.agents.codex import transcript
from agent_board.hooks.agents.codex.rollout import codex_home
from agent_board.hooks.agents.shared.listing import (
    files_under,
    first_row,
    folders_from,
    listed,
    under_name,
)
from agent_board.hooks.agents.shared.transcripts import lines_from, rows_among

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.index.shapes import Listed, Origin
    from agent_board.hooks.recording.event import Payload, Record

_THREAD = slice(28, 64)  # of a file's name: rollout-2027-01-02T10-31-08-THREAD.jsonl
_HEAD = 320  # bytes of a line, in which its types come
_SILENT = re.compile(
    rb'"type":"(?:\w+_call_output|reasoning|Reasoning|world_state|compacted'
    rb'|CommandExecution|exec_command_end)"'
)
# A thread with one of these starts with totals that another thread has run up.
_INHERITING = ("history_base", "subagent_history_start_ordinal")


def config_folders() -> list[str]:
    return folders_from("CODEX_HOME", "~/.codex")


def transcripts(config_folder: str) -> list[Listed]:
    """By name, which starts with the time, so that a parent comes before its forks."""
    folders = (f"{config_folder}/{name}" for name in ("sessions", "archived_sessions"))
    found = (each for folder in folders for each in files_under(folder, (".jsonl",), 3))
    by_file = sorted((each[0].rpartition("/")[2], each) for each in found)
    names = _names(config_folder) if by_file else {}
    return [under_name(each, names.get(file[_THREAD], "")) for file, each in by_file]


def origin_of(address: str) -> Origin | None:
    about = first_row(address, b"payload")["payload"]
    source, session = about.get("source"), about["id"]
    if is_subagent := isinstance(source, dict) and "subagent" in source:
        kind = source["subagent"]
        spawn = kind.get("thread_spawn", {}) if isinstance(kind, dict) else {}
        parents = about.get("session_id"), about.get("parent_thread_id")
        others = (each for each in (*parents, spawn.get("parent_thread_id")) if each != session)
        session = next(filter(None, others), session)
    return {"session": session, "folder": about["cwd"], "isSubagent": is_subagent}


def name_of(address: str, session_id: str) -> str:
    config_folder = codex_home(address.replace("/archived_sessions/", "/sessions/"))
    return _names(config_folder).get(session_id, "")


def _names(config_folder: str) -> dict[str, str]:
    """Each thread's latest name, from a log that only grows."""
    found = listed(f"{config_folder}/session_index.jsonl")
    return _names_in(found[0]) if found else {}


@lru_cache(4)
def _names_in(log: Listed) -> dict[str, str]:
    with suppress(OSError):
        rows = rows_among(lines_from(log[0], 0))
        return {str(row.get("id")): str(row.get("thread_name") or "") for row in rows}
    return {}


def whole_rows(address: str) -> None:
    return None


def worth_parsing(lines: Iterator[bytes]) -> Iterator[bytes]:
    return (line for line in lines if not _SILENT.search(line, 0, _HEAD))


def records_of(row: Payload) -> Iterator[Record]:
    kind, payload = row["type"], row["payload"]
    if kind == "session_meta":
        branch = (payload.get("git") or {}).get("branch") or ""
        is_exact = any(key in payload for key in _INHERITING)
        yield {"kind": "setting", "at": 0, "id": payload["id"], "text": branch, "exact": is_exact}
    elif kind == "turn_context" or payload.get("type") == "task_started":
        turn, model = payload.get("turn_id", ""), payload.get("model", "")
        yield {"kind": "setting", "at": 0, "id": turn, "model": model}
    elif kind == "token_usage_record":
        yield {
            "kind": "usage",
            "at": parse_time(row["timestamp"]) or 0,
            "id": payload.get("response_id") or f"{payload['thread_id']} {row['timestamp']}",
            "model": payload.get("model", ""),
            "tokens": transcript.tokens_of(payload["usage"]),
        }
    else:
        yield from transcript.records_of(row)
