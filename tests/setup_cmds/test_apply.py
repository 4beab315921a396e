"""The applier and the pieces, with a planner of the test's own."""

import errno
import json
import os

import pytest

from agent_board.board.core.errors import BoardError
from agent_board.setup_cmds.apply import apply, backup_folder
from agent_board.setup_cmds.parts.pieces import JsonItems, OwnedFiles
from agent_board.setup_cmds.plan import plan_removal, plan_setup
from agent_board.setup_cmds.planner import Planner
from tests.support.setup import save, users_files


class Tool(Planner):
    name = title = "tool"
    is_agent = False

    def __init__(self, home, files):
        super().__init__(home.paths, {})
        self.home, self.files = home, files

    @property
    def folder(self):
        return self.home.path / "tool"

    def pieces(self):
        return [
            OwnedFiles(self.folder / "pack", self.files),
            JsonItems(self.folder / "state.json", ("list",), ["ours"]),
        ]

    def plan(self):
        return plan_setup([self], self.paths, {})

    def set_up(self):
        return apply(self.plan, self.paths)


def test_a_file_rewritten_after_planning_is_planned_again(home):
    state, tool = save(home, "tool/state.json", '{"starts": 1}'), Tool(home, {"a": b"1"})

    def plan_and_be_overtaken():
        plan = tool.plan()
        state.write_text('{"starts": 2}')
        return plan

    apply(plan_and_be_overtaken, home.paths)
    assert json.loads(state.read_text()) == {"starts": 2, "list": ["ours"]}


def test_a_failed_write_undoes_those_before_it(home, monkeypatch):
    state = save(home, "tool/state.json", "{}")
    before, rename = users_files(home), os.replace

    def fail_on_state(source, target):
        if target == str(state):
            raise OSError(errno.ENOSPC, "No space left on device")
        rename(source, target)

    monkeypatch.setattr(os, "replace", fail_on_state)
    with pytest.raises(BoardError, match="No space left"):
        Tool(home, {"a": b"1"}).set_up()
    assert users_files(home) == before


def test_an_upgrade_replaces_and_deletes_the_files_that_we_own(home):
    Tool(home, {"a": b"1", "old/b": b"1"}).set_up()
    Tool(home, {"a": b"2"}).set_up()
    assert [(path.name, path.read_bytes()) for path in home.path.glob("tool/pack/*")] == [
        ("a", b"2")
    ]
    assert not os.path.exists(home.paths.launcher)
    apply(lambda: plan_removal([Tool(home, {"a": b"3"})], home.paths), home.paths)
    assert not (home.path / "tool").exists()


def test_someone_elses_file_in_our_place_is_refused(home):
    save(home, "tool/pack/a", "theirs")
    with pytest.raises(BoardError, match="pack/a is not as agent-board wrote it"):
        Tool(home, {"a": b"1"}).set_up()


def test_backups_are_private_and_keep_the_first_copy_and_the_latest_four(home):
    for number in range(9):
        save(home, "tool/state.json", {"number": number}).chmod(0o644)
        Tool(home, {}).set_up()
    copies = sorted(backup_folder(home.paths).glob("*/*"))
    assert [json.loads(copy.read_text())["number"] for copy in copies] == [0, 5, 6, 7, 8]
    assert not any(path.stat().st_mode & 0o077 for path in (*copies, copies[0].parent))
