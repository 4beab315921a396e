"""The board's folder is on a real, small file system that fills up or turns read-only."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.drive import journal
from tests.support.installed import Installed, outline
from tests.support.sandbox import need

ORIGIN = {"session_id": "s", "cwd": "/app"}
PROMPT = {**ORIGIN, "hook_event_name": "UserPromptSubmit", "prompt": "Fix the login bug"}
ASK = {**ORIGIN, "hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": {}}
REPORT = {"title": "Fix the login bug", "steps": ["- [x] Find it", "- [ ] Fix it"]}
WRITES = (["add", "Second"], ["tick", "First"], ["ask", "Why?"], ["--codex-report", "--session=s"])


class Disk:
    """A tmpfs in the mount namespace of a shell, reached from outside through /proc."""

    def __init__(self, shell, mount_point):
        self._shell, self._mount_point = shell, mount_point
        self.path = Path(f"/proc/{shell.pid}/root{mount_point}")

    def mount(self, options):
        with suppress(BrokenPipeError):
            self._shell.stdin.write(b'mount -t tmpfs -o %s tmpfs "$1"; echo $?\n' % options)
        return self._shell.stdout.readline() == b"0\n"

    def fail(self, how):
        if how == "read-only":
            assert self.mount(b"remount,ro")
        else:
            with pytest.raises(OSError, match="No space left"):
                (self.path / "ballast").write_bytes(bytes(2_000_000))

    def recover(self):
        assert self.mount(b"remount,rw")
        (self.path / "ballast").unlink(missing_ok=True)


@pytest.fixture
def hooks(home):
    hooks = Installed(home, "codex")
    hooks.fire(PROMPT)
    home.run("add", "First")
    return hooks


@pytest.fixture
def disk(home, hooks, tmp_path):
    """The data folder, moved onto that disk."""
    unshare = need(shutil.which("unshare"), "mount namespaces are Linux's")
    (mount_point := tmp_path / "disk").mkdir()
    command = [unshare, "--map-root-user", "--mount", "sh", "-s", mount_point]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, env=home.env, **pipes) as shell:
        disk = Disk(shell, mount_point)
        need(disk.mount(b"size=1m"), "this user may not make a mount namespace")
        shutil.move(home.paths.data, disk.path / "data")
        Path(home.paths.data).symlink_to(disk.path / "data")
        yield disk


def contents(home):
    """Without lock and flag files, which are empty."""
    found = (path for path in Path(home.paths.data).rglob("*") if path.is_file())
    return {path: data for path in found if (data := path.read_bytes())}


@pytest.mark.parametrize("how", ["full", "read-only"])
def test_hooks_are_silent_commands_say_why_and_all_goes_on_afterwards(home, hooks, disk, how):
    before = contents(home)
    disk.fail(how)
    assert hooks.fire(ASK) + hooks.fire({**ORIGIN, "hook_event_name": "SessionEnd"}) == ""
    for args in WRITES:
        done = home.run(*args, stdin=REPORT, check=False)
        assert done.returncode == 1
        assert ("No space left" if how == "full" else "Read-only") in done.stderr
        assert "Traceback" not in done.stderr
        assert ".tmp" not in done.stderr
    assert contents(home) == before

    disk.recover()
    for args in WRITES:
        home.run(*args, stdin=REPORT)
    hooks.fire(ASK)
    assert outline(home.board()) == "??wD"
    assert journal(home) == ["project · First · First", "app · Fix the login bug · Find it"]


@pytest.mark.parametrize("how", ["full", "read-only"])
def test_the_board_is_still_read_and_says_that_hooks_cannot_write(home, hooks, disk, how):
    disk.fail(how)
    hooks.fire(ASK)
    board = home.board()
    assert board["counts"]["working"] == 1
    assert "disk is full" in board["notices"][0]
    assert "⚠" in home.run("--status").stdout
    disk.recover()
    hooks.fire(ASK)
    assert home.board()["notices"] == []
