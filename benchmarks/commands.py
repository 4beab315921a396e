"""The commands that write, setup and doctor, and the MCP tools."""

import asyncio
import itertools
import json
import statistics
import time
from collections.abc import Iterator
from functools import partial

import psutil
from mcp import Client, StdioServerParameters

from benchmarks.boards import Filler
from benchmarks.measure import (
    Result,
    bare_seconds,
    board_command,
    command_ratio,
    fresh_home,
    ratio,
    seconds,
)
from tests.support.mcp_client import started_server
from tests.support.sandbox import Home

MAX_MEGABYTES = 35
_LIMITS = {20: {"change": 6, "list": 6, "tidy": 7}, 2000: {"change": 10, "list": 17, "tidy": 17}}
_numbers = itertools.count()
_ratio = partial(command_ratio, runs=9)


def run() -> Iterator[Result]:
    for size in (20, 2000):
        with fresh_home() as home:
            Filler(home).sessions(size)
            yield from _writers(home, f"{size:,} sessions", _LIMITS[size])
            home.run("setup", "codex", "--trust")
            if size == 20:
                for args in (["setup", "codex", "--trust"], ["doctor"]):
                    yield Result(f"`{args[0]}`", _ratio(home, *args))
                yield Result("MCP server, until its tools are listed", _start(home), limit=20)
            limit = MAX_MEGABYTES if size == 20 else None
            yield from asyncio.run(_mcp(home, f"{size:,} sessions", limit))


def _report() -> dict[str, object]:
    return {"title": "Ship it", "steps": [f"- [x] Step {next(_numbers)}", "- [ ] Last step"]}


def _writers(home: Home, board: str, limits: dict[str, int]) -> Iterator[Result]:
    def report() -> float:
        command = board_command("--codex-report", "--session", "mine")
        return seconds(home, command, json.dumps(_report()).encode())

    def tick() -> float:
        home.run("add", title := f"Chore {next(_numbers)}")
        return seconds(home, board_command("tick", title))

    yield Result(f"An explicit report, {board}", ratio(home, report, runs=15), limit=20)
    yield Result(f"`add`, {board}", _ratio(home, "add", "Chore"), limit=limits["change"])
    yield Result(f"`tick`, {board}", ratio(home, tick, runs=9), limit=limits["change"])
    yield Result(f"`ask`, {board}", _ratio(home, "ask", "Deploy now?"))
    yield Result(f"`answer` (the list), {board}", _ratio(home, "answer"), limit=limits["list"])
    yield Result(f"`--tidy`, {board}", _ratio(home, "--tidy"), limit=limits["tidy"])


def _start(home: Home) -> float:
    client = {"capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}

    def timed() -> float:
        start = time.perf_counter()
        with started_server(home, command=[home.paths.launcher, "--mcp"]) as server:
            server.ask("initialize", {"protocolVersion": "2025-11-25", **client})
            server.send("notifications/initialized")
            if "tools" not in (answer := server.ask("tools/list")):
                raise RuntimeError(answer)
            return time.perf_counter() - start

    return ratio(home, timed, runs=21)


async def _mcp(home: Home, board: str, limit: float | None) -> list[Result]:
    """`limit` is for the server's memory after its calls."""

    def memory(when: str, limit: float | None) -> Result:
        [process] = [each for each in psutil.Process().children() if "--mcp" in each.cmdline()]
        return Result(f"MCP server {when}, {board}", process.memory_info().rss / 1e6, "MB", limit)

    bare = bare_seconds(home)
    server = StdioServerParameters(
        command=home.paths.launcher, args=["--mcp", "--agent", "codex"], env=home.env
    )
    async with Client(server) as client:
        await client.list_tools()
        results = [memory("before a call", MAX_MEGABYTES)]
        for tool, arguments in (
            ("board_status", dict),
            ("board_report", _report),
            ("board_ask", lambda: {"question": "Well?"}),
        ):
            times = []
            for _ in range(15):
                start = time.perf_counter()
                result = await client.call_tool(tool, arguments(), meta={"sessionId": "mine"})
                times.append(time.perf_counter() - start)
                if result.is_error:
                    raise RuntimeError(result.content)
            results.append(Result(f"MCP `{tool}`, {board}", statistics.median(times) / bare))
        results.append(memory("after those calls", limit))
    return results
