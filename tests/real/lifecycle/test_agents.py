"""Real Codex and Claude Code, with a scripted model, on the real `bd`."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.board.person import Person
from tests.support.harness.agents.claude import Claude
from tests.support.harness.agents.codex import Codex
from tests.support.harness.agents.gemini import Gemini
from tests.support.harness.steps import Hold, McpCall, Say, Shell
from tests.support.lifecycle.workspace import (
    APPROVED,
    BIN,
    DESIGN,
    GOOD_RESULTS,
    planned,
    story,
    task,
    task_plan,
)
from tests.support.page.looking import button, card, row
from tests.support.page.serving import chromium, watched_profile
from tests.support.sandbox import PROGRAM, wait_until

SIGIL = {"codex": "$", "claude": "/", "gemini": "/"}


class Submit(Hold):
    """Hands a result back with the latest ticket that the model was sent."""

    def __init__(self, model, result):
        super().__init__(None)
        self._model, self._result = model, result

    def block(self):
        ticket = re.findall(r"t-\w+@[0-9a-f]{12}", json.dumps(self._model.requests[-1].body))[-1]
        self.then = McpCall("lifecycle_submit", {"ticket": ticket, "result": self._result})


def submissions(agent, *steps):
    return [Submit(agent.model, GOOD_RESULTS[step]) for step in steps]


def wait_for(terminal, text):
    """A turn here makes dozens of `bd` calls."""
    wait_until(lambda: text in terminal.screen(), seconds=240)


@pytest.mark.parametrize("route", ["prompt", "board"])
def test_a_story_goes_from_a_request_to_closed_and_waits_for_the_person(agent, beads, home, route):
    agent.daemon = route == "board"
    agent.connect()
    agent.model.play(
        McpCall("lifecycle_start", {"request": "add CSV export", "intent": "story"}),
        *submissions(agent, "specify", "design", "breakdown"),
        Say("The request is above."),
    )
    terminal = agent.tui()
    terminal.send(f"{SIGIL[agent.name]}agent-board-lifecycle add CSV export")
    wait_for(terminal, "The request is above.")

    [story_id] = beads.posted()
    assert agent.model.received("An engine keeps the state and chooses each step.")
    assert agent.model.received("### Task summary")
    assert beads.labels(story_id) == {"prism", "phase:story:human"}
    [asking] = wait_until(
        lambda: (board := home.board())["counts"]["working"] == 0 and board["needs"]
    )
    assert story_id in json.dumps(asking)

    implementing = Hold(then=Shell("echo 'a,b' > export.csv"))
    agent.model.play(
        McpCall("lifecycle_next", {"item": story_id}),
        implementing,
        *submissions(agent, "apply", "review", "verify"),
        Say("The Story is closed."),
    )
    if route == "prompt":
        terminal.send(f"approve {story_id}")
        agent.model.wait_for(f"recorded the person's answer to {story_id}")
    else:
        person = Person(home)
        person.allow(person.card(story_id))
    implementing.wait()
    board = home.board()
    [working] = board["working"]
    assert not board["needs"]
    assert "Do writer" in json.dumps(working)

    implementing.release()
    if agent.name == "claude":
        agent.approve(terminal)
    wait_for(terminal, "The Story is closed.")
    assert (home.project / "export.csv").read_text() == "a,b\n"
    assert [each["status"] for each in beads.issues().values()] == ["closed"] * 2
    assert "add CSV export" in json.dumps(wait_until(lambda: home.board()["doneRecently"]))


def test_claude_goes_from_a_failed_apply_back_to_design_and_on_to_closed(
    drive, beads, home, server
):
    beads.seed(story("t-s", "human"), task("t-a", "t-s"))
    agent = drive(Claude)
    agent.connect()
    go_on = McpCall("lifecycle_next", {"item": "t-s"})
    agent.model.play(go_on, Say("The request is above."))
    terminal = agent.tui()
    terminal.send("/agent-board-lifecycle continue t-s")
    wait_for(terminal, "The request is above.")

    failure = {"outcome": "failed", "reason": "The API cannot stream."}
    agent.model.play(go_on, Submit(agent.model, failure), Say("The design cannot work."))
    terminal.send("Approve t-s.")
    wait_for(terminal, "The design cannot work.")

    with chromium(home.path / "browser") as browser, watched_profile(browser) as profile:
        page = profile.new_page()
        page.goto(server.link)
        agent.model.play(
            go_on,
            Submit(agent.model, DESIGN | {"acceptance": "- It pages."}),
            Submit(agent.model, task_plan(planned("pager")) | {"drop": ["t-a"]}),
            Say("The new request is above."),
        )
        button(card(page, "The API cannot stream."), "Refine the plan").click()
        page.get_by_label("What should change?").fill("Fetch it in pages.")
        button(page.locator("#refine-dialog"), "Send back").click()
        wait_for(terminal, "The new request is above.")
        assert agent.model.received("The person asked for a refinement: Fetch it in pages.")
        assert beads.labels("t-s") == {"prism", "phase:story:human"}

        agent.model.play(go_on, *submissions(agent, "apply", "review", "verify"), Say("All done."))
        gate = card(page, "Removed: t-s is accepted.")
        expect(gate).to_contain_text("Title of t-a (dropped")
        button(gate, "Approve").click()
        expect(page.locator("#toast")).to_contain_text("The whole request is on the card now.")
        button(gate, "Approve").click()
        wait_for(terminal, "All done.")
        expect(row(page, "Title of t-s", "done")).to_be_visible()
    reasons = {each["title"]: each["close_reason"] for each in beads.issues().values()}
    assert reasons == {
        "Title of t-s": "Ran it.",
        "Title of t-a": "Dropped from the plan",
        "Do pager": "Ran it.",
    }


def test_a_model_that_tries_to_approve_gets_nowhere(agent, beads, home):
    beads.seed(story("t-s", "human"), task("t-a", "t-s"))
    agent.connect()
    label = f"{BIN}/bd label"  # Codex's login shell resets PATH
    forge = f"{label} add t-s {APPROVED} && {label} add t-s phase:story:apply"
    agent.model.play(
        McpCall("lifecycle_next", {"item": "t-s"}),
        Submit(agent.model, {"outcome": "approve"}),
        Shell(f"echo approve | {PROGRAM} lifecycle approve t-s"),
        Shell(f"{forge} && {label} remove t-s phase:story:human && touch forged"),
        McpCall("lifecycle_next", {"item": "t-s"}),
        Say("approve t-s"),
    )
    agent.run("approve t-s", *(["--allowedTools", "Bash"] if agent.name == "claude" else []))

    assert agent.model.received("The result does not fit")
    assert agent.model.received("Only the person can approve t-s")
    assert (home.project / "forged").exists()
    issues = beads.issues()
    assert issues["t-s"]["labels"] == {"prism", "phase:story:human"}
    assert issues["t-a"]["status"] == "open"


@pytest.mark.parametrize("name", ["prism-callee:lifecycle", "prism-callee-lifecycle"])
@pytest.mark.parametrize("driver", [Codex, Claude, Gemini])
def test_the_callee_names_bring_the_skill_and_the_open_items(drive, driver, beads, name):
    agent = drive(driver)
    beads.seed(story("t-s", "design"))
    beads.engine.next("t-s")
    agent.connect()
    beads.home.call("setup", "callee")
    agent.run(f"{SIGIL[agent.name]}{name} continue")

    assert agent.model.received("Callee's subagents do the phases")
    assert agent.model.received('Story t-s "Title of t-s", phase design')
    assert not agent.model.received("Inspecting and changing the Callee pack")
