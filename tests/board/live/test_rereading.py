"""What a live board remembers never makes it differ from a board that has just been opened."""

import os
import random
import time
from contextlib import suppress
from pathlib import Path
from unittest import mock

import pytest

from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import DAY, HOUR, MINUTE, local_date
from agent_board.board.live import rereading
from agent_board.board.store import progress_file
from agent_board.board.views.by_session import everything
from agent_board.board.views.page.frames import View, frame_of
from tests.support.board.editing import edit
from tests.support.board.live import Recorded, board_on

pytestmark = pytest.mark.anyio


class Day:
    """Each public method is something that may happen next."""

    def __init__(self, home, board, seed):
        self.now = time.time()
        self._home, self._board, self._pick = home, board, random.Random(seed).choice
        self._sessions, self._changes = [], []

    async def begin(self):
        folder = self._home.path / self._pick(["a/shop", "b/shop", "Shop"])
        folder.mkdir(parents=True, exist_ok=True)
        self._sessions.append(Recorded(self._home, f"Job {len(self._sessions)}", cwd=str(folder)))

    async def hook(self):
        session = self._pick(self._sessions)
        steps = [{"status": self._pick(["done", "todo", "waiting"]), "text": "Step"}]
        self._pick(
            [
                session.stop,
                session.end,
                lambda: session.stop("Done. Want me to add tests?"),
                lambda: session.ask("make"),
                lambda: session.event(kind="plan", steps=steps),
                lambda: session.event(kind="fail", text="", resets_at=self.now + DAY, resumes=True),
            ]
        )()

    async def add(self):
        due = self._pick(["", local_date(self.now + DAY)])
        await self._board.add(self._pick(["shop", "zoo"]), "Errand", steps=["a", "b"], due=due)

    async def act(self):
        board, row = self._board, self._pick(everything(self._board.state))
        for action in ("tick", "untick", "archive", "remove"):
            if action in row["actions"] and self._pick([True, False]):
                return self._changes.append(await getattr(board, action)(row["key"]))
        if "id" in row:
            return await board.dismiss(row["id"])
        return await board.mark_read(row["reviewId"], read=row["unread"])

    async def undo(self):
        if self._changes:
            await self._board.undo(self._changes.pop()["id"])

    async def type_in_editor(self):
        lines = self._home.progress.read_text().splitlines(keepends=True)
        at = self._pick(range(len(lines)))
        line = lines[at]
        lines[at] = self._pick(
            [
                "",
                line.replace("[ ]", "[x]"),
                line.swapcase() if line.startswith("#") else f"{line}- [ ] More\n",
                f"{line}> A note {at}\n",
                f"{line.rstrip()} — {at}\n",
                "".join(lines[at:]),
            ]
        )
        self._home.write_progress("".join(lines))

    async def delete_a_sidecar(self):
        self._pick(
            [*sorted(Path(self._home.paths.sessions).glob("*.*.json")), self._home.path / "-"]
        ).unlink(True)

    async def wait(self):
        self.now += self._pick([MINUTE, 20 * MINUTE, HOUR, 13 * HOUR, DAY, 3 * DAY])


async def assert_says_what_a_new_one_does(board, home):
    await board.refresh()
    with mock.patch.object(progress_file, "_last_parsed", {}):
        fresh = board_on(home)
        await fresh.refresh()
    assert board.state == fresh.state
    assert not board.state["error"]


@pytest.mark.parametrize("seed", range(3))
async def test_a_board_that_stays_open_says_what_a_new_one_does(home, monkeypatch, seed):
    board = board_on(home)
    day = Day(home, board, seed)
    monkeypatch.setattr(time, "time", lambda: day.now)
    usual = [day.hook, day.act, day.type_in_editor, day.wait] * 3
    search = View(query="note")
    events = [*usual, day.begin, day.add, day.undo, day.delete_a_sidecar]
    for event in [day.begin, day.add] * 3 + random.Random(seed).choices(events, k=60):
        with suppress(BoardError, IndexError):  # It was refused, or there was nothing to pick.
            await event()
        await assert_says_what_a_new_one_does(board, home)
        kept, new = (frame_of(board.state, v, board.words) for v in (search, View(query="note")))
        assert kept == new


async def test_a_row_whose_sidecar_and_age_stay_the_same_still_follows_the_rest(home, monkeypatch):
    def begin(title, folder, **origin):
        (home.path / folder).mkdir(parents=True)
        return Recorded(home, title, cwd=str(home.path / folder), **origin)

    def wait(seconds):
        later = time.time() + seconds
        monkeypatch.setattr(time, "time", lambda: later)

    board, states = board_on(home), []
    for event in (
        lambda: begin("Idle", "a/shop").stop(),
        lambda: begin("Busy", "b/shop", pid=os.getpid()),
        lambda: edit(home, "### Idle\n", "### Idle\n> Ask about the tax\n"),
        lambda: wait(HOUR + MINUTE),
        lambda: wait(MINUTE),
    ):
        event()
        await assert_says_what_a_new_one_does(board, home)
        assert board.state not in states
        states.append(board.state)


async def test_a_reading_for_history_does_not_hide_a_change_that_sent_no_event(home, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)  # So that no reading is due for the ages.
    board = board_on(home)
    await board.refresh()
    home.call("ask", "Which shop?")
    await board.history(7)
    await board.refresh(only_if_outdated=True)
    assert [card["text"] for card in board.state["needs"]] == ["Which shop?"]


async def test_two_saves_in_one_second_both_show_on_a_disk_that_keeps_whole_seconds(
    home, monkeypatch
):
    second = 1_800_000_000 * 10**9
    monkeypatch.setattr(rereading, "stamp", lambda path: (1, second, 1))
    monkeypatch.setattr(time, "time_ns", lambda: second + 10**9 // 2)
    board = board_on(home)
    for title in ("Bread", "Beans"):
        home.write_progress(f"## shop\n\n### {title}\n- [ ] Go\n")
        await board.refresh()
        assert [row["title"] for row in board.state["shelves"]["waiting"]] == [title]


def test_an_edit_that_failed_is_no_part_of_the_next(home):
    def fail(progress):
        progress.add("shop", ["### Never saved"])
        raise BoardError("no")

    home.call("add", "First")
    with pytest.raises(BoardError):
        progress_file.edit_progress(home.paths, fail)
    home.call("add", "Second")
    assert "Never saved" not in home.progress.read_text()
