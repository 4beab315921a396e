"""A session's model and context, and the warning on its row."""

import asyncio
import time

import pytest

from tests.support.board.live import board_on, until
from tests.support.metered import SONNET, MeteredClaude, only_session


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
    assert f"{SONNET} · context {percent}% of 200.0k" in home.call("show", "session-one").stdout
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
