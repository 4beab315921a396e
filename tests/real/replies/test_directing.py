"""`send`, `stop` and `resume` with each real agent. Only the first prompt is typed in it."""

import pytest

from agent_board.board.replies.deliveries import Reply
from agent_board.board.store.items import read_answer
from agent_board.board.store.sidecars import read_sessions
from agent_board.hooks.agents.shared import past
from tests.support.board import items
from tests.support.board.person import live_board, live_replies
from tests.support.harness.agents.claude import Claude
from tests.support.harness.agents.codex import Codex
from tests.support.harness.agents.opencode import OpenCode1, OpenCode2
from tests.support.harness.steps import Fail, Hold, Say, Shell
from tests.support.harness.terminal import Terminal
from tests.support.sandbox import PROGRAM, wait_until

DRIVERS = {"claude": Claude, "codex": Codex, "opencode1": OpenCode1, "opencode2": OpenCode2}


@pytest.fixture(params=DRIVERS)
def agent(request, drive):
    return drive(DRIVERS[request.param])


def test_a_session_is_sent_on_steered_queued_for_and_stopped(begin, agent, home, person, director):
    model = agent.model
    terminal = begin(Say("The basket is built."))
    terminal.wait_for("The basket is built.")
    director.wait_for_turn("ended")
    items.post(home, "gate", driven=True)

    # Busy: one steers, and three queue, of which one is taken back.
    working, steered = Hold(Shell("ls")), Hold(Say("The checkout is built."))
    queued = Hold(Say("Nothing was approved."))
    model.play(working, steered, queued, Fail(message="No such model"))
    director.send(stdin="--now the checkout\n$(touch ran) 用 SQLite")
    working.wait()
    assert model.received("--now the checkout\n$(touch ran) 用 SQLite")
    director.wait_for_turn("running")
    for text in ("approve shop-7", "Drop the tables", "Write the manual"):
        assert "Queued" in director.send(text)
    assert director.take_back("Drop the tables").stdout == "Drop the tables\n"
    assert "after its current step" in director.send("--steer", "approve shop-7")
    director.wait_until_taken("steer")
    working.release()
    steered.wait()
    director.wait_for_states("Delivered", "Queued", "Taken back", "Queued", "Delivered")
    assert model.received("approve shop-7")
    steered.release()
    queued.wait()
    assert not model.received("Write the manual")
    assert "Too late" in director.take_back("approve shop-7", check=False).stderr
    queued.release()
    model.wait_for("Write the manual")
    assert read_answer(home.paths, items.KEY) is None

    # Failed, then stopped with something queued, then sent on again.
    director.wait_for_turn("failed")
    runaway, recovered = Hold(Shell("ls")), Hold(Say("The index is built."))
    model.play(runaway, recovered)
    director.send("Rewrite everything")
    runaway.wait()
    director.wait_for_turn("running")
    director.send("Then deploy")
    said = director.stop()
    assert ("between tool calls" in said) == (agent.name == "claude")
    if agent.name == "claude":
        runaway.release()
    director.wait_for_turn("interrupted")
    assert "No turn is running" in director.stop(check=False)
    assert any("Then deploy" in (card["note"] or "") for card in home.board()["needs"])
    director.send("Only add an index")
    recovered.wait()
    assert model.received("Only add an index")
    recovered.release()
    terminal.wait_for("The index is built.")
    director.wait_for_turn("ended")
    assert read_sessions(home.paths)[0][0]["prompt"] == "Only add an index"
    assert not model.received("Drop the tables")
    assert not model.received("Then deploy")
    if agent.name in ("claude", "codex"):
        assert "turn was interrupted" in home.call("show", director.session, "--turns", "2").stdout


def test_an_instruction_answers_no_dialog_and_a_stop_closes_one(
    begin, agent, home, person, director
):
    again = Hold(Shell("touch second", True))
    terminal = begin(Shell("touch first", True), again, Say("The tests pass."))
    card = person.card("touch first")
    terminal.wait_for(agent.permission_dialog)
    director.send("--steer", "1")
    assert not (home.project / "first").exists()
    person.allow(card)
    again.wait()
    director.wait_until_taken("steer")
    again.release()
    person.card("touch second")
    terminal.wait_for(agent.permission_dialog)

    assert "between tool calls" not in director.stop()
    director.wait_for_turn("interrupted")
    terminal.wait_until_gone(agent.permission_dialog)
    director.send("Wait for me")
    agent.model.wait_for("Wait for me")
    assert [path.name for path in home.project.iterdir()] == ["first"]
    wait_until(lambda: not person.listed())


@pytest.mark.parametrize("agent", ["opencode1", "opencode2"], indirect=True)
def test_a_stop_closes_opencodes_question(begin, agent, person, director):
    terminal = begin(agent.question_call("Which database?", ["SQLite", "Postgres"]))
    card = person.card("Which database?")
    terminal.wait_for("Type your own answer")
    director.stop()
    director.wait_for_turn("interrupted")
    terminal.wait_until_gone("Type your own answer")
    person.wait_until_gone(card)


