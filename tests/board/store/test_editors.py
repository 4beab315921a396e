"""A person saves progress.md, in each way that editors do, at each point of a hook's write."""

import itertools
import os
import sys
import time

import pytest

from agent_board.hooks.recording.recorder import record
from tests.support.drive import board_after, titles
from tests.support.sandbox import Home

TYPED = "\n## 家\n\n### 整理書房\n- [ ] Sort the books\n".encode()
# A save that begins between the last comparison and the rename cannot be seen, so `read` and
# `replace` are not among these.
POINTS = ("open", "flock", "write", "fsync", "unlink")


def by_rename(path, content):
    temporary = path.with_name(".saving")
    temporary.write_bytes(content)
    temporary.rename(path)
    yield


def in_place(path, content, cut=0):
    with path.open("wb", buffering=0) as file:
        file.write(content[:cut])
        # However busy this machine is, the file has only just changed.
        os.utime(file.fileno(), (time.time() + 60,) * 2)
        yield
        file.write(content[cut:])


def in_two_pieces(path, content):
    return in_place(path, content, content.index("書".encode()))


def cut_inside_a_character(path, content):
    return in_place(path, content, content.index("書".encode()) + 1)


def moving_the_old_file_away(path, content):
    backup = path.rename(path.with_name("progress.md~"))
    yield
    path.write_bytes(content)
    backup.unlink()


def report(home, *statuses):
    steps = [{"status": status, "text": f"Step {n}"} for n, status in enumerate(statuses)]
    event = {"kind": "report", "session": "s", "cwd": "/app", "title": "Ship it", "steps": steps}
    record(home.paths, "codex", event)


def write_while_saving(home, save, point):
    """The save begins at that point, and ends when the writer pauses or is through."""
    left = point

    def interleave(frame, event, function):
        nonlocal left
        if event == "c_call" and function.__name__ in POINTS:
            left -= 1
            if left == -1:
                next(save)
        elif event == "c_call" and function is time.sleep and left < 0:
            next(save, None)

    sys.setprofile(interleave)
    try:
        report(home, "done", "todo", "todo")
    finally:
        sys.setprofile(None)
    list(save)
    return left < 0


@pytest.mark.parametrize(
    "way", [by_rename, in_place, in_two_pieces, cut_inside_a_character, moving_the_old_file_away]
)
def test_neither_the_persons_save_nor_the_agents_report_is_lost(tmp_path, way):
    for point in itertools.count():
        home = Home(tmp_path / str(point))
        report(home, "todo", "todo", "todo")
        save = way(home.progress, home.progress.read_bytes() + TYPED)
        met = write_while_saving(home, save, point)

        board = board_after(home, 0)
        assert board["notices"] == []
        assert titles(board["waiting"]) == ["整理書房"]
        assert [row["done"] for row in board["working"]] == [1]
        report(home, "done", "done", "todo")
        text = home.progress.read_bytes()
        assert (text.count(TYPED), text.count(b"### Ship it"), text.count(b"[x]")) == (1, 1, 2)
        if not met:
            assert point > 15
            return


def test_an_editor_that_stalls_after_emptying_the_file_loses_nothing(home):
    """On a busy machine vim stays there for longer than a writer waits for stillness."""
    report(home, "todo", "todo")
    save = in_place(home.progress, home.progress.read_bytes() + TYPED)
    next(save)
    report(home, "done", "todo")
    list(save)
    assert TYPED in home.progress.read_bytes()
    assert [row["done"] for row in board_after(home, 0)["working"]] == [1]
