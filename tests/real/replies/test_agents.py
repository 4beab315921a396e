"""What holds for both agents, in their real terminals."""

from agent_board.board.replies.deliveries import MAX_TEXT, Reply
from agent_board.board.store.items import read_answer
from agent_board.board.store.sidecars import read_sessions
from tests.support.board import items
from tests.support.board.person import live_cards, live_replies
from tests.support.harness.steps import Fail, Hold, McpCall, Say, Shell
from tests.support.sandbox import wait_until

LONG_COMMAND = "touch begun; until [ -e finish ]; do sleep 0.1; done"


def test_a_permission_is_allowed_and_another_denied_with_its_reason(begin, agent, home, person):
    after = Hold(Say("Done."))
    terminal = begin(Shell("touch first", True), Shell("touch second", True), after)
    card = person.card("touch first")
    terminal.wait_for(agent.permission_dialog)
    shown, _ = person.read_whole(card)
    assert f"In {home.project}\nBash\n  $ touch first\n" in shown
    assert "Nothing was sent" in person.refused(card, "allow", "--seen", "0" * 16)
    assert not (home.project / "first").exists()

    person.allow(card)
    card = person.card("touch second")
    (held,) = live_cards(home)
    person.answer(card, "deny", "--text", "Use the staging folder")
    after.wait()
    assert agent.model.received("Use the staging folder")
    assert (home.project / "first").exists()
    assert not (home.project / "second").exists()
    terminal.wait_until_gone(agent.permission_dialog)
    wait_until(lambda: live_replies(home).receipt(held.id) == "delivered")
    assert read_sessions(home.paths)[0][0]["denied"] == ["touch second"]
    assert person.listed() == {}


def test_when_the_terminal_answers_first_the_card_goes_and_a_late_reply_is_refused(
    begin, agent, home, person, processes
):
    after = Hold(Say("Done."))
    terminal = begin(Shell(LONG_COMMAND, True), after)
    card = person.card("touch begun")
    (held,) = live_cards(home)
    agent.approve(terminal)
    wait_until((home.project / "begun").exists)

    late = live_replies(home).send(held, Reply((1,), "Too late"))
    assert late.state == "stale"
    person.wait_until_gone(card)
    assert "Nothing was sent" in person.refused(card, "deny")
    wait_until(lambda: not processes.dialog_waiters())
    (home.project / "finish").touch()
    after.wait()
    assert not agent.model.received("Too late")


def test_a_closing_question_gets_its_reply_as_text(begin, agent, home, person):
    after = Hold(Say("Done."))
    begin(Say("Which database should I use?"), after)
    card = person.card("Which database")
    (held,) = live_cards(home)
    text = "--help $(touch ran) 用 SQLite\n<b>second line</b> ".ljust(MAX_TEXT, "x")
    person.answer(card, f"--text={text}")
    after.wait()
    assert agent.model.received(text)
    assert live_replies(home).receipt(held.id) == "delivered"
    assert home.board()["counts"]["working"] == 1
    assert person.listed() == {}


def test_a_reply_during_a_turn_is_only_sent_until_the_agent_reads_it(begin, agent, home, person):
    busy = Hold(Say("Carrying on."))
    colour = McpCall("board_ask", {"question": "Which colour?", "options": ["Red", "Teal"]})
    begin(colour, McpCall("board_ask", {"question": "Which font?"}), busy)
    busy.wait()
    card = person.card("Which colour?")
    assert "when its turn ends" in person.answer(card, "teal")
    assert "Teal. That answer came first. Nothing was sent." in person.refused(card, "red")
    busy.release()
    agent.model.wait_for("In reply to “Which colour?”:\nTeal")
    person.wait_until_gone(card)
    person.card("Which font?")


def test_a_reported_step_is_answered_and_its_card_goes(begin, agent, person):
    report = {"title": "Shop", "steps": ["- [x] Basket", "- [?] Pick a currency"]}
    terminal = begin(McpCall("board_report", report), Say("Paused."))
    terminal.wait_for("Paused.")
    card = person.card("Pick a currency")
    person.answer(card, "--text", "Euro")
    agent.model.wait_for("“Pick a currency”:\nEuro")
    person.wait_until_gone(card)


def test_a_stuck_session_is_told_to_try_again(begin, agent, home, person):
    begin(Fail(429, "Slow down", "rate_limit_error"))
    person.card("429")
    (held,) = live_cards(home)
    agent.model.play(Say("Recovered."))
    assert live_replies(home).send(held, Reply()).state == "sent"
    agent.model.wait_for("Try again.")
    wait_until(lambda: not person.listed())


def test_only_the_gate_card_approves_and_its_session_is_told_to_continue(
    begin, agent, home, person
):
    ask = McpCall("board_ask", {"question": "Anything else?"})
    terminal = begin(ask, Say("Planned."), Say("Noted."))
    terminal.wait_for("Planned.")
    items.post(home, "gate", driven=True)
    person.answer(person.card("Anything else?"), "--text", "approve shop-7")
    terminal.wait_for("Noted.")
    assert read_answer(home.paths, items.KEY) is None

    person.allow(person.card("Approve shop-7?"))
    agent.model.wait_for("Call lifecycle_next with item shop-1.")
    assert read_answer(home.paths, items.KEY) == {"digest": "first", "approve": True, "reason": ""}


def test_a_headless_run_is_never_held_and_takes_no_reply(agent, person, processes):
    agent.connect()
    agent.model.play(Shell("touch first", True), Say("Which database should I use?"))
    agent.run("Build the shop")
    assert not processes.running("hooks.entry")
    for card in person.listed():
        assert "Resume it" in person.refused(card, "--text", "SQLite")
    assert len(agent.model.requests) == 2
