"""The commands that no other benchmark times, on a small and a large board."""

import itertools
import json
import time
from collections.abc import Iterator
from functools import partial

from benchmarks.boards import Filler
from benchmarks.measure import Result, board_command, command_ratio, fresh_home, ratio, seconds
from tests.support.sandbox import Home

_numbers = itertools.count()
_RUNS = 9
_ratio = partial(command_ratio, runs=_RUNS)
# The filler's Claude Code sessions: one that runs a turn, and one that is closed.
_RUNNING, _CLOSED = f"{3:036x}", f"{19:036x}"


def run() -> Iterator[Result]:
    with fresh_home() as home:
        for args in (["--help"], ["send", "--help"], ["--version"], ["completion", "bash"]):
            yield Result(f"`{' '.join(args)}`", _ratio(home, *args))
        yield Result("`devices`", _ratio(home, "devices"))
    for size in (20, 2000):
        with fresh_home() as home:
            Filler(home).sessions(size, live=18)
            for name, value in itertools.chain(_sessions(home), _tasks(home)):
                yield Result(f"{name}, {size:,} sessions", value)


def _sessions(home: Home) -> Iterator[tuple[str, float]]:
    window = {"used_percentage": 40, "resets_at": int(time.time()) + 3600}
    given = json.dumps({"rate_limits": {"five_hour": window}}).encode()
    as_claude = board_command("--status"), given, {"CLAUDE_PROJECT_DIR": str(home.project)}
    refused_jump = f"! {board_command('jump', _RUNNING)} 2>/dev/null"

    yield "Claude Code's status line", ratio(home, lambda: seconds(home, *as_claude), _RUNS)
    yield "`sessions`", _ratio(home, "sessions")
    yield "`stop`", _ratio(home, "stop", _RUNNING)
    yield "`send --list`", _ratio(home, "send", _RUNNING, "--list")
    yield "`jump` that finds no pane", ratio(home, lambda: seconds(home, refused_jump), _RUNS)
    yield "`resume --print`", _ratio(home, "resume", _CLOSED, "--print")


def _tasks(home: Home) -> Iterator[tuple[str, float]]:
    def after(earlier: str, command: str) -> float:
        """Each run has a new task, whose title takes the place of TASK."""
        title = f"Chore-{next(_numbers):04}"
        home.call("add", title)
        if earlier:
            home.call(earlier, title)
        return seconds(home, board_command(*command.replace("TASK", title).split()))

    for earlier, command in (
        ("tick", "untick TASK"),
        ("", "edit TASK --note Soon"),
        ("", "remove TASK"),
        ("remove", "restore TASK"),
        ("tick", "undo"),
    ):
        measured = ratio(home, lambda e=earlier, c=command: after(e, c), _RUNS)
        yield f"`{command.split()[0]}`", measured
    yield "`restore` (the list)", _ratio(home, "restore")
