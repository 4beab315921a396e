"""`--json`, `--status`, the text board, `show` and `diff`, on small and large boards."""

import json
from collections.abc import Iterator

from benchmarks.boards import Filler
from benchmarks.measure import (
    Result,
    board_command,
    command_ratio,
    fresh_home,
    peak_megabytes,
)
from tests.support.repository import Repository


def _with_transcripts() -> Iterator[Result]:
    for megabytes in (5, 500):
        with fresh_home() as home:
            filler = Filler(home)
            filler.sessions(20)
            filler.transcripts(megabytes)
            name = f"`--json`, 20 live sessions with transcripts of {megabytes} MB"
            yield Result(name, command_ratio(home, "--json"), limit=5)
            yield Result("`--status`, the same", command_ratio(home, "--status"))
            yield Result("Text board, the same", command_ratio(home))
            if megabytes == 5:  # The larger ones are left unread by the index.
                home.run("usage")
            yield Result("`sessions --json`, the same", command_ratio(home, "sessions", "--json"))
            listed = json.loads(home.run("sessions", "--json").stdout)["sessions"]
            for agent, name in {each["agent"]: each["id"] for each in listed}.items():
                yield Result(
                    f"`show`, the same: {agent}", command_ratio(home, "show", name), limit=8
                )


def _diffs() -> Iterator[Result]:
    for files, lines in ((3, 50), (100, 50)):
        with fresh_home() as home:
            repository = Repository(home)
            texts = [f"value_{n} = compute({n}, scale=2)\n" for n in range(lines)]
            repository.commit({f"{n}.py": "".join(texts[::2]) for n in range(files)}, seconds=-60)
            session = repository.begin()
            for number in range(files):
                session.writes(home.project / f"{number}.py", "".join(texts))
            name = f"`diff`, {files} files and {files * lines:,} lines"
            yield Result(name, command_ratio(home, "diff", session.id, runs=11))


def run() -> Iterator[Result]:
    yield from _with_transcripts()
    yield from _diffs()
    with fresh_home() as home:
        Filler(home).sessions(20)
        yield Result("`--json`, 20 sessions", command_ratio(home, "--json"), limit=7)
        yield Result("`--status`, 20 sessions", command_ratio(home, "--status"), limit=7)
        yield Result("Text board, 20 sessions", command_ratio(home))
        yield Result("`--json --days`, 20 sessions", command_ratio(home, "--json", "--days"))
    with fresh_home() as home:
        Filler(home, chinese=True).sessions(200, live=200)
        yield Result(
            "`--json`, 200 live sessions, long Chinese text", command_ratio(home, "--json")
        )
        yield Result("Text board, the same", command_ratio(home, runs=11))
    for kind in ("sessions", "written_tasks"):
        yield from _scaling(kind)
    with fresh_home() as home:
        Filler(home).written_tasks(200, repositories=100)
        yield Result("`--json`, 200 tasks in 100 worktrees", command_ratio(home, "--json"))
    for lines, days, limit in ((50_000, 89, 45), (200_000, 365, None)):
        with fresh_home() as home:
            Filler(home).journal(lines, days)
            name = f"`--json --days 90`, {lines:,} journal lines over {days} days"
            yield Result(name, command_ratio(home, "--json", "--days", "90", runs=7), limit=limit)


def _scaling(kind: str) -> Iterator[Result]:
    what = "sessions" if kind == "sessions" else "tasks in the progress file"
    with fresh_home() as home:
        getattr(Filler(home), kind)(2000)
        usual = command_ratio(home, "--json", runs=15)
        yield Result(f"`--json`, 2,000 {what}", usual, limit=12)
    with fresh_home() as home:
        getattr(Filler(home), kind)(20_000)
        large = command_ratio(home, "--json", runs=5)
        yield Result(f"`--json`, 20,000 {what}", large, limit=round(11 * usual))
        yield Result("The same, memory", peak_megabytes(home, board_command("--json")), "MB", 180)
