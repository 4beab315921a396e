"""The agents' terminal interfaces under tmux, read through `--json`."""

import os
import re

import pytest

from tests.support.harness.reading import expect_board, expect_only
from tests.support.harness.steps import Fail, Hold, Say, Shell
from tests.support.harness.wire import GENERATED_TITLE
from tests.support.sandbox import wait_until

PROMPT = "Fix the date parser"
COMMAND = "touch ~/outside"


def begin(agent, *steps):
    agent.model.play(*steps)
    terminal = agent.tui()
    terminal.send(PROMPT)
    return terminal


def begin_permission(agent, *steps, command=COMMAND):
    terminal = begin(agent, Shell(command, escalate=True), *steps)
    terminal.wait_for(agent.permission_dialog)
    card = expect_only(agent.home, "needs", kind="question", agent=agent.name)
    assert "touch ~/outside" in card["text"]
    assert card["options"] == ["Allow", "Deny"]
    return terminal


def test_a_turn_is_working_then_waiting_and_done_after_a_deliberate_exit(agent, home):
    agent.connect()
    thinking = Hold(then=Say("The parser is fixed."))
    terminal = begin(agent, Shell("ls"), thinking)
    thinking.wait()
    expect_only(home, "working", agent=agent.name, project="project")
    thinking.release()
    expect_only(home, "waiting", agent=agent.name)
    terminal.send("/exit")
    expect_only(home, "doneRecently", agent=agent.name, title=GENERATED_TITLE)


def test_a_renamed_session_shows_its_new_name(attended, home):
    terminal = begin(attended, Say("The parser is fixed."))
    expect_only(home, "waiting")
    terminal.send("/rename Parser repair")
    wait_until(lambda: re.search("(?<!/rename )Parser repair", terminal.screen()))
    terminal.send("Now run the tests")
    expect_only(home, "waiting", title="Parser repair")


def test_an_approved_permission_loses_its_card(attended, home):
    after = Hold(then=Say("The file is made."))
    terminal = begin_permission(attended, after)
    attended.approve(terminal)
    after.wait()
    assert (home.path / "outside").exists()
    expect_only(home, "working")
    after.release()
    expect_only(home, "waiting")


def test_claude_is_working_while_an_approved_command_runs(claude, home):
    claude.connect()
    os.mkfifo(home.project / "never-written")
    terminal = begin_permission(claude, command=f"{COMMAND} && cat never-written")
    claude.approve(terminal)
    wait_until((home.path / "outside").exists)
    expect_only(home, "working")


def test_codex_is_working_after_an_approved_command_that_it_leaves_running(codex, home):
    codex.connect()
    server = codex.shell_call(Shell(f"{COMMAND} && tail -f /dev/null", escalate=True))
    server.arguments["yield_time_ms"] = 250
    carrying_on = Hold(then=Say("The server is up."))
    terminal = begin(codex, server, Shell("ls"), carrying_on)
    codex.approve(terminal)
    carrying_on.wait()
    expect_only(home, "working")


@pytest.mark.parametrize("way", ["deny", "escape"])
def test_a_refused_permission_leaves_the_session_waiting(attended, home, way):
    terminal = begin_permission(attended)
    getattr(attended, way)(terminal)
    expect_only(home, "waiting", agent=attended.name)
    assert not (home.path / "outside").exists()


def test_esc_during_a_turn_leaves_the_session_waiting(attended, home):
    thinking = Hold(then=Say("Too late."))
    terminal = begin(attended, thinking)
    thinking.wait()
    expect_only(home, "working")
    terminal.keys("Escape")
    expect_only(home, "waiting", agent=attended.name)


@pytest.mark.parametrize(
    ("ending", "kind", "field", "words"),
    [
        (Say("Should dates be ISO 8601 or RFC 2822?"), "question", "text", "ISO 8601"),
        (Fail(message="The model has been retired"), "stuck", "note", "has been retired"),
    ],
    ids=["question", "api-error"],
)
def test_a_turn_that_ends_blocked_has_a_card_until_the_next_prompt(
    attended, home, ending, kind, field, words
):
    terminal = begin(attended, ending)
    assert words in expect_only(home, "needs", kind=kind, agent=attended.name)[field]
    terminal.wait_for(words)
    thinking = Hold(then=Say("The parser is fixed."))
    attended.model.play(thinking)
    terminal.send("Go on with the first")
    thinking.wait()
    expect_only(home, "working")


def test_compacting_starts_no_turn_and_no_row(agent, home):
    agent.connect()
    terminal = begin(agent, Say("The parser is fixed."), Say("Should I summarise it like this?"))
    expect_only(home, "waiting")
    terminal.send("/compact")
    terminal.wait_for("ompacted")
    expect_only(home, "waiting")


def test_a_usage_limit_in_codex_is_a_stuck_card(codex, home):
    codex.connect()
    begin(codex, Fail(429, kind="usage_limit_reached", details={"plan_type": "plus"}))
    assert "usage limit" in expect_only(home, "needs", kind="stuck")["note"]


def test_killing_a_tui_at_a_permission_dialog_stops_it_and_leaves_no_hook(agent, home, processes):
    agent.connect()
    terminal = begin_permission(agent)
    agent.kill(terminal)
    expect_only(home, "stopped", agent=agent.name)
    wait_until(lambda: not processes.running("agent_board."))


def test_two_sessions_on_one_codex_daemon_are_told_apart(codex, home):
    codex.daemon = True
    codex.connect()
    begin_permission(codex)
    thinking = Hold(then=Say("Done."))
    begin(codex, thinking)
    thinking.wait()
    expect_board(home, needs=[{"kind": "question"}], working=[{"agent": "codex"}])


def test_a_request_that_codex_reviews_itself_is_no_card(codex, home):
    codex.connect()
    review = Hold(then=Say('{"outcome": "allow"}'))
    codex.model.play(Shell(COMMAND, escalate=True), review, Say("The file is made."))
    codex.tui("-c", 'approvals_reviewer="auto_review"').send(PROMPT)
    review.wait()
    expect_only(home, "working")
    review.release()
    expect_only(home, "waiting")
    assert (home.path / "outside").exists()
