"""One session of each agent, kept where that agent keeps it, with rows that a test may damage."""

import json
import sqlite3
from contextlib import closing

from agent_board.hooks.recording.recorder import record
from tests.support.transcripts import TRANSCRIPTS, dated, lines_of, rows_of

KEPT = {
    "claude": ".claude/projects/p/one.jsonl",
    "codex": ".codex/sessions/2027/01/02/rollout-one.jsonl",
    "copilot": ".copilot/session-state/one/events.jsonl",
    "gemini": ".gemini/tmp/project/chats/session-one.jsonl",
    "opencode": ".local/share/opencode/opencode.db",
}
_TOKENS = {"input": 9, "output": 5, "reasoning": 0, "cache": {"read": 1, "write": 2}}


def begin_session(home, agent):
    address = f"{home.path / KEPT[agent]}{'#one' * (agent == 'opencode')}"
    origin = {"session": "one", "cwd": str(home.project), "transcript": address}
    record(home.paths, agent, {"kind": "prompt", "text": "Build the shop", **origin})


def sample_rows(agent, random, at):
    if agent == "opencode":
        return _opencode_turn(int(at * 1000))
    paths = sorted((TRANSCRIPTS / agent).glob("*.jsonl"))
    return dated(rows_of(agent, random.choice(paths).stem), at)


def keep(home, agent, rows):
    """They follow a whole first row, which says whose they are."""
    path, folder = home.path / KEPT[agent], str(home.project)
    path.parent.mkdir(parents=True, exist_ok=True)
    if agent == "opencode":
        return _keep_in_database(path, folder, rows)
    first = {"sessionId": "one", "cwd": folder, "data": {"context": {"cwd": folder}}}
    first |= {"type": "session_meta", "payload": {"id": "one", "cwd": folder}}
    return path.write_bytes(lines_of([first, *rows]))


def _opencode_turn(at):
    times = {"created": at, "completed": at + 1}
    state = {"status": "completed", "input": {"path": "a.py", "content": "x\n"}}
    call = {"type": "tool", "id": "c", "name": "write", "time": times, "state": state}
    reply = {"role": "assistant", "time": times, "tokens": _TOKENS, "model": {"id": "gpt-5"}}
    return [
        {"role": "user", "time": {"created": at}, "text": "Build the shop"},
        {**reply, "content": [call], "cost": 0.5},
        {**reply, "content": [], "error": {"type": "api", "message": "Overloaded"}},
        {**reply, "content": [{"type": "text", "text": "Built."}], "finish": "stop"},
    ]


def _keep_in_database(path, folder, rows):
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        columns = "id, directory, title, time_updated, parent_id, time_suspended, time_archived"
        db.execute(f"CREATE TABLE session_v2 ({columns})")
        db.execute("INSERT INTO session_v2 VALUES ('one', ?, '', 1, NULL, NULL, NULL)", [folder])
        db.execute("CREATE TABLE session_message (id, session_id, type, time_created, data)")
        values = [(f"m{n}", n, json.dumps(row)) for n, row in enumerate(rows)]
        db.executemany("INSERT INTO session_message VALUES (?, 'one', NULL, ?, ?)", values)
