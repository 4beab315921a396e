"""Hooks under macOS's Seatbelt, which may write in ~/.cache and not on the board."""

import json

import pytest

from tests.support.drive import Session, journal, titles

SEATBELT = {"SANDBOX": "sandbox-exec"}
TITLE = "Fix the date parser"


def fire(home, name, *flags, **fields):
    payload = {"hook_event_name": name, "session_id": "one", "cwd": str(home.project), **fields}
    arguments = ("--agent-status", "--agent", "gemini", *flags)
    assert home.call(*arguments, stdin=payload, env=SEATBELT).stderr == ""


def plan(home, **statuses):
    todos = [{"description": text, "status": status} for text, status in statuses.items()]
    fire(home, "AfterTool", "--todos", tool_name="write_todos", tool_input={"todos": todos})


def left(home):
    return list(home.path.glob(".cache/agent-board/*/*"))


def test_readers_see_it_at_once_and_the_next_writer_moves_it_to_the_board(home):
    fire(home, "BeforeAgent", prompt=TITLE)
    plan(home, Reproduce="completed", Repair="in_progress")
    before = home.files()
    assert titles(home.board()["working"]) == [TITLE]
    assert (home.files(), home.progress.parent.exists()) == (before, False)
    assert [path.stat().st_mode & 0o777 for path in left(home)] == [0o600]

    other = Session(home).prompt()
    assert (TITLE in home.progress.read_text(), left(home)) == (True, [])
    plan(home, Reproduce="completed", Repair="completed")
    other.stop()
    assert journal(home) == [f"project · {TITLE} · {step}" for step in ("Reproduce", "Repair")]


def test_a_session_that_ends_without_a_prompt_leaves_nothing(home):
    fire(home, "SessionStart")
    fire(home, "SessionEnd")
    home.call("--tidy")
    assert left(home) + list(home.progress.parent.glob("*/gemini.*")) == []


def test_a_sandbox_cannot_speak_for_another_agent(home):
    session = Session(home).prompt("Theirs")
    fire(home, "SessionStart")
    forged = json.loads(session.sidecar.read_text().replace("Theirs", "Forged"))
    left(home)[0].with_name(session.sidecar.name).write_text(json.dumps(forged))
    home.call("--tidy")
    assert titles(home.board()["working"]) == ["Theirs"]


@pytest.mark.parametrize("content", ["{", "[]"])
def test_a_damaged_one_is_named_and_stops_nothing(home, content):
    fire(home, "BeforeAgent", prompt=TITLE)
    left(home)[0].write_text(content)
    Session(home).prompt("Theirs")
    assert titles(home.board()["working"]) == ["Theirs"]
    assert "gemini.one" in home.call("--json").stdout
