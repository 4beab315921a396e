"""What the board knows from the agents' own records, where hooks are absent or say too little."""

import json
import os
import shutil
import signal
import time

import pytest

from agent_board.board.core.times import DAY
from agent_board.board.store.sidecars import read_sessions
from tests.support.board.person import Person
from tests.support.drive import board_after, journal
from tests.support.harness.reading import expect_board, expect_only
from tests.support.harness.steps import Fail, Hold, Say, Shell
from tests.support.installed import outline
from tests.support.sandbox import wait_until

PROMPT = "Fix the date parser"
ASKING = Say("Should dates be ISO 8601 or RFC 2822?")
TOUCH = Shell("touch ~/outside", escalate=True)


def begin(agent, *steps, prompt=PROMPT, env=None):
    agent.model.play(*steps)
    terminal = agent.tui(env=env)
    terminal.send(prompt)
    return terminal


def switch_hooks_off(home):
    """The agent keeps the hooks that it started with, so their program is what must change."""
    with open(home.paths.launcher, "w") as launcher:
        launcher.write("#!/bin/sh\ncat >/dev/null\n")


def waited_for(agent, step):
    """Codex would leave a command running after ten seconds, and go on."""
    call = agent.shell_call(step)
    call.arguments.update({"yield_time_ms": 30_000} if agent.name == "codex" else {})
    return call


def problems(home):
    report = json.loads(home.run("doctor", "--json", check=False).stdout)
    return [each["code"] for agent in report["agents"] for each in agent["problems"]]


@pytest.mark.parametrize("daemon", [False, True], ids=["own-process", "daemon"])
def test_setup_adopts_open_codex_sessions_and_they_stay_true(codex, home, daemon):
    codex.daemon = daemon
    adopts(codex, home)


def test_setup_adopts_open_claude_sessions_and_they_stay_true(claude, home):
    adopts(claude, home)


def adopts(agent, home):
    blocked = begin(agent, TOUCH)
    blocked.wait_for(agent.permission_dialog)
    asked = begin(agent, ASKING, prompt="Choose a date format")
    asked.wait_for("RFC 2822")
    begin(agent, Say("The docs are current."), prompt="Check the docs").wait_for("are current")
    assert "now on the board: 3" in agent.connect().stdout
    cards = [{"kind": "question"}] * 2
    board = expect_board(home, needs=cards, waiting=[{"agent": agent.name}])
    assert "ISO 8601" in board["needs"][0]["text"] + board["needs"][1]["text"]
    assert "touch ~/outside" in board["needs"][0]["text"] + board["needs"][1]["text"]

    agent.model.play(after := Hold(then=Say("The file is made.")))
    agent.approve(blocked)
    after.wait()
    expect_board(home, needs=cards[:1], working=[{}], waiting=[{}])
    after.release()
    expect_board(home, needs=cards[:1], waiting=[{}, {}])
    agent.model.play(Say("Dates are ISO 8601 now."))
    asked.send("The first")
    expect_board(home, waiting=[{}, {}, {}])


def test_a_disabled_run_stays_off_and_doctor_names_a_missing_session(agent, home, processes):
    begin(agent, ASKING, env={"AGENT_BOARD_DISABLE": "1"}).wait_for("RFC 2822")
    agent.connect()
    assert (outline(home.board()), "missing_session" in problems(home)) == ("-", False)
    begin(agent, ASKING).wait_for("RFC 2822")
    wait_until(lambda: [each["turn"] for each in read_sessions(home.paths)[0]] == ["ended"])
    waiters = int(agent.name == "claude")
    wait_until(lambda: len(processes.running("hooks.entry")) <= waiters)
    shutil.rmtree(home.paths.sessions)
    home.progress.unlink()
    assert problems(home).count("missing_session") == 1
    agent.connect()
    expect_only(home, "needs")


def test_the_records_alone_tell_how_each_turn_ended(attended, home):
    terminal = begin(attended, first := Hold(then=Say("The parser is fixed.")))
    first.wait()
    switch_hooks_off(home)
    first.release()
    expect_only(home, "waiting")
    assert "The parser is fixed." in home.call().stdout

    attended.model.play(ASKING)
    terminal.send("Now choose a format")
    assert "ISO 8601" in expect_only(home, "needs", kind="question")["text"]

    attended.model.play(thinking := Hold(then=Say("Too late.")))
    terminal.send("Take the first")
    thinking.wait()
    expect_only(home, "working")
    terminal.keys("Escape")
    expect_only(home, "waiting")
    assert "interrupted" in home.call().stdout

    attended.model.play(Fail(message="The model has been retired"))
    terminal.keys("C-u")  # Claude Code puts an interrupted prompt back.
    terminal.send("Try again")
    assert "has been retired" in expect_only(home, "needs", kind="stuck")["note"]


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_a_dialog_is_answered_three_days_later(request, home, name, monkeypatch):
    agent = request.getfixturevalue(name)
    monkeypatch.setenv("PATH", home.env["PATH"])
    agent.daemon = True
    agent.connect()
    begin(agent, TOUCH).wait_for(agent.permission_dialog)
    person = Person(home)
    card = person.card("touch ~/outside")
    clock = time.time
    monkeypatch.setattr(time, "time", lambda: clock() + 3 * DAY)
    home.call("--tidy")
    assert "Unconfirmed" not in str(expect_only(home, "needs", kind="question"))
    person.allow(card)
    wait_until((home.path / "outside").exists)


