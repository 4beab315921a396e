"""Claude Code and Codex inside other programs, and beside other people's hooks."""

import json

import pytest

from agent_board.board.store.sidecars import read_sessions
from tests.support.harness.reading import expect_only
from tests.support.harness.steps import Fail, Hold, Say, Shell
from tests.support.sandbox import wait_until

PROMPT = "Build the shop"
ASKING = Say("Which database should I use?")


def denied(home):
    return [action for each in read_sessions(home.paths)[0] for action in each["denied"]]


def test_a_permission_that_an_sdk_app_is_asked_is_a_card_until_the_app_answers(claude, home):
    claude.connect()
    command = "touch begun; until [ -e finish ]; do sleep 0.1; done"
    claude.model.play(Shell(command), Say("Done."))
    app = claude.hosted(PROMPT)
    asked = app.heard(type="control_request")
    expect_only(home, "needs", text=f"Allow Bash? {command}")

    allow = {"behavior": "allow", "updatedInput": asked["request"]["input"]}
    response = {"subtype": "success", "request_id": asked["request_id"], "response": allow}
    app.send({"type": "control_response", "response": response})
    expect_only(home, "working", title=PROMPT)
    (home.project / "finish").touch()
    expect_only(home, "waiting", title=PROMPT)
    assert denied(home) == []


def test_a_plain_headless_run_is_denied_its_permission(claude, home):
    claude.connect()
    claude.model.play(Shell("touch made"), Say("I left it alone."))
    claude.run(PROMPT)
    assert denied(home) == ["touch made"]


def test_a_background_sessions_dialog_is_answered_from_the_board(claude, home, person):
    claude.connect()
    claude.model.play(Shell("touch made"), Say("Done."))
    claude.background(PROMPT)
    person.allow(person.card("touch made"))
    expect_only(home, "waiting", agent="claude")
    assert (home.project / "made").exists()


def test_an_editors_codex_takes_its_card_with_it_when_killed(codex, home):
    codex.connect()
    codex.model.play(Shell("touch made", escalate=True))
    editor = codex.hosted(PROMPT)
    expect_only(home, "needs", text="Allow Bash? touch made")
    codex.kill(editor)
    expect_only(home, "stopped", title=PROMPT)


def test_a_codex_subagent_that_fails_is_not_working(codex, home):
    codex.connect()
    failing = Hold(Fail())
    codex.model.play(codex.subagent_call("Scout ahead"), Say("A scout is out."), when=PROMPT)
    codex.model.play(failing, when="Scout ahead")
    codex.hosted(PROMPT)
    failing.wait()
    wait_until(lambda: read_sessions(home.paths)[0][0]["turn"] == "ended")
    expect_only(home, "working", title=PROMPT)
    failing.release()
    expect_only(home, "waiting", title=PROMPT)


def add_stop_hook(agent, command):
    agent.folder.mkdir(exist_ok=True)
    path = agent.folder / ("hooks.json" if agent.name == "codex" else "settings.json")
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}
    path.write_text(json.dumps({"hooks": hooks}))


def test_a_broken_stop_hook_leaves_the_question_standing(claude, home):
    add_stop_hook(claude, "echo broken >&2; exit 1")
    claude.connect()
    claude.model.play(ASKING)
    claude.tui().send(PROMPT)
    transcripts = claude.folder / "projects"
    wait_until(lambda: any("turn_duration" in p.read_text() for p in transcripts.glob("*/*.jsonl")))
    expect_only(home, "needs", text=ASKING.text)


BLOCK = {"decision": "block", "reason": "Decide yourself"}
CONTEXT = {"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "Decide yourself"}}


@pytest.mark.parametrize(
    ("agent", "output"),
    [("claude", BLOCK), ("claude", CONTEXT), ("codex", BLOCK)],
    ids=["claude-block", "claude-context", "codex-block"],
    indirect=["agent"],
)
def test_an_agent_that_another_stop_hook_sends_on_is_working(agent, home, output):
    add_stop_hook(agent, f"[ -e once ] || {{ touch once; echo '{json.dumps(output)}'; }}")
    agent.connect()
    going_on = Hold(Say("I chose SQLite."))
    agent.model.play(ASKING, going_on)
    run = agent.start(PROMPT, *["--dangerously-bypass-hook-trust"] * (agent.name == "codex"))
    going_on.wait()
    expect_only(home, "working", title=PROMPT)
    going_on.release()
    assert run.wait() == 0
    expect_only(home, "doneRecently", title=PROMPT)
