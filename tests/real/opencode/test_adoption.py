"""Sessions that were open before setup, in both major versions."""

import json

import pytest

from tests.support.harness.agents.opencode import OpenCode1
from tests.support.harness.reading import expect_board, expect_only
from tests.support.harness.steps import Hold, Say, Shell
from tests.support.harness.wire import GENERATED_TITLE
from tests.support.sandbox import wait_until
from tests.support.setup import problem_codes

QUESTION = "Which colour should the sign be?"


def doctor(home):
    return problem_codes(json.loads(home.run("doctor", "--json", check=False).stdout))


def test_a_blocked_session_is_adopted_and_stays_true(opencode, home):
    thinking = Hold(opencode.question_call("Which database?", ["SQLite", "Postgres"]))
    opencode.model.play(Shell("touch first"), thinking, Say(QUESTION))
    terminal = opencode.tui()
    terminal.send("Build the shop")
    terminal.wait_for(opencode.permission_dialog)
    terminal.wait_for(GENERATED_TITLE)
    assert "now on the board: 1" in opencode.connect().stdout
    card = expect_only(home, "needs", task=GENERATED_TITLE)
    assert "touch first" in card["text"]
    assert card["note"].startswith("Unconfirmed")
    assert doctor(home) == []

    opencode.approve(terminal)
    thinking.wait()
    expect_only(home, "working", title=GENERATED_TITLE)
    thinking.release()
    expect_only(home, "needs", text="Which database?", options=["SQLite", "Postgres"])
    terminal.press_until_gone("Enter", "Type your own answer")
    expect_only(home, "needs", text=QUESTION)

    opencode.model.play(Shell("touch second"))
    terminal.wait_for(QUESTION)
    terminal.send("Red")
    opencode.deny(terminal)
    expect_only(home, "waiting")
    opencode.shut_down(terminal)
    expect_only(home, "stopped")


def test_an_idle_session_is_adopted_but_not_a_finished_run_or_a_disabled_one(opencode, home):
    barn, shed = home.path / "barn", home.path / "shed"
    barn.mkdir()
    shed.mkdir()
    opencode.model.play(Say("Listed."), Say(QUESTION), Say("Swept."))
    opencode.run("List the files")
    terminal = opencode.tui(barn)
    terminal.send("Paint the barn")
    terminal.wait_for(QUESTION)
    off = opencode.tui(shed, *opencode.alone, env={"AGENT_BOARD_DISABLE": "1"})
    off.send("Sweep the shed")
    off.wait_for("Swept.")
    opencode.wait_until_shown(barn)
    assert "now on the board: 1" in opencode.connect().stdout
    expect_only(home, "needs", project="barn", text=QUESTION)
    assert doctor(home) == []


@pytest.mark.parametrize("opencode", [OpenCode1], ids=["v1"], indirect=True)
def test_a_process_that_logs_nothing_of_its_sessions_is_named(opencode, home):
    opencode.model.play(Say(QUESTION))
    terminal = opencode.tui("--log-level", "ERROR")
    terminal.send("Build the shop")
    terminal.wait_for(QUESTION)
    printed = " ".join(opencode.connect().stdout.split())
    assert f"OpenCode is running in {home.project} (pid {terminal.pid})" in printed
    assert doctor(home) == ["missing_process"]
    expect_board(home)
    opencode.kill(terminal)
    wait_until(lambda: doctor(home) == [])
