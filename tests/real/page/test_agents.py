"""The real Claude Code and Codex, in their terminals, answered from the page."""

import pytest
from playwright.sync_api import expect

from tests.support.harness.questions import CODEX_QUESTION, PROMPT, QUESTION
from tests.support.harness.steps import Call, Say, Shell
from tests.support.page.looking import button, card, middle, outcome, permission_card, row
from tests.support.sandbox import wait_until


@pytest.fixture
def page(browser, agent, serve, visit):
    """The browser comes first, since all that starts after an agent is ended with it."""
    agent.daemon = True
    agent.connect()
    return visit(serve().link)


def test_a_permission_is_allowed_one_is_denied_and_a_closing_question_replied_to(home, agent, page):
    agent.model.play(
        Shell("touch ~/allowed && echo made-$((6*7))", escalate=True),
        Shell("touch ~/denied", escalate=True),
        Say("Should the tables be singular or plural?"),
        Say("The storage is set up."),
    )
    terminal = agent.tui()
    terminal.send(PROMPT)

    first = permission_card(page, agent, terminal, "touch ~/allowed")
    button(first, "Allow").click()
    expect(outcome(first)).to_have_text("Delivered.")
    agent.model.wait_for("made-42")

    second = permission_card(page, agent, terminal, "touch ~/denied")
    second.get_by_label("Deny with a reason").fill("Keep out of my home")
    button(second, "Deny").click()
    expect(outcome(second)).to_have_text("Delivered.")
    agent.model.wait_for("Keep out of my home")
    assert not (home.path / "denied").exists()

    closing = card(page, "singular or plural")
    closing.get_by_role("textbox").fill("Plural, in 繁體中文")
    button(closing, "Send").click()
    expect(outcome(closing)).to_have_text("Delivered.")
    agent.model.wait_for("Plural, in 繁體中文")
    expect(row(page, "The storage is set up.", "waiting")).to_contain_text("ready to review")


def test_a_question_is_answered(agent, page):
    terminal = agent.tui()
    if agent.name == "codex":
        terminal.send("/plan")
        terminal.wait_for("for Plan mode")
        agent.model.play(CODEX_QUESTION)
        answer = '{"answers":["Postgres"]}'
    else:
        questions = [{**QUESTION, "multiSelect": False}]
        agent.model.play(Call("AskUserQuestion", {"questions": questions}))
        answer = '"Which database?"="Postgres"'
    terminal.send(PROMPT)
    question = card(page, "Which database?")
    expect(button(question, "Send")).to_be_visible()
    button(question, "Postgres").click()
    expect(outcome(question)).to_have_text("Delivered.")
    agent.model.wait_for(answer)


def test_when_the_terminal_answers_first_a_late_click_is_refused(home, agent, page, processes):
    agent.model.play(Shell("touch ~/outside", escalate=True))
    terminal = agent.tui()
    terminal.send(PROMPT)
    permission = permission_card(page, agent, terminal, "touch ~/outside")
    aim = middle(button(permission, "Allow"))
    page.mouse.move(*aim)
    assert bool(processes.dialog_waiters()) == (agent.name == "claude")
    agent.deny(terminal)
    expect(page).to_have_title("agent-board")
    expect(outcome(permission)).to_have_text("No longer waiting for you.")
    wait_until(lambda: not processes.dialog_waiters())

    assert middle(button(permission, "Allow")) == aim
    page.mouse.click(*aim)
    expect(outcome(permission)).to_contain_text("Nothing was sent.")
    page.mouse.move(0, 0)
    expect(permission).to_be_hidden()
    assert not (home.path / "outside").exists()
