"""A session's pane in Chromium: how soon it opens, and whether a long diff holds the page up."""

import statistics
from collections.abc import Iterator

from playwright.sync_api import Page

from benchmarks.boards import Filler
from benchmarks.measure import Result, bare_seconds, fresh_home
from benchmarks.page import open_page
from tests.support.drive import Session
from tests.support.page.serving import chromium
from tests.support.page.talking import LONG_RESULT, commit_files, take_turn
from tests.support.sandbox import Home

_ROUNDS = 9
_DIFF_LINES = 5000
# Clicks, and draws frames until there are enough of what is awaited. Gives the seconds that this
# took, and the longest that one frame did.
_TIME_CLICK = """async (control, [awaited, count]) => {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const start = performance.now();
  let [last, longest] = [start, 0];
  control.click();
  do {
    await frame();
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  } while (document.querySelectorAll(awaited).length < count);
  return [(last - start) / 1000, longest / 1000];
}"""


def run() -> Iterator[Result]:
    with fresh_home() as browser_home, chromium(browser_home.path) as browser:
        for size in (20, 2000):
            with fresh_home() as home:
                Filler(home).sessions(size)
                _review_and_rewrite(home)
                with open_page(home, browser) as (page, _):
                    bare = bare_seconds(home)
                    first, *later = (_open(page, number) / bare for number in range(_ROUNDS))
                    name, limit = f"{size:,} sessions", 15 if size == 20 else None
                    yield Result(f"a pane opens, {name}", statistics.median(later), limit=limit)
                    yield Result(f"the server's first pane, {name}", first, limit=limit)
                    if size == 20:
                        yield from _long_diff(page, bare)


def _review_and_rewrite(home: Home) -> None:
    def table(rate: int) -> str:
        return "".join(f"price({n}, rate={rate}, unit='kg')\n" for n in range(_DIFF_LINES // 2))

    commit_files(home, {"prices.py": table(1)})
    for number in range(_ROUNDS):  # No two messages are the same, so each has to be parsed.
        session = Session(home, session_id=f"review-{number}")
        take_turn(session, f"Review part {number}", f"{number}\n\n{LONG_RESULT}")
    (home.project / "prices.py").write_text(table(2))


def _open(page: Page, number: int) -> float:
    link = page.get_by_role("link", name=f"Review part {number}")
    return float(link.evaluate(_TIME_CLICK, ["#pane .markdown", 1])[0])


def _long_diff(page: Page, bare: float) -> Iterator[Result]:
    tab = page.get_by_role("tab", name="Changes")
    whole, longest = tab.evaluate(_TIME_CLICK, ["#pane :is(ins, del)", _DIFF_LINES])
    yield Result(f"a {_DIFF_LINES:,}-line diff is all there", whole / bare)
    yield Result("the longest frame meanwhile", longest * 1000, "ms", 100)
