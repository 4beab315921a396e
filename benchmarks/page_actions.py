"""From a key or a click on the page to its result there, with Playwright's own delay."""

import statistics
import time
from collections.abc import Callable, Iterator

from playwright.sync_api import Page

from benchmarks.boards import Filler
from benchmarks.measure import Result, bare_seconds, fresh_home
from benchmarks.page import open_page
from tests.support.board.live import Recorded
from tests.support.page.serving import chromium
from tests.support.sandbox import Home

_ROUNDS = 9
_LIMIT = 15
_SHOWN = "([where, text, count]) => [...document.querySelectorAll(where)].filter((each) => each.textContent.includes(text)).length === count"  # noqa: E501


def run() -> Iterator[Result]:
    with fresh_home() as browser_home, chromium(browser_home.path) as browser:
        for sessions, written, board in (
            (20, 0, "20 sessions"),
            (2000, 0, "2,000 sessions"),
            (20, 2000, "2,000 tasks in the progress file"),
        ):
            with fresh_home() as home:
                Filler(home).sessions(sessions)
                Filler(home).written_tasks(written)
                with open_page(home, browser) as (page, _):
                    rounds = [_Round(home, page, f"Errand {n:04}").play() for n in range(_ROUNDS)]
                bare = bare_seconds(home)
                for action in rounds[0]:
                    median = statistics.median(each[action] for each in rounds)
                    yield Result(f"{action}, {board}", median / bare, limit=_LIMIT)


class _Round:
    """Every action in turn, with a search that leaves only this round's tasks on the page."""

    def __init__(self, home: Home, page: Page, title: str) -> None:
        self._home, self._page, self._title = home, page, title
        self._times: dict[str, float] = {}

    def play(self) -> dict[str, float]:
        search = self._page.get_by_label("Search")
        self._time("search", lambda: search.fill(self._title), ".row", 0, "")
        search.blur()
        self._change_a_task()
        self._answer_cards()
        Recorded(self._home, self._title).stop()
        self._select(".row.unread .summary")
        self._press("mark as read", "m", ".row.unread", 0)
        search.fill("")
        self._page.locator(".row").nth(5).wait_for()
        return self._times

    def _change_a_task(self) -> None:
        page = self._page
        page.keyboard.type(f"a{self._title}")
        self._press("add", "Enter", "#waiting .row", 1)
        page.get_by_role("dialog").wait_for(state="hidden")
        self._select("#waiting .summary")
        self._press("tick", "t", "#done .row", 1)
        self._select("#done .summary")
        self._press("archive", "A", ".row", 0)
        self._select(".hit:has([data-key=B]) .summary")
        self._press("restore", "B", "#done .row", 1)
        self._select("#done .summary")
        self._press("untick", "U", "#waiting .row", 1)
        self._select("#waiting .summary")
        page.keyboard.press("e")
        page.get_by_role("dialog").get_by_label("Title").fill(edited := f"{self._title} soon")
        self._time("edit", lambda: page.keyboard.press("Enter"), ".row", 1, edited)
        page.get_by_role("dialog").wait_for(state="hidden")
        self._select("#waiting .summary")
        self._press("remove", "X", ".row", 0)
        page.locator("#toast").get_by_text("Removed").wait_for()
        self._press("undo", "u", ".row", 1)

    def _answer_cards(self) -> None:
        for action, key in (("dismiss", "x"), ("answer", "1")):
            self._home.run("ask", self._title, "Yes", "No")
            self._page.locator(".card:not(.gone)").wait_for()
            self._page.keyboard.press("n")
            self._press(action, key, ".card:not(.gone)", 0)

    def _select(self, where: str) -> None:
        self._page.locator(where).focus()

    def _press(self, action: str, key: str, where: str, count: int) -> None:
        self._time(action, lambda: self._page.keyboard.press(key), where, count, self._title)

    def _time(
        self, action: str, act: Callable[[], object], where: str, count: int, text: str
    ) -> None:
        """Until `count` of the elements at `where` hold `text`."""
        start = time.perf_counter()
        act()
        self._page.wait_for_function(_SHOWN, arg=[where, text, count])
        self._times[action] = time.perf_counter() - start