def test_a_long_turn_is_working_and_its_row_names_the_tool(attended, home):
    os.mkfifo(home.project / "log")
    begin(attended, waited_for(attended, Shell("cat log")))
    wait_until(lambda: "cat log" in home.call().stdout)
    assert outline(board_after(home, 43 * 60)) == "W"


def test_every_interface_agrees_once_the_terminal_has_approved(attended, home):
    os.mkfifo(home.project / "log")
    call = waited_for(attended, Shell("touch ~/outside && cat log", escalate=True))
    terminal = begin(attended, call, after := Hold(then=Say("Done.")))
    terminal.wait_for(attended.permission_dialog)
    expect_only(home, "needs")
    asking = home.run("--status").stdout
    attended.approve(terminal)
    wait_until((home.path / "outside").exists)
    expect_only(home, "working")
    assert home.run("--status").stdout != asking
    assert (Person(home).listed(), len(attended.model.requests)) == ({}, 1)
    after.release()


def test_a_folder_that_is_deleted_mid_turn_loses_no_ending(attended, home):
    begin(attended, thinking := Hold(then=ASKING))
    thinking.wait()
    expect_only(home, "working")
    shutil.rmtree(home.project)
    thinking.release()
    wait_until(lambda: json.loads(home.run("--json", cwd=home.path).stdout)["needs"])
    home.project.mkdir()
    assert "ISO 8601" in expect_only(home, "needs", project="project")["text"]


def test_a_prompt_that_another_hook_refuses_leaves_the_question_standing(agent, home):
    refuser = home.path / "refuse"
    refuser.write_text("#!/bin/sh\ngrep -q password || exit 0\necho No secrets >&2\nexit 2\n")
    refuser.chmod(0o755)
    hooks = {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": str(refuser)}]}]}
    agent.folder.mkdir(exist_ok=True)
    file = agent.folder / ("hooks.json" if agent.name == "codex" else "settings.json")
    file.write_text(json.dumps({"hooks": hooks}))
    agent.connect()
    agent.model.play(ASKING)
    terminal = agent.tui(*["--dangerously-bypass-hook-trust"] * (agent.name == "codex"))
    terminal.send(PROMPT)
    expect_only(home, "needs")
    terminal.send("The first, and the password is hunter2")
    terminal.wait_for("No secrets")
    assert "ISO 8601" in expect_only(home, "needs", kind="question")["text"]
    assert len(agent.model.requests) == 1


def test_a_local_command_does_not_hide_claudes_api_error(claude, home):
    claude.connect()
    terminal = begin(claude, Fail(message="The model has been retired"))
    expect_only(home, "needs", kind="stuck")
    terminal.send("/context")
    terminal.wait_for("Free space")
    assert "has been retired" in expect_only(home, "needs", kind="stuck")["note"]


def test_an_adopted_session_on_codexs_daemon_is_over_once_it_is_unloaded(codex, home):
    codex.daemon = True
    terminal = begin(codex, Say("The parser is fixed."))
    terminal.wait_for("is fixed")
    codex.connect()
    assert outline(board_after(home, DAY)) == "w"
    terminal.send("/exit")
    wait_until(lambda: outline(home.board()) == "D", seconds=150)


def test_a_queued_turn_that_is_cut_off_is_stopped_and_not_done(claude, home):
    claude.connect()
    first, queued = Hold(then=Say("The parser is fixed.")), Hold(then=Say("Migrated."))
    terminal = begin(claude, first, queued)
    first.wait()
    terminal.send("Then migrate the database")
    wait_until(lambda: "migrate the database" in read_sessions(home.paths)[0][0]["prompt"])
    first.release()
    queued.wait()
    wait_until(lambda: read_sessions(home.paths)[0][0]["turn"] == "ended")
    expect_only(home, "working")
    terminal.process.send_signal(signal.SIGHUP)
    expect_only(home, "stopped")
    assert journal(home) == []


def test_compacting_keeps_a_closing_question(agent, home):
    agent.connect()
    terminal = begin(agent, ASKING, Say("The person wants the parser fixed."))
    terminal.wait_for("RFC 2822")
    expect_only(home, "needs")
    terminal.send("/compact")
    terminal.wait_for("ompacted")
    assert "ISO 8601" in expect_only(home, "needs")["text"]


def test_an_adopted_plan_dialog_is_a_card(codex, home):
    codex.model.play(Say("<proposed_plan>\n# Parser\n1. Rewrite it\n</proposed_plan>"))
    terminal = codex.tui()
    terminal.send("/plan")
    terminal.wait_for("Plan mode")
    terminal.send("Plan the parser")
    terminal.wait_for("Implement this plan")
    codex.connect()
    assert "Rewrite it" in expect_only(home, "needs", text="Implement this plan?")["note"]


def test_an_adopted_session_that_is_cleared_loses_its_card_for_good(codex, home):
    terminal = begin(codex, ASKING, Say("The docs are current."))
    terminal.wait_for("RFC 2822")
    codex.connect()
    expect_only(home, "needs")
    terminal.send("/clear")
    terminal.wait_until_gone("RFC 2822")
    terminal.wait_for(codex.ready)
    terminal.send("Check the docs")
    expect_board(home, waiting=[{}], doneRecently=[{}])
    assert "missing_session" not in problems(home)
    codex.connect()
    assert outline(home.board()) == "wD"


def test_a_session_that_began_with_a_slash_command_is_adopted(claude, home):
    begin(claude, TOUCH, prompt="/init").wait_for(claude.permission_dialog)
    claude.connect()
    assert "touch ~/outside" in expect_only(home, "needs")["text"]
