"""How often each operation starts `bd`, which costs far more than anything that we do."""

import json
import shlex
import time
from collections.abc import Iterator

from benchmarks.measure import Result, bare_seconds, fresh_home
from tests.support.lifecycle.workspace import (
    BIN,
    IMPLEMENTED,
    Workspace,
    initialise,
    planned,
    story,
    task_plan,
)
from tests.support.sandbox import Home


class Counter:
    """Stands before the real `bd` on PATH, and logs each start."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._log = home.path / "calls"
        shim = home.path / "shim/bd"
        shim.parent.mkdir()
        log, real = shlex.quote(str(self._log)), shlex.quote(str(BIN / "bd"))
        shim.write_text(f'#!/bin/sh\necho >> {log}\nexec {real} "$@"\n')
        shim.chmod(0o755)
        home.env["PATH"] = f"{shim.parent}:{home.env['PATH']}"
        self.printed = ""
        self.seconds = 0.0

    def calls(self, *args: str, stdin: object = "") -> int:
        self._log.write_text("")
        start = time.perf_counter()
        self.printed = self._home.run(*args, stdin=stdin).stdout
        self.seconds = time.perf_counter() - start
        return len(self._log.read_text())

    def submit(self, result: object) -> int:
        ticket = json.loads(self.printed)["ticket"]
        return self.calls("lifecycle", "submit", ticket, "--json", stdin=result)


def run() -> Iterator[Result]:
    with fresh_home() as initialised:
        initialise(initialised)
        for size in (1, 200):
            with fresh_home() as home:
                yield from _story_of(size, Workspace(home, initialised))


def _story_of(size: int, beads: Workspace) -> Iterator[Result]:
    beads.seed(story("t-s", "breakdown"))
    count, go_on = Counter(beads.home), ("lifecycle", "next", "t-s", "--json")

    bare = bare_seconds(beads.home)

    def result(name: str, calls: int, limit: int | None = None) -> Result:
        took = f" ({count.seconds / bare:.0f}x)" if calls else ""
        return Result(f"{name}, {size} {'Task' if size == 1 else 'Tasks'}{took}", calls, "", limit)

    count.calls(*go_on)
    plan = task_plan(*(planned(f"k{number}") for number in range(size)))
    yield result("`submit` of a Breakdown", count.submit(plan))
    yield result("`next` at the gate", count.calls(*go_on), 4)
    yield result("Reading the board", count.calls("--json") + count.calls(), 0)

    event = {"session_id": "s1", "cwd": str(beads.home.project)}
    hooks = [{"hook_event_name": "SessionStart", "source": "resume"}] + [
        {"hook_event_name": "UserPromptSubmit", "prompt": prompt}
        for prompt in ("$agent-board-lifecycle continue", "approve t-s")
    ]
    yield result(
        "Hooks", sum(count.calls("--codex-event", stdin=event | each) for each in hooks), 0
    )

    beads.answer("t-s")
    yield result("`next` that approves and claims", count.calls(*go_on))
    yield result("`status`", count.calls("lifecycle", "status"), 4)
    yield result("`next` on a claimed Task", count.calls(*go_on), 4)
    yield result("`submit` for review", count.submit(IMPLEMENTED))
