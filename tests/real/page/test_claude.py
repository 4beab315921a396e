"""What the page says became of an answer, checked against the real Claude Code."""

import signal

import pytest
from playwright.sync_api import expect

from tests.support.harness.questions import question
from tests.support.harness.steps import Call, Hold, Say, Shell
from tests.support.page.looking import button, card, outcome, permission_card, row
from tests.support.sandbox import wait_until


@pytest.fixture
def server(browser, claude, serve):
    """The browser comes first, since all that starts after an agent is ended with it."""
    claude.connect()
    return serve()


def begin(claude, *steps):
    claude.model.play(*steps)
    terminal = claude.tui()
    terminal.send("Build the shop")
    return terminal


def test_of_two_tabs_only_the_winner_says_delivered(home, claude, server, visit):
    tabs = visit(server.link), visit(server.link)
    terminal = begin(claude, Shell("touch ran"), Say("Finished."))
    winner, loser = (permission_card(tab, claude, terminal, "touch ran") for tab in tabs)
    loser.get_by_role("textbox").fill("Not in this folder")
    button(winner, "Allow").click()
    expect(outcome(winner)).to_have_text("Delivered.")
    expect(outcome(loser)).to_contain_text("Answered in a browser tab at")

    button(loser, "Deny").click()
    expect(outcome(loser)).to_contain_text(": Allow. That answer came first. Nothing was sent.")
    expect(loser.get_by_role("textbox")).to_have_value("Not in this folder")
    assert (home.project / "ran").exists()
    assert not claude.model.received("Not in this folder")


def test_an_allowed_command_that_esc_cuts_short_was_delivered(home, claude, page):
    terminal = begin(claude, Shell("touch began; sleep 600"))
    shown = permission_card(page, claude, terminal, "touch began")
    button(shown, "Allow").click()
    wait_until((home.project / "began").exists)
    expect(outcome(shown)).to_have_text("Sent.")
    terminal.keys("Escape")
    expect(outcome(shown)).to_have_text("Delivered.")


def test_a_server_killed_during_a_send_leaves_it_unknown_and_open_to_a_retry(
    home, claude, server, serve, page, processes
):
    terminal = begin(claude, Shell("touch ran"), Say("Finished."))
    shown = permission_card(page, claude, terminal, "touch ran")
    (waiter,) = processes.dialog_waiters()
    waiter.send_signal(signal.SIGSTOP)  # So that the server is still handing the answer over.
    shown.get_by_role("textbox").fill("First reason")
    button(shown, "Deny").click()
    wait_until(lambda: any("letter" in name for name in home.files()))
    server.process.kill()
    server.process.wait()
    expect(outcome(shown)).to_contain_text("may or may not have gone through")

    serve("--serve", "--port", server.port)
    page.reload()
    expect(outcome(shown)).to_contain_text("It is not known whether the reply arrived.")
    expect(shown.get_by_role("textbox")).to_have_value("First reason")
    shown.get_by_role("textbox").fill("Second reason")
    button(shown, "Deny").click()
    wait_until(lambda: sum("letter" in name for name in home.files()) == 2)
    waiter.send_signal(signal.SIGCONT)
    expect(outcome(shown)).to_have_text("Delivered.")
    claude.model.wait_for("Second reason")


def test_a_dialogs_questions_are_one_group_whose_answers_can_change(claude, page):
    asked = [
        question("Which port?", "8080", "9090"),
        question("Which checks?", "Lint", "Types", several=True),
        question("Which name?", "Shop", "Store"),
    ]
    begin(claude, Call("AskUserQuestion", {"questions": asked}))
    port, checks, name = (card(page, each["question"]) for each in asked)
    expect(page.locator(".part")).to_have_text(["1 of 3", "2 of 3", "3 of 3"])
    expect(button(port, "Send")).to_be_visible()
    button(port, "8080").click()
    expect(outcome(port)).to_contain_text("Kept.")

    button(checks, "Dismiss").click()
    expect(row(page, "still blocked: Which port?", "waiting")).to_be_visible()
    expect(page.get_by_role("article")).to_have_count(0)
    button(page, "Undo").click()
    expect(port.locator(".chosen")).to_contain_text("8080")

    button(port, "9090").click()
    expect(port.locator(".chosen")).to_contain_text("9090")
    button(checks, "Types").click()
    button(checks, "Send").click()
    expect(outcome(checks)).to_contain_text("Kept.")
    button(checks, "Lint").click()  # Changed, and not sent.
    name.get_by_role("textbox").fill("Bazaar")
    button(name, "Send").click()
    expect(page.locator(".outcome")).to_have_text(["Delivered."] * 3)
    for answer in ('port?"="9090"', 'checks?"="Lint, Types"', 'name?"="Bazaar"'):
        claude.model.wait_for(answer)


def test_an_open_question_is_answered_on_its_row(claude, page):
    offer = "The shop is built, and all tests pass. Would you like me to also write a guide?"
    terminal = begin(claude, Say(offer), Say(offer.replace("guide", "changelog")), Hold(Say("")))
    shown = row(page, "also write a guide?", "waiting")
    shown.get_by_role("textbox").fill("Yes, a short one")
    page.reload()
    expect(shown.get_by_role("textbox")).to_have_value("Yes, a short one")
    shown.get_by_role("textbox").press("Enter")
    claude.model.wait_for("Yes, a short one")

    row(page, "also write a changelog?").get_by_role("textbox").fill("Half a thought")
    terminal.send("No, that is all")
    expect(row(page, "No, that is all", "working")).to_be_visible()
    expect(card(page, "a changelog?").get_by_role("textbox")).to_have_value("Half a thought")
