"""Answering the real OpenCode from the board, in both major versions."""

import pytest

from agent_board.board.replies.deliveries import Reply
from agent_board.board.store.sidecars import read_sessions
from tests.support.board.person import live_cards, live_replies
from tests.support.harness.agents.opencode import OpenCode2
from tests.support.harness.reading import expect_only
from tests.support.harness.steps import Fail, Hold, Say, Shell
from tests.support.sandbox import wait_until


def test_a_permission_is_allowed_denied_with_a_reason_or_denied_outright(
    begin, opencode, home, person, processes
):
    terminal = begin(Shell("touch first"), Shell("touch second"), Shell("touch third"))
    card = person.card("touch first")
    terminal.wait_for(opencode.permission_dialog)
    shown, _ = person.read_whole(card)
    assert f"In {home.project}\n{opencode.shell_tool}\n  $ touch first\n" in shown
    person.allow(card)
    person.answer(person.card("touch second"), "deny", "--text", "Use the staging folder")
    opencode.model.wait_for("Use the staging folder")
    person.answer(person.card("touch third"), "deny")

    expect_only(home, "waiting")
    terminal.wait_until_gone(opencode.permission_dialog)
    assert [path.name for path in home.project.iterdir()] == ["first"]
    assert read_sessions(home.paths)[0][0]["denied"] == ["touch second", "touch third"]
    wait_until(lambda: len(processes.running("hooks.entry")) == 1)  # It waits for an instruction.


def test_the_terminal_can_answer_first_and_a_subagent_is_answered_too(
    begin, opencode, home, person
):
    opencode.model.play(Shell("touch second"), Say("Scouted."), when="Scout the cellar")
    delegating = Hold(opencode.subagent_call("Scout the cellar"))
    terminal = begin(Shell("touch first"), delegating)
    card = person.card("touch first")
    (held,) = live_cards(home)
    opencode.approve(terminal)
    person.wait_until_gone(card)
    assert live_replies(home).send(held, Reply((1,), "Too late")).state == "stale"

    delegating.release()
    person.allow(person.card("touch second"))
    expect_only(home, "waiting")
    assert (home.project / "second").exists()
    assert not opencode.model.received("Too late")


def test_questions_take_several_options_and_own_words(begin, opencode, home, person):
    begin(
        opencode.questions_call(
            {"question": "Which database?", "options": ["SQLite", "Postgres"]},
            {"question": "Which extras?", "options": ["Cart", "Blog", "Map"], "multiple": True},
        )
    )
    person.answer(person.card("Which database?"), "--text", "DuckDB, “if” it's $HOME")
    person.answer(person.card("Which extras?"), "Cart", "Map")
    opencode.model.wait_for('"Which database?"="DuckDB, “if” it\'s $HOME"')
    assert opencode.model.received('"Which extras?"="Cart, Map"')
    expect_only(home, "waiting")


def test_a_message_after_the_turn_keeps_plan_mode(opencode, home, person, processes):
    opencode.connect()
    opencode.model.play(Say("Which database should I use?"), Fail(message="No such model"))
    terminal = opencode.tui()
    terminal.keys(opencode.next_mode_key)
    terminal.wait_for("Plan")
    terminal.send("Design the shop")
    card = person.card("Which database should I use?")
    (held,) = live_cards(home)
    person.answer(card, "--text", "Postgres, please")
    opencode.model.wait_for("Postgres, please")
    wait_until(lambda: live_replies(home).receipt(held.id) == "delivered")

    card = person.card("No such model")
    opencode.model.play(Say("All designed."))
    person.answer(card, "--text", "Try once more")
    terminal.wait_for("All designed.")
    expect_only(home, "waiting")
    assert "Build ·" not in terminal.screen()
    assert terminal.screen().count("Plan ·") > 2
    wait_until(lambda: len(processes.running("hooks.entry")) == 1)  # It waits for an instruction.


@pytest.mark.parametrize("opencode", [OpenCode2], ids=["v2"], indirect=True)
def test_a_private_server_takes_permissions_but_leaves_questions_to_its_terminal(
    begin, opencode, home, person
):
    question = opencode.question_call("Which database?", ["SQLite", "Postgres"])
    terminal = begin(Shell("touch first"), question, arguments=["--standalone"])
    person.allow(person.card("touch first"))
    terminal.wait_for("Type your own answer")
    assert "Answer in its terminal" in person.refused(
        person.card("Which database?", answerable=False), "SQLite"
    )
    opencode.kill(terminal)
    expect_only(home, "stopped")
