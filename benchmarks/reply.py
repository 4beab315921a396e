"""From a click or a `send` to the real agent's next request to its model, and a waiter's cost.

A click is what a live view does for one: a fresh reading, then the reply path.
"""

import os
import statistics
import subprocess
import time
from collections.abc import Iterator

from agent_board.board.replies.deliveries import Reply
from benchmarks.measure import Result, bare_seconds, fresh_home, without_network
from tests.support.board.person import Director, live_cards, live_replies
from tests.support.harness.agents.claude import Claude
from tests.support.harness.agents.codex import Codex
from tests.support.harness.processes import Processes
from tests.support.harness.steps import Hold, Say, Shell
from tests.support.sandbox import PROGRAM, wait_until

ROUNDS = 9
IDLE_SECONDS = 20


def run() -> Iterator[Result]:
    for driver in (Claude, Codex):
        yield from without_network(_measure, driver)


def _measure(driver) -> list[Result]:
    with fresh_home() as home:
        processes, agent = Processes(), driver(home)
        os.environ.clear()
        os.environ.update(home.env)
        try:
            return list(_converse(home, agent, processes))
        finally:
            processes.end_all()
            agent.close()


def _converse(home, agent, processes) -> Iterator[Result]:
    agent.daemon = True
    agent.connect()
    command, closing = Shell("touch file", escalate=True), Say("Which database should I use?")
    # Each request comes only once the reply to the one before has reached the model.
    steps = [Hold(step) for _ in range(ROUNDS) for step in (closing, command)]
    steps[-1].then = Say("The shop is built.")
    agent.model.play(command, *steps)
    agent.tui().send("Build the shop")
    replies = [Reply((1,), "Not now"), Reply(text="SQLite")] * ROUNDS
    times = [_click(home, *pair) for pair in zip(replies, steps, strict=True)]
    bare = bare_seconds(home)
    for name, part in (("a permission", times[0::2]), ("a closing question", times[1::2])):
        ratio = statistics.median(part) / bare
        yield Result(f"{agent.name}: click to model, {name}", ratio, limit=50)
    ratio = statistics.median(_send(home, agent) for _ in range(ROUNDS)) / bare
    yield Result(f"{agent.name}: `send` to model, with its own start", ratio, limit=20)
    if agent.name == "claude":
        yield from _idle_waiter(processes)


def _click(home, reply: Reply, next_request: Hold) -> float:
    replies = live_replies(home)
    wait_until(lambda: any(replies.status(card)["open"] for card in live_cards(home)))
    time.sleep(0.5)  # A person reads first, by when the agent has drawn its screen.
    start = time.perf_counter()
    (card,) = live_cards(home)
    outcome = replies.send(card, reply)
    assert outcome.state in ("sent", "delivered"), outcome
    next_request.wait()
    elapsed = time.perf_counter() - start
    next_request.release()
    return elapsed


def _send(home, agent) -> float:
    director, next_request = Director(home), Hold(Shell("ls"))
    director.wait_for_turn("ended")
    # Without a tool call in each turn, Claude Code would soon stop waking.
    agent.model.play(next_request, Say("That is done."))
    command = [PROGRAM, "send", director.session, "Carry on"]
    time.sleep(1)
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as sending:
        next_request.wait()
        elapsed = time.perf_counter() - start
    assert sending.returncode == 0
    director.wait_for_turn("running")
    next_request.release()
    return elapsed


def _idle_waiter(processes) -> Iterator[Result]:
    time.sleep(2)
    (waiter,) = processes.running("hooks.entry")
    yield Result("a waiting hook: share of a core", waiter.cpu_percent(IDLE_SECONDS), "%", limit=1)
    yield Result("a waiting hook: memory", waiter.memory_info().rss / 1e6, "MB")
