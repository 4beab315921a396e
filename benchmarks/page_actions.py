"""From a key or a click on the page to its result there, with Playwright's own delay."""

import statistics
import time
from collections.abc import Callable, Iterator

from playwright.sync_api import Page

from benchmarks.boards import Filler
from benchmarks.measure import Result, bare_seconds, fresh_home
from benchmarks.page import open_page
from tests.support.page.serving import chromium
from tests.support.sandbox import Home

_ROUNDS = 9
_SHOWN = "([where, text, count]) => [...document.querySelectorAll(where)].filter((each) => each.textContent.includes(text)).length === count"  # noqa: E501


def run() -> Iterator[Result]:
    with fresh_home() as browser_home, chromium(browser_home.path) as browser:
        for size in (20, 2000):
            with fresh_home() as home:
                Filler(home).sessions(size)
                with open_page(home, browser) as (page, _):
                    rounds = [_round(home, page, f"Errand {n:04}") for n in range(_ROUNDS)]
                bare = bare_seconds(home)
                for action in rounds[0]:
                    median = statistics.median(each[action] for each in rounds)
                    yield Result(f"{action}, {size:,} sessions", median / bare)


def _round(home: Home, page: Page, title: str) -> dict[str, float]:
    def timed(act: Callable[[], object], where: str, text: str, count: int) -> float:
        start = time.perf_counter()
        act()
        page.wait_for_function(_SHOWN, arg=[where, text, count])
        return time.perf_counter() - start

    def press(key: str) -> Callable[[], None]:
        return lambda: page.keyboard.press(key)

    times = {"search": timed(lambda: page.get_by_label("Search").fill(title), ".row", "", 0)}
    page.get_by_label("Search").blur()
    page.keyboard.type(f"a{title}")
    times["add"] = timed(press("Enter"), ".row", title, 1)
    page.get_by_role("dialog").wait_for(state="hidden")
    page.keyboard.press("j")
    times["tick"] = timed(press("t"), "#done .row", title, 1)
    times["archive"] = timed(press("A"), ".row", title, 0)
    timed(lambda: home.run("ask", title), ".card", title, 1)
    page.keyboard.press("n")
    times["dismiss"] = timed(press("x"), ".card:not(.gone)", title, 0)
    timed(lambda: page.get_by_label("Search").fill(""), ".row", title, 0)
    page.locator(".row").first.wait_for()
    return times
