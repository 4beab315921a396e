"""Claude Code's waiting hooks."""

import signal
from pathlib import Path

import pytest

from agent_board.board.replies.deliveries import Reply
from tests.support.board.person import live_cards, live_replies
from tests.support.harness.questions import question
from tests.support.harness.steps import Call, Hold, Say, Shell
from tests.support.sandbox import wait_until

ASKING = Say("Which database should I use?")


@pytest.fixture
def agent(claude):
    return claude


@pytest.fixture
def waiters(processes):
    return lambda: processes.running("hooks.entry")


def test_a_dialog_of_several_questions_goes_out_once_each_has_its_answer(begin, claude, person):
    questions = [
        question("Which port?", "8080", "9090"),
        question("Which checks?", "Lint", "Types", "Fuzz", several=True),
        question("Which name?", "Shop", "Store"),
    ]
    terminal = begin(Call("AskUserQuestion", {"questions": questions}))
    port, checks, name = map(person.card, ("Which port?", "Which checks?", "Which name?"))
    assert "one option" in person.refused(port, "1", "2")
    assert "Kept" in person.answer(checks, "1", "fuzz")
    assert "Kept" in person.answer(port, "9090")
    terminal.wait_for("Which port?")
    assert len(claude.model.requests) == 1
    person.answer(name, "--text", "Bazaar")
    for answer in ('port?"="9090"', 'checks?"="Lint, Fuzz"', 'name?"="Bazaar"'):
        claude.model.wait_for(answer)


def test_a_plan_is_sent_back_and_then_approved(claude, person):
    claude.connect()
    after = Hold(Say("Done."))
    claude.model.play(Call("ExitPlanMode"), Call("ExitPlanMode"), after)
    terminal = claude.tui("--permission-mode", "plan")
    terminal.send("Plan the shop")
    first = person.card("Approve the plan?")
    person.answer(first, "send back", "--text", "Prefer a database")
    claude.model.wait_for("Prefer a database")
    person.wait_until_gone(first)
    person.allow(person.card("Approve the plan?"))
    after.wait()
    assert claude.model.received("User has approved")
    terminal.wait_until_gone("plan mode on")


def test_an_answer_that_claude_dropped_is_not_called_delivered(
    begin, claude, home, person, waiters
):
    terminal = begin(Shell("touch first"), Say("Finished."))
    person.card("touch first")
    (held,) = live_cards(home)
    # With its launcher stopped, the hook's decision cannot count before the terminal's.
    launcher = waiters()[0].parent()
    launcher.send_signal(signal.SIGSTOP)
    replies = live_replies(home)
    assert replies.send(held, Reply((0,)), replies.whole_request(held)["token"]).state == "sent"
    claude.deny(terminal)
    wait_until(lambda: replies.receipt(held.id) == "not-delivered")
    assert not (home.project / "first").exists()


def test_a_subagents_dialog_is_not_held_back(claude, person, waiters):
    claude.connect()
    claude.model.play(claude.subagent_call("Look around"), Say("Started."))
    claude.model.play(Shell("touch found"), when="Look around")
    terminal = claude.tui()
    terminal.send("Build the shop")
    terminal.wait_for(claude.permission_dialog)
    card = person.card("touch found", answerable=False)
    assert "terminal" in person.refused(card, "deny")
    assert all("--await-reply" in waiter.cmdline() for waiter in waiters())


def test_a_waiter_ends_at_a_newer_prompt_a_new_session_and_the_agents_death(
    begin, claude, person, waiters
):
    def the_only_waiter(*earlier):
        return wait_until(lambda: len(now := waiters()) == 1 and now[0] not in earlier and now[0])

    busy = Hold(Say("Which port should I use?"))
    terminal = begin(ASKING, busy, ASKING)
    person.card("Which database")
    first = the_only_waiter()
    terminal.send("Use SQLite")
    busy.wait()
    second = the_only_waiter(first)

    busy.release()
    person.card("Which port")
    third = the_only_waiter(second)
    terminal.send("/clear")
    the_only_waiter(third)

    terminal.send("Begin again")
    card = person.card("Which database")
    claude.kill(terminal)
    wait_until(lambda: not waiters())
    assert "Resume it" in person.refused(card, "--text", "SQLite")


def test_with_replies_off_no_hook_waits(claude, home, person, waiters):
    claude.connect()
    Path(home.paths.config).mkdir(parents=True, exist_ok=True)
    Path(home.paths.settings).write_text("replies = false\n")
    claude.model.play(Shell("touch first"), ASKING)
    terminal = claude.tui()
    terminal.send("Build the shop")
    card = person.card("touch first", answerable=False)
    wait_until(lambda: not waiters())
    assert "Replies are off" in person.refused(card, "deny")
    claude.approve(terminal)
    person.card("Which database", answerable=False)
    wait_until(lambda: not waiters())
