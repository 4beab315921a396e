"""OpenCode's database when it is missing, damaged or not needed. Real runs cover the rest."""

import json
import sqlite3
from contextlib import closing

import pytest

from agent_board.hooks.agents.opencode import transcript
from agent_board.hooks.agents.shared.transcripts import records_back, records_from
from agent_board.hooks.recording.recorder import record
from tests.support.installed import outline

TIME = {"created": 1_800_000_000_000}


def database(path, *rows):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TABLE session_v2 (id)")
        db.execute("CREATE TABLE session_message (id, session_id, type, time_created, data)")
        for number, (kind, data) in enumerate(rows):
            values = (
                f"m{number}",
                kind,
                number,
                data if isinstance(data, str) else json.dumps(data),
            )
            db.execute("INSERT INTO session_message VALUES (?, 'one', ?, ?, ?)", values)
    return f"{path}#one"


@pytest.mark.parametrize("content", [None, b"", b"not a database" * 100])
def test_a_missing_or_damaged_database_yields_nothing_and_is_left_alone(tmp_path, content):
    path = tmp_path / "opencode.db"
    if content is not None:
        path.write_bytes(content)
    assert list(records_back(transcript, f"{path}#one")) == []
    assert list(records_from(transcript, f"{path}#one")) == []
    assert (path.read_bytes() if path.exists() else None) == content


def test_odd_rows_and_a_message_that_was_never_completed_hold_nothing_up(tmp_path):
    text = {"content": [{"type": "text", "text": "Half"}], "time": TIME}
    address = database(
        tmp_path / "opencode.db",
        *[("user", "{"), ("assistant", "[]"), ("new kind", {"time": TIME}), ("assistant", text)],
        *[("user", {"text": "When?", "time": {"created": at}}) for at in (10**30, 10**400)],
        ("user", {"text": "Go on", "time": TIME}),
        ("assistant", text),
    )
    assert [each["text"] for each, _ in records_from(transcript, address)] == ["Half", "Go on"]


def test_json_leaves_the_database_alone_while_the_plugin_reports(home, monkeypatch):
    address = database(home.path / "opencode.db")
    event = {"kind": "prompt", "session": "one", "text": "Build the shop", "transcript": address}
    record(home.paths, "opencode", event)
    opened = []
    monkeypatch.setattr(sqlite3, "connect", lambda *args, **_: opened.append(args))
    assert outline(json.loads(home.call("--json").stdout)) == "W"
    assert opened == []
