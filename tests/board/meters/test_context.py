"""A session's model and context, and the warning on its row."""

import asyncio
import json
import time

import pytest

from agent_board.hooks.agents.opencode import meters as opencode
from agent_board.hooks.agents.shared.gauges import read_gauge
from tests.support.board.live import board_on, until
from tests.support.metered import SONNET, MeteredClaude, live_state, only_session
from tests.support.past import index_of
from tests.support.transcripts import lines_of


def warnings(board):
    rows = [row for shelf in board.state["shelves"].values() for row in shelf]
    return [text for row in rows for text, _ in row["remarks"] if "context" in text]


@pytest.mark.parametrize(
    ("tokens", "percent", "warns"), [(159_999, 79, False), (160_000, 80, True)]
)
def test_a_row_warns_from_four_fifths(home, tokens, percent, warns):
    MeteredClaude(home).requests(tokens).stops()
    context = {"tokens": tokens, "window": 200_000, "percent": percent, "nearlyFull": warns}
    assert only_session(home)["context"] == context
    assert f"{SONNET} · context {percent}% of 200k" in home.call("show", "session-one").stdout
    for command in ((), ("show", "session-one")):
        assert (f"context {percent}% full" in home.call(*command).stdout) == warns


def test_a_live_view_stops_warning_at_a_compaction_that_no_hook_reports(home):
    session = MeteredClaude(home).requests(190_000).stops()

    async def watch():
        async with board_on(home) as board:
            assert warnings(board) == ["context 95% full"]
            session.row(type="system", subtype="compact_boundary")
            await until(lambda: not warnings(board))
            return (await board.session("claude.session-one"))["meters"]

    meters = asyncio.run(watch())
    assert (meters["model"], meters["context"]) == (SONNET, "context just compacted")
    assert meters["percent"] is None


@pytest.mark.parametrize("window", [None, 0, -5, "large", True, 1e300])
def test_without_a_windows_size_there_is_no_percentage(home, window):
    MeteredClaude(home).requests(190_000).stops(window)
    assert only_session(home)["context"]["percent"] is None
    shown = home.call("show", "session-one").stdout
    assert "190.0k tokens in context" in shown
    assert "%" not in shown


def test_another_models_window_is_not_used(home):
    session = MeteredClaude(home).requests(190_000).stops().prompt("Go on")
    session.requests(195_000, "claude-opus-4-6", at=time.time() + 1)
    assert only_session(home)["context"]["percent"] is None
    session.stops(1_000_000, "claude-opus-4-6[1m]")
    assert only_session(home)["context"]["percent"] == 19


def test_subagents_errors_and_damaged_rows_say_nothing_of_the_context(home):
    session = MeteredClaude(home).requests(100_000).stops()
    session.requests(20, isSidechain=True).requests(30, "<synthetic>").requests(40, model=[])
    session.requests(-50).row(type="assistant", message=None)
    session.fire("SubagentStop", agent_id="a", model="x", context_window={"context_window_size": 9})
    found = only_session(home)
    assert (found["model"], found["context"]["percent"]) == (SONNET, 50)


def test_a_closed_session_has_no_warning(home):
    MeteredClaude(home).requests(190_000).stops().end()
    assert "95%" not in home.call().stdout
    assert not only_session(home)["context"]["nearlyFull"]


def test_a_sessions_tokens_and_cost_are_those_of_usage(home):
    MeteredClaude(home).requests(50_000).requests(100_000).stops()
    totals = json.loads(home.call("usage", "--json").stdout)["totals"]
    used = only_session(home)["usage"]
    assert (used["totalTokens"], used["cost"]) == (151_000, totals["cost"])
    assert "151.0k tokens used · ~$0.06 est." in home.call("show", "session-one").stdout


def test_an_index_that_is_far_behind_delays_only_the_tokens_and_the_cost(home):
    session = MeteredClaude(home).requests(50_000)
    session.row(type="progress", data="." * 20_000_000)
    *before, last = home.call("show", "session-one").stdout.splitlines()
    assert last.startswith("50.5k tokens used")
    assert "tokens used" not in "".join(before)
    index_of(home).unlink()
    assert only_session(home)["usage"]["totalTokens"] == 50_500


def test_a_live_view_counts_behind_its_back_and_an_unknown_model_has_no_cost(home):
    session = MeteredClaude(home).requests(1000, "home-made").stops()

    async def spent(board, expected):
        async with asyncio.timeout(60):
            while (await board.session("claude.session-one"))["meters"]["spent"] != expected:
                await asyncio.sleep(0.1)

    async def watch():
        async with board_on(home) as board:
            await spent(board, "1.5k tokens used · no price")
            session.requests(2000, "home-made")
            await spent(board, "4.0k tokens used · no price")

    asyncio.run(watch())
    assert only_session(home)["usage"]["cost"] is None


def test_a_session_is_shown_even_if_the_index_cannot_be_made(home):
    MeteredClaude(home).requests(50_000).stops()
    (home.path / "file").touch()
    shown = home.call("show", "session-one", env={"XDG_CACHE_HOME": str(home.path / "file")})
    assert "context 25% of 200k\n" in shown.stdout
    assert shown.stderr.startswith("Tokens and cost are left out: ")


def test_a_transcript_that_cannot_be_opened_costs_only_the_meters(home):
    session = MeteredClaude(home)
    session.transcript = "/no\0where"
    session.prompt("Mend the door")
    assert live_state(home)["shelves"]["working"]


def test_gemini_and_opencode_forget_their_context_only_when_a_compaction_succeeds(tmp_path):
    reply = {"type": "gemini", "content": "Done.", "model": "pro", "tokens": {"input": 900}}
    filler = {"type": "gemini", "content": [{"text": "Got it. Thanks for the additional context!"}]}
    repeated = {"type": "gemini", "content": [{"text": "Done."}]}
    for rows, context in (([reply, repeated], 900), ([reply, filler, repeated], None)):
        (path := tmp_path / "chat.jsonl").write_bytes(lines_of(rows))
        assert (
            read_gauge("gemini", str(path)).items() >= {"model": "pro", "context": context}.items()
        )
    summary = {"role": "assistant", "summary": True}
    for done in ({"role": "compaction", "status": "completed"}, summary | {"finish": "stop"}):
        assert opencode.gauge_in(done, "") == {"context": None}
    for undone in ({"role": "compaction", "status": "failed"}, summary):
        assert opencode.gauge_in(undone, "") == {}
