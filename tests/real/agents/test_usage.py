"""`usage` is exactly what the scripted model reported, and `search` finds what was said."""

import pytest

from tests.support.harness.agents.claude import Claude, OldClaude
from tests.support.harness.agents.codex import Codex, OldCodex
from tests.support.harness.agents.copilot import Copilot
from tests.support.harness.agents.gemini import Gemini
from tests.support.harness.agents.opencode import OpenCode1, OpenCode2
from tests.support.harness.steps import Call, Hold, Say, Shell
from tests.support.harness.wire import anthropic_messages, openai_responses
from tests.support.past import hits, ids, usage
from tests.support.sandbox import wait_until

KINDS = ("inputTokens", "outputTokens", "cacheCreationTokens", "cacheReadTokens")
SCOUT = "SCOUT the area"


def expect_totals(agent, home, *each):
    """The index is read after every run, so it also goes on from its saved places."""
    totals = usage(home)["totals"]
    assert [totals[kind] for kind in KINDS] == [n * len(agent.model.requests) for n in each]
    return totals


def test_claude_with_a_subagent_a_resume_a_fork_and_a_compaction(drive, home, monkeypatch):
    used = {"input_tokens": 7, "output_tokens": 13, "cache_read_input_tokens": 5000}
    lives = {"ephemeral_1h_input_tokens": 200, "ephemeral_5m_input_tokens": 100}
    used |= {"cache_creation_input_tokens": 300, "cache_creation": lives}
    monkeypatch.setattr(anthropic_messages, "USAGE", used)
    claude = drive(Claude)
    claude.model.play(Say("Scouted."), when=SCOUT)
    claude.model.play(claude.subagent_call(SCOUT), Say("The lantern is mended."))
    fork = ["Try a candle", "--continue", "--fork-session"]
    for run in (["Mend the lantern"], ["Go on", "--continue"], fork, ["/compact", "--continue"]):
        claude.run(*run)
        totals = expect_totals(claude, home, 7, 13, 300, 5000)
    assert claude.model.received("<summary>")
    assert totals["estimatedCost"] == 0
    assert (len(ids(home, "lantern", "mended")), len(ids(home, "candle"))) == (2, 1)

    # Without its own figures, as when it is killed, the estimate comes to the same.
    for path in claude.folder.glob("projects/*/*.jsonl"):
        lines = path.read_text().splitlines(keepends=True)
        path.write_text("".join(line for line in lines if '"cost-state"' not in line))
    home.env["AGENT_BOARD_HOME"] = str(home.path / "afresh")
    estimated = expect_totals(claude, home, 7, 13, 300, 5000)
    assert estimated["estimatedCost"] == pytest.approx(totals["cost"])


def test_codex_with_a_subagent_a_resume_a_fork_and_a_compaction(drive, home, monkeypatch):
    used = {"input_tokens": 100, "output_tokens": 13, "total_tokens": 113}
    used |= {"input_tokens_details": {"cached_tokens": 60}}
    used |= {"output_tokens_details": {"reasoning_tokens": 3}}
    monkeypatch.setattr(openai_responses, "USAGE", used)
    codex = drive(Codex)
    spawn = {"task_name": "scout", "message": SCOUT, "fork_turns": "all"}
    waiting = Hold(then=Say("Lit."))
    codex.model.play(Say("Scouted."), when=SCOUT)
    codex.model.play(Say("Mended."), Call("spawn_agent", spawn, "collaboration"), waiting)
    codex.run("Mend the lantern")
    expect_totals(codex, home, 40, 13, 0, 60)
    (session,) = ids(home, "lantern")
    resumed = codex.resume("Send a scout")
    rollouts, ended = "sessions/*/*/*/*", '"last_agent_message":"Scouted."'
    wait_until(lambda: any(ended in path.read_text() for path in codex.folder.glob(rollouts)))
    waiting.release()
    assert resumed.wait() == 0
    compacting = ["-c", "model_auto_compact_token_limit=5"]
    for run in (["fork"], [*compacting, "fork"], [*compacting, "resume"]):
        printed = codex.run(*run, session, "Try a candle")
        assert ("context compacted" in printed) == (len(run) > 1)
        totals = expect_totals(codex, home, 40, 13, 0, 60)
    assert len(list(codex.folder.glob(rollouts))) == 4
    assert len(usage(home, "--by", "session")["rows"]) == len(ids(home, "candle")) == 3
    assert totals["cost"] == totals["estimatedCost"] > 0


@pytest.mark.parametrize(("driver", "each"), [(OldClaude, (100, 10)), (OldCodex, (10, 5))])
def test_an_old_release(drive, home, driver, each):
    agent = drive(driver)
    agent.model.play(Shell("true"), Say("It is mended."))
    agent.run("Mend the lantern")
    assert agent.resume("Go on").wait() == 0
    expect_totals(agent, home, *each, 0, 0)
    assert [hit["found"] for hit in hits(home, "mended")] == ["message"]
    assert usage(home)["unpricedModels"] == []


@pytest.mark.parametrize(
    ("driver", "options"),
    [(Gemini, ["--yolo"]), (Copilot, ["--allow-all"]), (OpenCode1, []), (OpenCode2, [])],
)
def test_the_others_with_a_subagent_and_a_second_run(drive, home, driver, options):
    agent = drive(driver)
    agent.model.play(Say("Scouted."), when=SCOUT)
    agent.model.play(agent.subagent_call(SCOUT))
    agent.run("Mend the lantern", *options)
    expect_totals(agent, home, 100, 10, 0, 0)
    agent.model.play(Say("It burns."))
    if agent.name == "opencode":
        agent.run("Try a candle", "--continue", "--fork")
    else:
        assert agent.resume("Try a candle").wait() == 0
    expect_totals(agent, home, 100, 10, 0, 0)
    assert ids(home, "scouted") == []
    (session,) = ids(home, "candle", "burns")
    assert "It burns." in home.run("show", session).stdout
    assert session in home.run("resume", session).stdout
