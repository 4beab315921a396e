"""The meters, on what each real agent records of the counts that its model reports."""

import json
import time

import pytest

from agent_board.board.core.times import DAY, HOUR, clock_time
from tests.support.harness.agents.copilot import Copilot
from tests.support.harness.agents.gemini import Gemini
from tests.support.harness.agents.opencode import OpenCode1, OpenCode2
from tests.support.harness.steps import Metered, Say
from tests.support.metered import live_state, only_session, percentages
from tests.support.sandbox import PROGRAM, wait_until


def context_of(home):
    return only_session(home)["context"]


def finish_turn(home, terminal):
    terminal.send("Build the shop")
    terminal.wait_for("It is built.")
    wait_until(lambda: home.board()["waiting"])


def fill_up(agent, home, tokens):
    """One turn in a terminal, with usage windows. The request to compact has them too."""
    resets_at = int(time.time()) + 2 * HOUR
    headers = agent.usage_windows((42, resets_at), (13, resets_at + DAY))
    agent.model.play(Metered(Say("It is built."), tokens, headers))
    agent.model.play(Metered(Say("<summary>A shop</summary>"), tokens, headers))
    terminal = agent.tui()
    finish_turn(home, terminal)
    wait_until(lambda: percentages(home) == {agent.name: [42, 13]})
    short, _ = live_state(home)["accounts"][0]["windows"]
    assert short["resets"].endswith(clock_time(resets_at, resets_at))
    wait_until(lambda: "context 85% full" in home.call().stdout)
    return terminal


def compact(home, terminal):
    terminal.send("/compact")
    wait_until(lambda: not context_of(home)["nearlyFull"])
    assert "% full" not in home.call().stdout


def test_claude_gives_its_windows_to_our_status_line(claude, home):
    claude.subscribe()
    claude.folder.mkdir(exist_ok=True)
    ours = {"type": "command", "command": f"{PROGRAM} --status", "refreshInterval": 2}
    (claude.folder / "settings.json").write_text(json.dumps({"statusLine": ours}))
    claude.connect()
    terminal = fill_up(claude, home, 850_000)
    terminal.wait_for("1 waiting")
    assert only_session(home)["model"] == claude.model.requests[0].body["model"]
    full = {"tokens": 850_000, "window": 1_000_000, "percent": 85, "nearlyFull": True}
    assert context_of(home) == full
    used = only_session(home)["usage"]
    assert (used["inputTokens"], used["outputTokens"]) == (850_000, 10)
    assert used["cost"] == used["estimatedCost"] > 0
    compact(home, terminal)
    assert context_of(home)["tokens"] is None


def test_codex_records_its_windows_itself(codex, home):
    codex.connect()
    terminal = fill_up(codex, home, 220_000)
    assert only_session(home)["model"] == codex.model.requests[0].body["model"]
    full = {"tokens": 220_005, "window": 258_400, "percent": 85, "nearlyFull": True}
    assert context_of(home) == full
    assert only_session(home)["usage"]["totalTokens"] == 220_005
    compact(home, terminal)
    assert 0 < wait_until(lambda: context_of(home)["tokens"]) < 50_000


def test_copilots_context_is_the_main_agents_and_shrinks(drive, home):
    copilot = drive(Copilot)
    copilot.connect()
    copilot.model.play(Metered(Say("Found."), 700), when="Look around")
    copilot.model.play(copilot.subagent_call("Look around"), Metered(Say("It is built."), 96_000))
    terminal = copilot.tui()
    finish_turn(home, terminal)
    wait_until(lambda: context_of(home)["tokens"] == 96_000)
    assert context_of(home) == {
        "tokens": 96_000,
        "window": 128_000,
        "percent": 75,
        "nearlyFull": False,
    }
    rows = next(copilot.folder.glob("session-state/*/events.jsonl")).read_text().splitlines()
    (delegated,) = (row for row in rows if '"session.usage_record"' in row and ":700," in row)
    assert "agentId" in json.loads(delegated)
    terminal.send("/compact")
    wait_until(lambda: context_of(home)["tokens"] < 50_000)


@pytest.mark.parametrize(
    ("driver", "model", "tokens"),
    [
        (Gemini, "gemini-2.5-pro", 50_000),
        (OpenCode1, "model", 50_010),
        (OpenCode2, "model", 50_010),
    ],
)
def test_an_agent_that_records_no_window_has_tokens_alone(driver, model, tokens, drive, home):
    agent = drive(driver)
    agent.connect()
    agent.model.play(Metered(Say("It is built."), 50_000))
    agent.run("Build the shop")
    wait_until(lambda: home.board()["doneRecently"])
    session = only_session(home)
    assert (session["model"], session["usage"]["totalTokens"]) == (model, 50_010)
    unknown = {"window": None, "percent": None, "nearlyFull": False}
    assert session["context"] == {"tokens": tokens, **unknown}
    assert f"{model} · 50.0k tokens in context" in home.call("show", session["id"]).stdout
