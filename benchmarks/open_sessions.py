"""What our processes cost beside 20 open sessions of real agents: memory, and CPU while idle.

`python -m benchmarks.open_sessions PROGRAM [SESSIONS]` measures another installation instead.
"""

import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator

import psutil

from benchmarks.measure import Result, check_hooks_ran, fresh_home, print_results, without_network
from tests.support.alerts import Desktop, Watchers
from tests.support.harness.agents.claude import Claude
from tests.support.harness.agents.codex import Codex
from tests.support.harness.processes import Processes
from tests.support.harness.steps import Hold, McpCall, Say
from tests.support.sandbox import PROGRAM, wait_until

SESSIONS = 20
SETTLING_SECONDS, IDLE_SECONDS = 10, 60
KINDS = {"--mcp": "MCP servers", "--watcher": "watcher", "--await-reply": "waiters"}
LIMITS = {"RSS": 850, "PSS": 600, "idle CPU": 2}


def run(program: str = str(PROGRAM), sessions: int = SESSIONS) -> Iterator[Result]:
    yield from without_network(_measure, program, sessions)


def _measure(program: str, sessions: int) -> list[Result]:
    """Half are Claude Code, and half are Codex without its daemon, so each has a server."""
    with fresh_home() as home:
        processes, agents = Processes(), [Claude(home), Codex(home)]
        Desktop(home)  # The watcher starts only where it could show an alert.
        Watchers(home)
        try:
            for agent in agents:
                setup = [program, "setup", agent.name, "--trust"]
                subprocess.check_output(setup, env=home.env, cwd=home.project)
            for number in range(sessions):
                _open(agents[number % 2], f"Task {number:02}", is_busy=number % 5 == 0)
            time.sleep(SETTLING_SECONDS)
            check_hooks_ran(home)
            return list(_costs(processes.running(home.paths.data), sessions))
        finally:
            processes.end_all()
            for agent in agents:
                agent.close()


def _open(agent, title: str, *, is_busy: bool) -> None:
    """Each session reports once. Then it waits for its model, or for the person."""
    last = Hold(Say("That is done."))
    report = McpCall("board_report", {"title": title, "steps": ["- [x] Read", "- [~] Write"]})
    agent.model.play(report, last, when=title)
    terminal = agent.tui()
    terminal.send(title)
    last.wait()
    wait_until(lambda: title in agent.home.progress.read_text())
    if not is_busy:
        last.release()
        terminal.wait_for(last.then.text)


def _costs(ours: list[psutil.Process], sessions: int) -> Iterator[Result]:
    """A waiter is two processes: the launcher's shell, and Python."""
    before = {process: _cpu_seconds(process) for process in ours}
    time.sleep(IDLE_SECONDS)
    kinds = defaultdict(list)
    for process in ours:
        kinds[next((KINDS[w] for w in process.cmdline() if w in KINDS), "others")].append(process)
    if len(kinds["MCP servers"]) != sessions:
        raise RuntimeError(f"{len(kinds['MCP servers'])} servers for {sessions} sessions")
    for kind, group in [*sorted(kinds.items()), ("in all", ours)]:
        memory = [process.memory_full_info() for process in group]
        cpu = sum(_cpu_seconds(process) - before[process] for process in group)
        figures = {
            "RSS": (sum(each.rss for each in memory) / 1e6, "MB"),
            # PSS divides a shared page among its users. Only Linux has it.
            "PSS": (sum(getattr(each, "pss", each.rss) for each in memory) / 1e6, "MB"),
            "idle CPU": (100 * cpu / IDLE_SECONDS, "%"),
        }
        for name, (value, unit) in figures.items():
            limit = LIMITS[name] if group is ours else None
            yield Result(f"{kind} ({len(group)}): {name}", value, unit, limit)


def _cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:4])  # With the children that it has waited for.


if __name__ == "__main__":
    print_results("open_sessions", run(sys.argv[1], *map(int, sys.argv[2:])))
