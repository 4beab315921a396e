"""The meters on the terminal board, at its least size."""

import time

import pytest

from agent_board.board.core.times import DAY, HOUR
from tests.support.board.watcher import watch
from tests.support.metered import MeteredClaude

pytestmark = pytest.mark.anyio

SOON, LATER = int(time.time()) + 3 * HOUR, int(time.time()) + 3 * DAY


async def test_a_new_reading_shows_and_a_sessions_screen_has_all_four_meters(home):
    session = MeteredClaude(home).requests(171_000, "claude-sonnet-4-5-20250929").stops()
    async with watch(home) as person:
        await person.sees("⚠", "context 85% full")
        session.refreshes_status((42, SOON), (13, LATER))
        await person.sees("claude  5h", "42% resets", "13% resets")
        await person.press("enter")
        await person.sees(
            "claude-sonnet-4-5", "context 85% of 200k · 171.5k tokens used · ~$0.06 est."
        )


async def test_of_many_accounts_the_fullest_are_shown_and_an_old_one_says_so(home):
    for percent in (10, 95, 20, 30, 40):
        session = MeteredClaude(home, f"s{percent}", f".claude-of-a-long-name-{percent}")
        session.requests(100, at=time.time() - HOUR).refreshes_status((percent, SOON), (1, LATER))
    async with watch(home) as person:
        await person.sees("95%", "40%", "30%", " +2")
        assert person.screen().count("(as of ") == 3
        assert "10%" not in person.screen()
