"""The real Gemini CLI where its hooks cannot tell the board: before setup, and in a sandbox."""

import json

import pytest

from tests.support.harness.reading import expect_board, expect_only
from tests.support.harness.steps import Hold, Say, Shell
from tests.support.sandbox import wait_until

PROMPT = "Fix the date parser"
QUESTION = "Which date format should I keep?"


def problems(home):
    (agent,) = (
        each
        for each in json.loads(home.run("doctor", "--json", check=False).stdout)["agents"]
        if each["agent"] == "gemini"
    )
    return agent["problems"]


def test_setup_adopts_a_blocked_gemini_which_stays_true_without_hooks(gemini, home):
    terminal = gemini.tui()
    question = gemini.question_call("Which database?", ["SQLite", "Postgres"])
    slow = "touch began; until [ -e go ]; do sleep 0.1; done"
    gemini.model.play(Shell(slow), question, Say(QUESTION))
    terminal.send(PROMPT)
    terminal.wait_for(gemini.permission_dialog)
    assert "now on the board: 1" in gemini.connect().stdout
    expect_only(home, "needs", task=PROMPT, text=f"Allow Shell? {slow}")
    assert problems(home) == []

    gemini.approve(terminal)
    wait_until((home.project / "began").exists)
    expect_only(home, "working", title=PROMPT)
    (home.project / "go").touch()
    expect_only(home, "needs", text="Which database?", options=["SQLite", "Postgres"])
    terminal.wait_for("Postgres")
    terminal.press_until_gone("Enter", "Postgres")
    expect_only(home, "needs", text=QUESTION)

    thinking = Hold(then=Say("Both are kept."))
    gemini.model.play(thinking)
    terminal.wait_for(QUESTION)
    terminal.send("Keep both")
    thinking.wait()
    expect_only(home, "working", title=PROMPT)
    thinking.release()
    expect_only(home, "waiting", title=PROMPT)

    terminal.send("/clear")
    terminal.wait_until_gone("Both are kept.")
    expect_only(home, "doneRecently", title=PROMPT)
    gemini.model.play(Say(QUESTION))
    terminal.send("Fix the lexer")
    terminal.wait_for(QUESTION)
    gemini.connect()
    expect_board(home, needs=[{"task": "Fix the lexer"}], doneRecently=[{"title": PROMPT}])
    terminal.quit()
    expect_board(home, doneRecently=[{}, {}])


def test_a_process_whose_session_cannot_be_told_is_named_unless_it_is_disabled(gemini, home):
    editor = gemini.editor()
    gemini.editor(env={"AGENT_BOARD_DISABLE": "1"})
    (child,) = editor.process.children()
    named = f"Gemini CLI is running in {home.project} (pid {child.pid})"
    assert named in " ".join(gemini.connect().stdout.split())
    (problem,) = problems(home)
    assert (problem["code"], problem["text"].startswith(named)) == ("missing_process", True)
    expect_board(home)


@pytest.mark.skipif("sys.platform != 'linux'", reason="a mount stands in for the sandbox")
def test_a_sandboxed_session_is_on_the_board_which_it_cannot_write(gemini, home):
    gemini.connect()
    data = home.progress.parent
    before = sorted(data.rglob("*"))
    terminal = gemini.sandboxed_tui(read_only=data)
    gemini.model.play(Shell("touch made"), Say(QUESTION))
    terminal.send(PROMPT)
    expect_only(home, "needs", task=PROMPT, text="Allow Shell? touch made")
    gemini.approve(terminal)
    expect_only(home, "needs", text=QUESTION)
    assert sorted(data.rglob("*")) == before

    home.run("--tidy")
    assert PROMPT in home.progress.read_text()
    terminal.wait_for(QUESTION)
    terminal.quit()
    expect_only(home, "doneRecently", title=PROMPT)
