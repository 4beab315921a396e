"""A closing question is kept when its session is lost, and dropped when the person leaves it."""

import time

import pytest

from tests.support.harness.edits import overwriting
from tests.support.harness.reading import expect_only
from tests.support.harness.steps import Say
from tests.support.sandbox import wait_until


def begin_closing_question(agent):
    agent.connect()
    agent.model.play(Say("Should dates be ISO 8601 or RFC 2822?"))
    terminal = agent.tui()
    terminal.send("Fix the date parser")
    expect_only(agent.home, "needs", kind="question")
    return terminal


def test_a_deliberate_exit_removes_the_closing_question(agent, home):
    begin_closing_question(agent).send("/exit")
    wait_until(lambda: not home.board()["needs"])


def test_clearing_the_conversation_removes_the_closing_question(agent, home):
    terminal = begin_closing_question(agent)
    terminal.wait_for("ISO 8601")
    terminal.send("/clear")
    terminal.wait_until_gone("ISO 8601")
    terminal.send("Now fix the lexer")  # Codex tells no hook of /clear before the next prompt.
    agent.model.wait_for("Now fix the lexer")
    wait_until(lambda: not home.board()["needs"])


def test_a_closing_question_outlives_a_killed_tui(agent, home):
    agent.kill(begin_closing_question(agent))
    expect_only(home, "needs", kind="question")


def test_a_question_that_may_have_been_rewound_says_so(claude, home):
    terminal = begin_closing_question(claude)
    terminal.send("/rewind")
    terminal.wait_for("❯ (current)")
    opened = time.time()
    wait_until(lambda: time.time() > opened + 2)  # A quicker one passes for the turn's own end.
    terminal.press_until_gone("Up", "❯ (current)")
    terminal.press_until_gone("Enter", "(current)")
    terminal.press_until_gone("Enter", "Restore conversation")
    wait_until(lambda: "rewound" in (expect_only(home, "needs")["note"] or ""))


def test_without_hooks_an_exit_from_codex_is_said_to_be_unknown(codex, home):
    codex.model.play(Say("Should dates be ISO 8601 or RFC 2822?"))
    terminal = codex.tui()
    terminal.send("Fix the date parser")
    terminal.wait_for("RFC 2822")
    codex.connect()
    assert expect_only(home, "needs")["note"] is None
    terminal.quit()
    wait_until(lambda: "cannot tell" in (expect_only(home, "needs")["note"] or ""))


@pytest.mark.parametrize("daemon", [True, False])
def test_a_rewind_in_codex_takes_back_one_turn_and_leaves_the_session_open(codex, home, daemon):
    codex.daemon = daemon
    codex.connect()
    codex.model.play(*overwriting(codex, home.project / "dates.py", "ISO"), Say("It parses."))
    terminal = codex.tui()
    terminal.send("Fix the date parser")
    terminal.wait_for("Worked for")
    for attempt in ("Print dates too", "Print them in UTC")[daemon:]:
        codex.model.play(Say("Should dates be ISO 8601 or RFC 2822?"))
        terminal.send(attempt)
        expect_only(home, "needs", kind="question")
        wait_until(lambda: "Worked for" in terminal.screen().partition("RFC 2822")[2])
        terminal.keys("Escape")
        terminal.press_until_gone("Escape", "esc again")
        terminal.press_until_gone("Enter", "↵ rewind")
        expect_only(home, "waiting")
        shown = home.run("show", "project", "--turns", 5).stdout
        assert ("It parses." in shown, "RFC 2822" in shown) == (True, False)
        assert "+ISO" in home.run("diff", "project").stdout
        terminal.press_until_gone("C-u", f"› {attempt}")


def test_a_rewind_in_gemini_or_copilot_removes_the_closing_question(cli, home):
    terminal = begin_closing_question(cli)
    terminal.wait_for("RFC 2822")
    terminal.send("/rewind")
    if cli.name == "gemini":
        terminal.press_until_gone("Up", "● Stay at current position")
    dialogs = {
        "gemini": ("Stay at current position", "Confirm Rewind"),
        "copilot": ("Rewind to a previous point", "Conversation only"),
    }
    for dialog in dialogs[cli.name]:
        assert home.board()["needs"]
        terminal.press_until_gone("Enter", dialog)
    wait_until(lambda: not home.board()["needs"])
