"""Containers and sandboxes mount single files, and mount folders read-only."""

import errno
import json
import os
import shlex
import shutil
import subprocess

import pytest

from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.system import files
from tests.support.installed import Installed
from tests.support.sandbox import PROGRAM, need
from tests.support.setup import CLAUDE_STATE, save

BIND = 'mount --bind "$1" "$2"'
READ_ONLY = 'mount --bind "$1" "$1" && mount -o remount,bind,ro "$1"'
SANDBOX = f"{READ_ONLY} && mount -o remount,bind,ro /"


def run_after(home, mounting, paths, *args):
    """Run agent-board in a mount namespace of its own."""
    unshare = [need(shutil.which("unshare"), "mount namespaces are Linux's"), "-rm"]
    probe = subprocess.run([*unshare, "true"], env=home.env)
    need(probe.returncode == 0, "this user may not make a mount namespace")
    script = f"{mounting} && {shlex.join([str(PROGRAM), *args])}"
    command = [*unshare, "sh", "-c", script, "sh", *paths]
    return subprocess.run(command, env=home.env, cwd=home.project, capture_output=True, text=True)


def strays(home):
    return [name for name in home.files() if ".agent-board." in name]


def test_a_mounted_config_is_set_up_and_comes_back(home):
    mount = save(home, "host.json", {"numStartups": 7}), save(home, CLAUDE_STATE, "")
    before = mount[0].read_bytes()
    assert run_after(home, BIND, mount, "setup", "claude").stderr == ""
    assert json.loads(mount[0].read_text()).keys() == {"numStartups", "mcpServers"}
    assert run_after(home, BIND, mount, "setup", "--remove").stderr == ""
    assert (mount[0].read_bytes(), strays(home)) == (before, [])


def test_a_mounted_progress_file_is_written(home):
    home.write_progress("")
    mount = save(home, "host.md", "### Mine\n- [ ] Ferns\n"), home.progress
    assert run_after(home, BIND, mount, "tick", "Ferns").stderr == ""
    assert mount[0].read_text().startswith("### Mine\n- [x] Ferns")
    assert strays(home) == []


def test_a_mounted_file_on_a_full_disk_keeps_its_text(home):
    text = "### Mine\n- [ ] Ferns\n".ljust(os.sysconf("SC_PAGE_SIZE") - 1, "x") + "\n"
    home.write_progress("")
    (disk := home.path / "disk").mkdir()
    mounting = (
        'mount -t tmpfs -o size=1 tmpfs "$1" && cp "$2" "$1/file" && mount --bind "$1/file" "$3"'
        """ && trap 'cat "$3"' EXIT"""
    )
    done = run_after(home, mounting, (disk, save(home, "host.md", text), home.progress), "add", "B")
    assert "progress.md: No space left" in done.stderr
    assert (done.stdout, strays(home)) == (text, [])


def fail_with(number):
    def fail(*args):
        raise OSError(
            number, os.strerror(number), *(each for each in args[:1] if each == str(each))
        )

    return fail


def test_a_mounted_file_that_cannot_be_put_back_leaves_a_copy(home, monkeypatch):
    path = save(home, "file", "My words")
    monkeypatch.setattr(os, "replace", fail_with(errno.EBUSY))
    monkeypatch.setattr(os, "ftruncate", fail_with(errno.EIO))
    with pytest.raises(BoardError) as failure:
        files.replace(str(path), b"New")
    [copy] = strays(home)
    assert str(failure.value).endswith(copy)
    assert (home.path / copy).read_text() == "My words"


@pytest.mark.parametrize("call", ["open", "fsync", "replace"])
def test_an_error_names_the_file_and_not_its_temporary(home, monkeypatch, call):
    path = save(home, "file", "My words")
    with monkeypatch.context() as patch:
        patch.setattr(os, call, fail_with(errno.EPERM))
        with pytest.raises(PermissionError) as failure:
            files.replace(str(path), b"New", durable=True)
    assert reason_of(failure.value) == f"{path}: Operation not permitted"
    assert (path.read_text(), strays(home)) == ("My words", [])


@pytest.mark.parametrize(("mounting", "notices"), [(READ_ONLY, 1), (SANDBOX, 0)])
def test_a_read_only_mount_is_a_notice_except_in_an_agents_sandbox(home, mounting, notices):
    Installed(home, "codex")
    board = json.loads(run_after(home, mounting, [home.paths.data], "--json").stdout)
    assert ["is read-only" in notice for notice in board["notices"]] == [True] * notices


def test_doctor_says_how_to_mend_a_read_only_mount(home):
    Installed(home, "codex")
    assert "Mount it writable" in run_after(home, READ_ONLY, [home.paths.data], "doctor").stdout
