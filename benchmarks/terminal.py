"""The terminal board under tmux, from a key to the screen, with tmux's own delay."""

import itertools
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.boards import Filler
from benchmarks.measure import Result, bare_seconds, fresh_home
from tests.support.board.attended import Attended
from tests.support.harness.terminal import Terminal
from tests.support.sandbox import PROGRAM, Home

_ROUNDS = 9
_LINES = 5000
_PART = "## Part {n}\n\nThe **cart** keeps `total_{n}` in cents.\n\n- one\n- two\n\n"
_NO_FREEZE_MS = 250


def run() -> Iterator[Result]:
    with fresh_home() as home:
        Filler(home).sessions(20)
        Attended(home, "short", "Report").stop("".join(_PART.format(n=n) for n in range(10)))
        with _board(home, "Report") as terminal:
            opening = []
            for _ in range(_ROUNDS):
                opening.append(_until_shown(terminal, "Enter", "(?s)❯ Report.*• two"))
                _until_shown(terminal, "Escape", "agent-board")
        yield Result(
            "a session's screen opens", statistics.median(opening) / bare_seconds(home), limit=15
        )
    with fresh_home() as home:
        _change_every_line(home)
        with _board(home, "Rename") as terminal:
            yield from _long_text(terminal, "Enter", "Part 0", f"a message of {_LINES:,} lines")
            yield from _long_text(terminal, "D", "- total_0 =", f"a diff of {_LINES:,} lines")


def _change_every_line(home: Home) -> None:
    def write(call: str) -> None:
        lines = (f"total_{n} = {call}(cart, {n})\n" for n in range(_LINES // 2))
        (home.project / "cart.py").write_text("".join(lines))

    write("add_up")
    git = ["git", "-c", "user.name=B", "-c", "user.email=b@example.com"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *arguments], cwd=home.project, env=home.env, check=True)
    time.sleep(1)  # Git's log counts whole seconds, and the commit is not to be the session's.
    session = Attended(home, "long", "Rename")
    write("sum_of")
    session.stop("".join(_PART.format(n=n) for n in range(_LINES // 7)))


def _long_text(terminal: Terminal, key: str, start: str, name: str) -> Iterator[Result]:
    """The rest is laid out behind the first screen, so that is when keys would have to wait."""
    first_screen = _until_shown(terminal, key, rf"(?s)↓ \d\d+ more.*{re.escape(start)}")
    yield Result(f"{name}, to its first screen", 1000 * first_screen, "ms")
    steps = itertools.cycle([("Space", False), ("g", True)])
    waits = [
        _until_shown(terminal, key, start, shown) for key, shown in itertools.islice(steps, 40)
    ]
    yield Result(f"{name}, the slowest of 40 keys", 1000 * max(waits), "ms", _NO_FREEZE_MS)


@contextmanager
def _board(home: Home, title: str) -> Iterator[Terminal]:
    """With the task of that title selected."""
    # Textual otherwise waits a tenth of a second to see whether an Escape begins a sequence.
    env = home.env | {"ESCDELAY": "1"}
    terminal = Terminal([PROGRAM, "--watch"], f"{home.path}/tmux", home.project, env)
    try:
        terminal.wait_for("? keys")
        terminal.keys("/", title, "Enter")
        terminal.wait_for("Showing only")
        yield terminal
    finally:
        terminal.tmux("kill-server")


def _until_shown(terminal: Terminal, key: str, pattern: str, shown: bool = True) -> float:
    start = time.perf_counter()
    terminal.keys(key)
    while bool(re.search(pattern, terminal.screen())) != shown:
        if time.perf_counter() - start > 30:
            raise TimeoutError(terminal.screen())
    return time.perf_counter() - start