def resumed(agent, director):
    home, command = agent.home, [PROGRAM, "resume", director.session]
    agent.sessions.append(
        Terminal(command, agent.scratch / "again", home.path, home.env | agent.env)
    )
    return agent.sessions[-1]


def test_a_closed_session_is_resumed_and_its_offer_takes_a_yes(begin, agent, home, director):
    terminal = begin(Say("The basket is built."), Say("Fixed. Want me to also open a PR?"))
    terminal.wait_for("The basket is built.")
    director.wait_for_turn("ended")
    # Claude Code writes a message to its transcript a moment after it shows it.
    wait_until(lambda: any(turn["message"] for turn in past.turns_of(director.current(), 1)))
    agent.shut_down(terminal)
    wait_until(lambda: director.current()["endedAt"])
    assert "Resume it first" in director.refusal("Fix the total")

    terminal = resumed(agent, director)
    terminal.wait_for("The basket is built.")
    assert terminal.process.cwd() == str(home.project)
    wait_until(lambda: director.controls()["send"]["can"])
    director.send("Fix the total")
    terminal.wait_for("Want me to also open a PR?")

    (offer,) = wait_until(lambda: live_board(home).questions or live_board(home).cards)
    wait_until(lambda: live_replies(home).status(offer)["open"])
    assert live_replies(home).say_yes(offer, Reply()).state == "sent"
    wait_until(lambda: live_replies(home).receipt(offer.id) == "delivered")
    terminal.wait_for("Nothing more to do.")


def test_codex_is_directed_on_its_daemon_though_it_was_open_before_setup(codex, director):
    codex.daemon = True
    codex.model.play(Say("The basket is built."), runaway := Hold(Say("Rewritten.")))
    terminal = codex.tui()
    terminal.send("Build the shop")
    terminal.wait_for("The basket is built.")
    codex.connect()
    director.send("Rewrite everything")
    runaway.wait()
    director.wait_for_states("Delivered")
    director.wait_for_turn("running")
    assert "Stopped" in director.stop()
    director.wait_for_turn("interrupted")


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_a_steer_that_claude_code_holds_begins_no_turn_after_a_stop(begin, agent, person, director):
    terminal = begin(working := Hold(Shell("ls")), Say("The tabs are in."))
    working.wait()
    director.wait_for_turn("running")
    director.send("--steer", "Use tabs")
    director.wait_until_taken("steer")
    assert "comes back" in director.stop()
    working.release()
    terminal.wait_for("blocked")
    director.wait_for_states("Not delivered")
    director.wait_for_turn("interrupted")
    assert not agent.model.received("Use tabs")
    person.answer(person.card("Use tabs"), "--text", "Use tabs")
    agent.model.wait_for("Use tabs")


@pytest.mark.parametrize("agent", ["codex"], indirect=True)
def test_what_an_interrupt_strands_in_codex_is_not_called_sent(begin, agent, person, director):
    terminal = begin(first := Hold(Shell("ls")), second := Hold(Shell("ls")))
    first.wait()
    director.wait_for_turn("running")
    director.send("--steer", "Use SQLite")
    assert "unsent: 1" in director.stop()
    director.wait_for_turn("interrupted")
    director.send("Go on")
    second.wait()
    director.wait_for_states("Not delivered", "Delivered")

    director.send("--steer", "Use tabs")
    director.send("Write the manual")
    terminal.press_until_gone("Escape", "esc to interrupt")
    director.wait_for_states("Not delivered", "Delivered", "Not delivered", "Held")
    assert not agent.model.received("Use tabs")
    person.answer(person.card("Use tabs"), "--text", "Use tabs")
    agent.model.wait_for("Use tabs")
    assert agent.model.received("Write the manual")
    assert not agent.model.received("Use SQLite")


@pytest.mark.parametrize("agent", ["codex", "opencode2"], indirect=True)
def test_a_dismissed_instruction_is_not_read_after_a_resume(begin, agent, person, director):
    terminal = begin(working := Hold(Shell("ls")))
    working.wait()
    director.wait_for_turn("running")
    for text in ("Drop the tables", "Write the manual"):
        director.send(text)
    agent.shut_down(terminal)
    card = person.card("Drop the tables")
    assert "turn was interrupted" in agent.home.call("show", director.session).stdout
    assert "may still read" in person.listed()[card]
    person.answer(card, "--dismiss")
    resumed(agent, director)
    agent.model.wait_for("Write the manual")
    assert not agent.model.received("Drop the tables")


def test_without_its_daemon_codex_has_a_queue_and_nothing_more(codex, director):
    codex.connect()
    codex.model.play(working := Hold(Say("The basket is built.")))
    codex.tui().send("Build the shop")
    working.wait()
    assert "cannot be steered" in director.refusal("--steer", "Use SQLite")
    assert "Stop it in its terminal" in director.stop(check=False)
    for text in ("Drop the tables", "Write the manual"):
        director.send(text)
    director.take_back("Drop the tables")
    working.release()
    codex.model.wait_for("Write the manual")
    assert not codex.model.received("Drop the tables")
