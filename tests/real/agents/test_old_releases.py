"""Releases about six months older than the pinned ones."""

import pytest

from tests.support.harness.agents.claude import OldClaude
from tests.support.harness.agents.codex import OldCodex
from tests.support.harness.reading import expect_only
from tests.support.harness.steps import Fail, McpCall, Say, Shell

PROMPT = "Build the shop"
ASKING = Say("Which database should I use?")


def test_an_old_claude_takes_an_approval_and_a_reply(drive, home, person):
    claude = drive(OldClaude)
    claude.connect()
    claude.model.play(Shell("touch made"), ASKING, Say("Done."))
    claude.tui().send(PROMPT)
    person.allow(person.card("touch made"))
    person.answer(person.card(ASKING.text), "--text", "Use SQLite")
    claude.model.wait_for("Use SQLite")
    expect_only(home, "waiting", title=PROMPT)
    assert (home.project / "made").exists()


def test_an_old_codex_is_offered_no_reply_and_its_api_error_is_a_card(drive, home, person):
    codex = drive(OldCodex)
    assert "no `codex queue`" in codex.connect().stdout
    assert "no `codex queue`" in home.run("doctor").stdout
    codex.model.play(ASKING, Fail())
    terminal = codex.tui()
    terminal.send(PROMPT)
    person.card(ASKING.text, answerable=False)
    terminal.send("Use SQLite")
    expect_only(home, "needs", kind="stuck", task=PROMPT)


@pytest.mark.parametrize("driver", [OldClaude, OldCodex])
def test_an_old_release_shakes_hands_with_the_mcp_server_and_reports(drive, home, driver):
    agent = drive(driver)
    agent.connect()
    agent.model.play(McpCall("board_report", {"title": "The shop"}), Say("It is built."))
    agent.run(PROMPT)
    expect_only(home, "doneRecently", title="The shop")
