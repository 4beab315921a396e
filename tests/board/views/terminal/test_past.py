"""The search's hits and the chart of usage on the terminal board."""

import asyncio
import os
import sqlite3
import time
from contextlib import closing
from unittest import mock

import pytest
from textual.events import Paste

from agent_board.board.core.times import DAY
from tests.support.board.live import Recorded, until
from tests.support.board.watcher import watch
from tests.support.past import Past, index_of, usage

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
def _in_the_home(home):
    """The board is in this process, and finds transcripts by its environment."""
    with mock.patch.dict(os.environ, home.env):
        yield


async def test_a_session_that_the_board_never_had_is_found_in_chinese_opened_and_resumed(home):
    Past(home).asked("修正登入頁面").says("登入已經修好了。")
    async with watch(home) as person:
        await person.press("/")
        person.app.post_message(Paste("登入"))
        await person.sees("Found in all time 1", "past session", "登入已經修好了。")
        await person.press("enter", "enter")
        await until(lambda: person.app.screen is person.app.view.session_screen)
        await person.sees("登入已經修好了。")
        await person.press("escape", "R")
        await person.sees("--resume old-one")


async def test_nothing_is_listed_twice_and_a_removed_task_is_brought_back_from_its_hit(home):
    Past(home, "Feed-the-quokka").asked("Feed the quokka").says("It had hay.")
    Recorded(home, "Feed the quokka").stop()
    home.call("add", "Wash the quokka", "--project", "zoo", "--note", "Warm water")
    home.call("remove", "Wash the quokka")
    async with watch(home) as person:
        await person.press("/", *"quokka", "enter")
        await person.sees("Waiting 1 ─", "Found in all time 1")
        await person.press("down")
        await person.sees("removed", "Warm water")
        await person.press("B")
        await person.sees("Waiting 2 ─")
        await person.press("escape", "/", *"hay")
        await person.sees("Found in all time 1", "on the board")


async def test_nothing_matches_is_said_only_once_everything_has_been_read(home):
    Past(home, "known").asked("Feed the quokka")
    usage(home)
    Past(home, "unread").asked("Wash the wombat")
    async with watch(home) as person:
        with closing(sqlite3.connect(index_of(home))) as db:
            db.execute("BEGIN IMMEDIATE")  # The indexer cannot finish.
            await person.press("/", *"wombat")
            await person.sees("Reading past sessions: 0%")
            assert "Nothing matches" not in person.screen()
        await person.sees("Wash the wombat")
        await person.press("s")
        assert "Wash the wombat" not in person.screen()
        await person.sees("Nothing matches.")


async def test_a_late_answer_does_not_replace_a_newer_one(home):
    Past(home, "one").asked("Feed the quokka")
    Past(home, "two").asked("Wash the wombat")
    async with watch(home) as person:
        search, held, release = person.board.search, asyncio.Event(), asyncio.Event()

        async def slow_for_q(query, *arguments, **options):
            found = await search(query, *arguments, **options)
            if query == "q":
                held.set()
                await release.wait()
            return found

        person.board.search = slow_for_q
        await person.press("/", "q")
        await until(held.is_set)
        await person.press("backspace", *"wom")
        await person.sees("Wash the wombat")
        release.set()
        await person.pilot.pause()
        assert "quokka" not in person.screen()


async def test_history_charts_usage_and_shows_no_unknown_cost_as_zero(home):
    Past(home, "priced", at=time.time() - DAY).asked("Feed the quokka").says()
    Past(home, "unpriced", at=time.time() - 3 * DAY).asked("Wash it").says(model="home-made")
    async with watch(home, size=(80, 30)) as person:
        await person.press("h", "tab")
        await person.sees("Cost, up to ~$0.0075 a day", "Estimate", " ? ", "cost unknown")
        assert "$0.00 " not in person.screen()
        await person.press("tab", "tab")
        await person.sees("claude-opus-4-6")
        await person.press("tab", "d")
        await person.sees("last 30 days", "Feed the quokka")


async def test_the_search_narrows_history(home):
    for title in ("Feed the quokka", "Wash the wombat"):
        home.call("add", title)
        home.call("tick", title)
    async with watch(home) as person:
        await person.press("/", *"wombat", "enter", "h")
        await person.sees("Only the tasks that match “wombat”", "last 7 days  1")
        assert "quokka" not in person.screen()
