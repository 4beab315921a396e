"""A closing question is kept when its session is lost, and dropped when the person leaves it."""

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
