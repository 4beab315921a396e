"""The live page in Chromium: how soon it shows a hook's event, and what it costs to keep open."""

import statistics
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import psutil
from playwright.sync_api import Browser, Page

from agent_board.hooks.recording.recorder import record
from benchmarks.boards import Filler
from benchmarks.hooks import Hooks
from benchmarks.measure import Result, bare_seconds, fresh_home
from tests.support.page.serving import Server, chromium
from tests.support.sandbox import Home

UPDATES = 60
IDLE_SECONDS = 30
EVENTS = 10_000
_PAUSE = 0.3
_NOTE_WHEN_SHOWN = """([id, text]) => {
  const list = document.getElementById(id);
  window.shownAt = new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      if (!list.textContent.includes(text)) return;
      observer.disconnect();
      list.offsetHeight; // The time includes the layout.
      resolve(Date.now() / 1000);
    }).observe(list, { subtree: true, childList: true });
  });
}"""


def run() -> Iterator[Result]:
    with fresh_home() as browser_home, chromium(browser_home.path) as browser:
        for tasks, label, limit in ((20, "20 sessions", 15), (2000, "2,000 tasks", 40)):
            with fresh_home() as home:
                Filler(home).sessions(tasks)
                hooks = Hooks(home, "codex")
                with open_page(home, browser) as (page, server):
                    delays = [_delay(hooks, page, number) for number in range(UPDATES)]
                    p95 = statistics.quantiles(delays, n=20)[-1] / bare_seconds(home)
                    yield Result(f"hook exit to page update, p95, {label}", p95, limit=limit)
                    yield Result(f"idle, share of a core, {label}", _idle_percent(server), "%", 1)
                    yield Result(f"idle, memory, {label}", _megabytes(server), "MB", 90)
                    if tasks == 20:
                        yield from _after_many_events(home, page, server)


@contextmanager
def open_page(home: Home, browser: Browser) -> Iterator[tuple[Page, psutil.Process]]:
    server = Server(home)
    try:
        with browser.new_page() as page:
            page.goto(server.link)
            page.locator(".chart label").first.wait_for()
            yield page, psutil.Process(server.process.pid)
    finally:
        server.stop()


def _delay(hooks: Hooks, page: Page, number: int) -> float:
    prompt = f"Now try variant {number:04}"
    event = {"hook_event_name": "UserPromptSubmit", "prompt": prompt}
    return delay_until_shown(hooks, page, event, "shelves", prompt)


def delay_until_shown(
    hooks: Hooks, page: Page, event: Mapping[str, object], list_id: str, text: str
) -> float:
    page.evaluate(_NOTE_WHEN_SHOWN, [list_id, text])
    time.sleep(_PAUSE)
    hooks.time({**event})
    exited_at = time.time()
    time.sleep(_PAUSE)  # Asking at once would compete with what is measured.
    return float(page.evaluate("window.shownAt")) - exited_at


def _idle_percent(server: psutil.Process) -> float:
    server.cpu_percent()
    time.sleep(IDLE_SECONDS)
    return server.cpu_percent()


def _megabytes(server: psutil.Process) -> float:
    return server.memory_info().rss / 1e6


def _after_many_events(home: Home, page: Page, server: psutil.Process) -> Iterator[Result]:
    def play(numbers: range) -> tuple[float, float]:
        """Whole turns, each of which raises and clears a card. Returns both sides' memory."""
        for number in numbers:
            text = f"Go on with part {number}" if number % 2 else f"Should I keep part {number}?"
            kind = "prompt" if number % 2 else "turn_end"
            record(home.paths, "codex", {"kind": kind, "session": f"s{number % 7}", "text": text})
            time.sleep(0.005)
        page.get_by_text(f"part {numbers[-1]}").first.wait_for()
        tools.send("HeapProfiler.collectGarbage")
        return _megabytes(server), tools.send("Runtime.getHeapUsage")["usedSize"] / 1e6

    tools = page.context.new_cdp_session(page)
    warm, warm_tab = play(range(1000))
    after, after_tab = play(range(1000, 1000 + EVENTS))
    yield Result(f"memory after {EVENTS:,} more events", after, "MB", 100)
    yield Result("its growth over those events", after - warm, "MB", 5)
    yield Result("the growth of the tab's script heap", after_tab - warm_tab, "MB", 5)
