"""What the watcher costs: its start, in a hook's time, and its life beside 20 sessions."""

import os
import statistics
import time
from collections.abc import Callable, Iterator

import psutil

from benchmarks.boards import Filler
from benchmarks.hooks import Hooks
from benchmarks.measure import Result, bare_seconds, check_hooks_ran, fresh_home
from tests.support.alerts import Desktop, Watchers
from tests.support.board.live import write_settings
from tests.support.harness.processes import is_alive, kill
from tests.support.sandbox import Home, wait_until

PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": "Speed up the export"}
IDLE_SECONDS = 60


def run() -> Iterator[Result]:
    with fresh_home() as home:
        Filler(home).sessions(20)
        Filler(home).transcripts(megabytes=5)
        desktop, hooks = Desktop(home), Hooks(home, "claude")
        write_settings(home, 'lang = "en"')  # Parsing it would cost a hook more than the start.
        watchers = Watchers(home)

        def starting() -> float:
            elapsed = hooks.time(PROMPT)
            watcher = watchers.one()
            watcher.kill()
            wait_until(lambda: not is_alive(watcher))
            os.unlink(home.paths.watcher_lock)
            return elapsed

        def paused() -> float:
            """A pause follows it, as one follows `starting`: an idle core is slow to wake."""
            elapsed = hooks.time(PROMPT)
            time.sleep(0.1)
            return elapsed

        try:
            added = _added(home, starting, paused, runs=21)
            yield Result("added to the hook that starts it", added, limit=0.5)
            hooks.time(PROMPT)
            watcher = watchers.one()
            wait_until(desktop)  # Some sessions ask a question, so it has loaded all it needs.
            call = [{**payload, "session_id": hooks.session.id} for payload in hooks.tool_call]
            with fresh_home() as unwatched:
                Filler(unwatched).sessions(20)
                other = Hooks(unwatched, "claude")
                added = _added(home, lambda: hooks.time(*call), lambda: other.time(*call))
            yield Result("added to a tool call's hooks", added, limit=0.05)
            yield from _idle(watcher)
        finally:
            kill(watchers())
        check_hooks_ran(home)


def _added(home: Home, on: Callable[[], float], off: Callable[[], float], runs: int = 101) -> float:
    """The median difference from a run with the watcher turned off, over the bare interpreter."""
    differences = []
    for _ in range(runs):
        with_watcher = on()
        home.env["AGENT_BOARD_WATCHER"] = "0"
        differences.append(with_watcher - off())
        del home.env["AGENT_BOARD_WATCHER"]
    return statistics.median(differences) / bare_seconds(home)


def _idle(watcher: psutil.Process) -> Iterator[Result]:
    time.sleep(5)
    share = watcher.cpu_percent(IDLE_SECONDS)
    yield Result("idle, 20 sessions: share of a core", share, "%", limit=0.5)
    yield Result("idle, 20 sessions: memory", watcher.memory_info().rss / 1e6, "MB", limit=35)
