"""The live board follows its files, the agents' processes and the clock."""

import asyncio
import gc
import shutil
import subprocess
import time
import tracemalloc
from pathlib import Path

import pytest

from agent_board.board.core.times import HOUR
from agent_board.board.live import rereading
from agent_board.board.live import updates as follower
from agent_board.board.store.sidecars import read_sidecar
from agent_board.board.system.paths import Paths
from tests.support.board.live import Recorded, board_on, titles, until
from tests.support.drive import Session

pytestmark = pytest.mark.anyio


@pytest.fixture
def pushed_only(monkeypatch):
    """With no periodic reading, only a file event can bring a change."""
    monkeypatch.setattr(follower, "_TICK", HOUR)


def task(title):
    return f"## shop\n### {title}\n- [ ] a step\n"


async def test_a_board_whose_folders_do_not_exist_yet_is_followed_from_its_first_hook(
    home, pushed_only
):
    before = home.files()
    async with board_on(home) as board:
        assert home.files() == before
        session = Session(home).prompt("Fix the login bug")
        await until(lambda: titles(board, "working") == ["Fix the login bug"])
        session.ask("make deploy")
        (card,) = await until(lambda: board.state["needs"])
        assert "make deploy" in card["text"]
        home.run("ask", "Tea or coffee?")
        await until(lambda: len(board.state["needs"]) == 2)


async def test_a_board_that_is_deleted_and_made_again_is_still_followed(home, pushed_only):
    Recorded(home, "First")
    async with board_on(home) as board:
        await asyncio.sleep(0)
        shutil.rmtree(home.paths.data)
        second = Recorded(home, "Second")
        await until(lambda: titles(board, "working") == ["Second"])
        second.stop()
        await until(lambda: titles(board, "waiting") == ["Second"])


async def test_a_linked_progress_file_is_followed_to_its_target_and_to_a_new_one(home, pushed_only):
    first, second = home.path / "notes/a.md", home.path / "elsewhere/b.md"
    for path in (first, second, home.progress):
        path.parent.mkdir(parents=True)
    first.write_text(task("One"))
    second.write_text(task("Three"))
    home.progress.symlink_to(first)
    async with board_on(home) as board:
        first.write_text(task("Two"))
        await until(lambda: titles(board, "waiting") == ["Two"])
        home.progress.unlink()
        home.progress.symlink_to(second)
        await until(lambda: titles(board, "waiting") == ["Three"])
        second.write_text(task("Four"))
        await until(lambda: titles(board, "waiting") == ["Four"])


@pytest.mark.skipif(not Path("/proc/self/fdinfo").exists(), reason="counts inotify's watches")
async def test_a_progress_file_in_the_home_does_not_have_the_whole_home_watched(home, pushed_only):
    for number in range(100):
        (home.path / f"code/{number}").mkdir(parents=True)
    paths = Paths(home.paths.data, home.paths.config, str(home.path / "progress.md"))
    async with board_on(home, paths=paths) as board:
        Path(paths.progress).write_text(task("One"))
        await until(lambda: titles(board, "waiting") == ["One"])
        descriptors = [path for path in Path("/proc/self/fdinfo").iterdir() if path.exists()]
        assert 0 < sum(path.read_text().count("inotify wd:") for path in descriptors) < 10


async def test_changes_still_arrive_when_the_system_will_not_watch(home, monkeypatch):
    def refuse(*_, **__):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr("agent_board.board.live.watching.awatch", refuse)
    monkeypatch.setattr(follower, "_AGEING_SHARE", 1e-9)
    async with board_on(home) as board:
        Recorded(home, "Unwatched")
        await until(lambda: titles(board, "working") == ["Unwatched"])


async def test_an_unreadable_board_shows_the_error_and_recovers(home, pushed_only):
    home.write_progress(task("One"))
    async with board_on(home) as board:
        home.write_progress(b"### caf\xe9\n")
        assert "not UTF-8" in await until(lambda: board.state["error"])
        assert titles(board, "waiting") == []
        home.write_progress(task("Two"))
        await until(lambda: titles(board, "waiting") == ["Two"])
        assert board.state["error"] == ""


async def test_a_killed_agent_stops_working_though_no_file_changed(home, monkeypatch):
    monkeypatch.setattr(follower, "_AGEING_SHARE", 1e-9)  # as on a large board
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, env=home.env) as agent:
        Recorded(home, "Doomed", pid=agent.pid)
        async with board_on(home) as board:
            assert titles(board, "working") == ["Doomed"]
            await board.refresh()
            agent.kill()
            await until(lambda: titles(board, "stopped") == ["Doomed"])


async def test_ages_move_on_with_the_clock(home, monkeypatch):
    Recorded(home, "Old").stop()
    async with board_on(home) as board:
        later = time.time() + 2.5 * HOUR
        monkeypatch.setattr(time, "time", lambda: later)
        await until(lambda: board.state["shelves"]["waiting"][0]["age"] == "2 h ago")


async def test_only_the_sidecar_that_changed_is_read_again(home, monkeypatch):
    sessions = [Recorded(home, f"Task {number}") for number in range(5)]
    monkeypatch.setattr(rereading, "_CLOCK_TICK_NS", 0)
    read = []
    monkeypatch.setattr(rereading, "read_sidecar", lambda p: read.append(p) or read_sidecar(p))
    board = board_on(home)
    await board.refresh()
    assert len(read) == 5
    sessions[3].stop()
    await board.refresh()
    assert titles(board, "waiting") == ["Task 3"]
    assert [Path(path).name for path in read[5:]] == ["claude.Task-3.json"]


async def test_memory_does_not_grow_with_the_number_of_events(home):
    session, board = Recorded(home, "Busy"), board_on(home)

    async def used_after(numbers):
        for number in numbers:
            session.ask(f"echo {number} {'x' * 500}")
            await board.refresh()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before, after = await used_after(range(30)), await used_after(range(30, 230))
    finally:
        tracemalloc.stop()
    assert after - before < 50_000  # Keeping each command's text would take twice that.


async def test_a_slow_view_gets_the_latest_state_and_no_backlog(home):
    async with board_on(home) as board:
        changes = board.changes()
        assert (await anext(changes))["needs"] == []
        for title in ("One", "Two"):
            Recorded(home, title)
            await board.refresh()
        assert len((await anext(changes))["shelves"]["working"]) == 2


async def test_a_crash_in_the_background_reaches_the_view(home, monkeypatch):
    async def watch_board(*_):
        await asyncio.sleep(0)
        raise RuntimeError("a bug")

    monkeypatch.setattr("agent_board.board.live.updates.watch_board", watch_board)
    async with board_on(home) as board, asyncio.timeout(60):
        with pytest.raises(RuntimeError, match="a bug"):
            _ = [state async for state in board.changes()]
