"""Another machine behind a real sshd on loopback: how soon its card shows on this one's page."""

import statistics
from collections.abc import Iterator

from playwright.sync_api import Page

from benchmarks.boards import Filler
from benchmarks.hooks import Hooks
from benchmarks.measure import Result, bare_seconds, board_command, fresh_home, seconds
from benchmarks.page import delay_until_shown, open_page
from tests.support.page.serving import chromium
from tests.support.sshd import SshMachine

CARDS = 40


def run() -> Iterator[Result]:
    with fresh_home() as browser_home, chromium(browser_home.path) as browser:
        for tasks, label, limit in ((20, "20 sessions", 30), (2000, "2,000 tasks", None)):
            with fresh_home() as home, SshMachine(home.path.parent / "box", home) as box:
                Filler(box.home).sessions(tasks)
                hooks = Hooks(box.home, "codex")
                text = seconds(home, board_command("--remote", "box")) / bare_seconds(home)
                box.follow()
                with open_page(home, browser) as (page, _):
                    page.locator(".host").first.wait_for()
                    delays = [_delay(hooks, page, number) for number in range(CARDS)]
                p95 = statistics.quantiles(delays, n=20)[-1] / bare_seconds(home)
                yield Result(f"far hook exit to card on the page, p95, {label}", p95, limit=limit)
                yield Result(f"the text board with that machine, {label}", text)


def _delay(hooks: Hooks, page: Page, number: int) -> float:
    hooks.time({"hook_event_name": "UserPromptSubmit", "prompt": "Go on"})
    asked = f"Which of the variants {number:04} should I use?"
    stop = {"hook_event_name": "Stop", "last_assistant_message": asked}
    return delay_until_shown(hooks, page, stop, "needs", asked)
