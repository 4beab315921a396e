"""`usage` beside ccusage, and `search`, on 700 MB of transcripts; memory on ten times as much.

It installs ccusage from npm into the test tools' folder, and needs 8 GB of temporary space.
"""

import json
import resource
import shlex
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import psutil

from benchmarks.boards import Filler
from benchmarks.corpus import Corpus
from benchmarks.measure import Result, board_command, fresh_home, ratio, seconds
from tests.support.past import index_of
from tests.support.sandbox import PROGRAM, TOOLS, Home

CCUSAGE = "ccusage@20.0.24"
SIZE = 700_000_000
_COUNTS = ("inputTokens", "outputTokens", "cacheCreationTokens", "cacheReadTokens")
_USAGE = board_command("usage", "--json")


def run() -> Iterator[Result]:
    with fresh_home() as home:
        corpus = Corpus(home)
        corpus.grow_to(SIZE)
        Filler(home).sessions(20)
        yield from beside_ccusage(home, corpus)
        yield from searches(home)
        yield from ten_times(home, corpus)


def _ccusage() -> list[str]:
    """Its native program, without the Node.js launcher that would slow it."""
    prefix = TOOLS / CCUSAGE
    if not prefix.exists():
        install = ["npm", "install", "--prefix", str(prefix), "--no-audit", "--no-fund", CCUSAGE]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
    (program,) = prefix.glob("node_modules/@ccusage/*/bin/ccusage")
    program.chmod(0o755)  # The launcher does this on its first run.
    return [str(program), "claude", "daily", "--offline", "--json"]


def _timed(home: Home, command: str) -> tuple[float, float]:
    """Seconds on the clock, and of all cores."""

    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    return seconds(home, command), used() - before


def beside_ccusage(home: Home, corpus: Corpus) -> Iterator[Result]:
    command = _ccusage()
    printed = subprocess.run(command, env=home.env, check=True, capture_output=True).stdout
    theirs = json.loads(printed)["totals"]
    ours = json.loads(home.run("usage", "--json").stdout)["totals"]
    difference = sum(abs(ours[key] - theirs[key]) for key in _COUNTS)
    yield Result("Tokens on which the totals differ", difference, "", 0)
    yield Result("Difference in cost", 100 * abs(ours["cost"] / theirs["totalCost"] - 1), "%", 0.1)
    yield Result("The index's size", index_of(home).stat().st_size / 1e6, "MB")
    cases: list[tuple[str, Callable[[], None], int]] = [
        ("First `usage`", index_of(home).unlink, 200),
        ("`usage` with the index current", lambda: None, 20),
        ("`usage` after one more turn", corpus.one_more_turn, 20),
    ]
    for name, prepare, limit in cases:
        runs = []
        for _ in range(5):
            prepare()
            runs.append((*_timed(home, _USAGE), *_timed(home, shlex.join(command))))
        wall, cpu, their_wall, their_cpu = map(statistics.median, zip(*runs, strict=True))
        yield Result(name, 1000 * wall, "ms")
        yield Result("The same, of ccusage's time", 100 * wall / their_wall, "%", limit)
        yield Result("The same, of its CPU time", 100 * cpu / their_cpu, "%")


def searches(home: Home) -> Iterator[Result]:
    for words in (["nowhere-at-all"], ["the"], ["migration", "tests", "pass"], ["測試"]):
        measured = ratio(home, partial(seconds, home, board_command("search", *words)), runs=21)
        yield Result(f"`search {' '.join(words)}`", measured, limit=12)


def ten_times(home: Home, corpus: Corpus) -> Iterator[Result]:
    if shutil.disk_usage(home.path).free < 11 * SIZE:
        raise RuntimeError(f"{home.path} has too little room for ten times the transcripts")
    corpus.grow_to(10 * SIZE)
    index_of(home).unlink()
    for name, *args in (
        ("first `usage`", "usage"),
        ("`usage`", "usage"),
        ("`search`", "search", "e"),
    ):
        yield Result(f"Ten times the size: {name}, memory", _peak(home, *args), "MB", 100)
        if "first" not in name:
            yield Result("The same, time", 1000 * seconds(home, board_command(*args)), "ms")


def _peak(home: Home, *args: str) -> float:
    """Of the command and its workers together. A page that they share counts once, on Linux."""
    peak = 0
    with psutil.Popen([PROGRAM, *args], env=home.env, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [each.memory_full_info() for each in (process, *process.children())]
                peak = max(peak, sum(getattr(each, "pss", each.rss) for each in family))
            time.sleep(0.02)
    if process.returncode:
        raise RuntimeError(f"{args[0]} failed")
    return peak / 1e6
