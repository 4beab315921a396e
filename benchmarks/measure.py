"""What the benchmarks share: a throw-away home, timing against the bare interpreter, results."""

import multiprocessing
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.harness import network
from tests.support.sandbox import PROGRAM, Home

BARE = shlex.join([sys.executable, "-I", "-S", "-c", "pass"])
# A child's peak memory starts from its parent's, so a small parent has to start it.
_PEAK = "import os,sys;os.spawnv(os.P_WAIT,'/bin/sh',['sh','-c',sys.argv[1]]);import resource as r;print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss,file=sys.stderr)"  # noqa: E501


@dataclass(frozen=True)
class Result:
    """A benchmark module has `run() -> Iterator[Result]`."""

    name: str
    value: float
    unit: str = "x"  # "x" is a ratio to the bare interpreter's start
    limit: float | None = None

    @property
    def over(self) -> bool:
        return self.limit is not None and self.value > self.limit


def print_results(title: str, results: Iterator[Result]) -> bool:
    """As a Markdown table. Returns whether any is over its limit."""
    over = False
    print(f"\n| {title} | Measured | Limit |\n|---|--:|--:|", flush=True)
    for result in results:
        unit = result.unit if result.unit in ("x", "%", "") else f" {result.unit}"
        value = f"{result.value:z.{1 if result.value < 100 else 0}f}".removesuffix(".0")
        limit = "" if result.limit is None else f"{result.limit:g}{unit}"
        mark = " (over)" if result.over else ""
        print(f"| {result.name} | {value}{unit}{mark} | {limit} |", flush=True)
        over |= result.over
    return over


@contextmanager
def fresh_home() -> Iterator[Home]:
    with tempfile.TemporaryDirectory(prefix="agent-board-") as folder:
        yield Home(Path(folder) / "home")


def without_network(measure: Callable[..., list[Result]], *args: object) -> list[Result]:
    """In a process of its own, since there is no way back out of the network namespace."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork"), network.isolate) as pool:
        return pool.submit(measure, *args).result()


def board_command(*args: str) -> str:
    return shlex.join([str(PROGRAM), *args])


def seconds(
    home: Home, command: str, stdin: bytes = b"", env: dict[str, str] | None = None
) -> float:
    """One run through `sh -c`, as agents start hooks."""
    start = time.perf_counter()
    subprocess.run(
        ["/bin/sh", "-c", command],
        input=stdin,
        stdout=subprocess.DEVNULL,
        env={**home.env, **(env or {})},
        cwd=home.project,
        check=True,
    )
    return time.perf_counter() - start


def bare_seconds(home: Home, runs: int = 41) -> float:
    return statistics.median(seconds(home, BARE) for _ in range(runs))


def ratio(home: Home, timed: Callable[[], float], runs: int = 41) -> float:
    """The median of `timed` over that of the bare interpreter, run turn about."""
    timed()
    pairs = [(timed(), seconds(home, BARE)) for _ in range(runs)]
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    return ours / bare


def command_ratio(home: Home, *args: str, runs: int = 41) -> float:
    """The `ratio` of `agent-board` with those arguments."""
    return ratio(home, lambda: seconds(home, board_command(*args)), runs)


def peak_megabytes(home: Home, command: str, stdin: bytes = b"") -> float:
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", _PEAK, command],
        input=stdin,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=home.env,
        cwd=home.project,
        check=True,
    )
    return int(done.stderr.split()[-1]) * (1 if os.uname().sysname == "Darwin" else 1024) / 1e6


def check_hooks_ran(home: Home) -> None:
    """A hook that fails is quick and exits 0, so only the board can tell."""
    if notices := home.board()["notices"]:
        raise RuntimeError(notices)
