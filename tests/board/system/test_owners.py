"""Root runs agent-board with the user's HOME, as `sudo -E` and containers do."""

import json
import os
import stat
import subprocess
from pathlib import Path

import pytest

from tests.support.sandbox import PROGRAM, need
from tests.support.setup import CLAUDE_SETTINGS, save

ORIGIN = {"session_id": "s", "cwd": "/app"}
# Tests that run as root give the home to a made-up user. Others are the user, and use sudo.
USER = (os.getuid(), os.getgid()) if os.getuid() else (4242, 4243)
SUDO = ["sudo", "-n"] if os.getuid() else []


@pytest.fixture
def as_root(home):
    def run(*command, stdin=None, check=True):
        variables = [f"{name}={value}" for name, value in home.env.items()]
        return subprocess.run(
            [*SUDO, "env", "-i", *variables, "PYTHONDONTWRITEBYTECODE=1", *command],
            input=json.dumps(stdin),
            env=home.env,
            cwd=home.project,
            capture_output=True,
            text=True,
            check=check,
        )

    probe = subprocess.run(" ".join([*SUDO, "true"]), shell=True, env=home.env, capture_output=True)
    need(probe.returncode == 0, "this needs root, or sudo without a password")
    give_back = ("chown", "-R", "{}:{}".format(*USER), home.path)
    run(*give_back)
    yield run
    run(*give_back)


def owner(path):
    return path.lstat().st_uid, path.lstat().st_gid


def test_all_that_root_creates_in_the_users_home_is_the_users(home, as_root):
    as_root(PROGRAM, "setup", "claude", "codex")
    as_root(PROGRAM, "setup", "codex", "--trust")
    as_root(PROGRAM, "setup", "claude", "--remove")
    as_root(PROGRAM, "add", "First")
    as_root(PROGRAM, "tick", "First")
    as_root(PROGRAM, "ask", "Why?")
    for name in ("UserPromptSubmit", "PermissionRequest"):
        event = {**ORIGIN, "hook_event_name": name, "prompt": "Fix the bug", "tool_name": "Bash"}
        as_root(home.paths.launcher, "--codex-event", stdin={**event, "tool_input": {}})
    as_root(home.paths.launcher, "--codex-event", stdin="bad input")
    made = "\n".join(home.files())
    for name in ("journal", "codex.s.json", "requests/", "inbox/", ".bak", "hook-failures.log"):
        assert name in made
    assert [path for path in home.path.rglob("*") if owner(path) != USER] == []
    assert "other_owner" not in as_root(PROGRAM, "doctor", "--json", check=False).stdout


def test_a_lock_that_a_killed_root_leaves_is_the_users(home, as_root):
    script = (
        "import os, sys; from agent_board.board.system.locks import Lock\n"
        "with Lock(sys.argv[1], 1): os._exit(0)"
    )
    as_root(PROGRAM.with_name("python"), "-c", script, home.paths.board_lock)
    assert owner(Path(home.paths.board_lock)) == USER


def test_a_write_keeps_an_owner_and_a_group_that_are_not_the_folders(home, as_root):
    as_root(PROGRAM, "add", "First")
    theirs = [home.progress, save(home, CLAUDE_SETTINGS, "{}")]
    as_root("chmod", "664", *theirs)
    as_root("chown", "5000:5001", *theirs)
    as_root(PROGRAM, "add", "Second")
    as_root(PROGRAM, "setup", "claude")
    assert "Second" in theirs[0].read_text()
    assert "hooks" in theirs[1].read_text()
    assert {(owner(p), stat.S_IMODE(p.stat().st_mode)) for p in theirs} == {((5000, 5001), 0o664)}


@pytest.mark.parametrize(
    "name",
    [
        ".local/share/agent-board/progress.md",
        ".local/share/agent-board/setup.json",
        ".local",
        CLAUDE_SETTINGS,
    ],
)
def test_doctor_finds_a_file_that_is_roots_and_its_command_mends_that(home, as_root, name):
    as_root(PROGRAM, "setup", "claude")
    as_root(PROGRAM, "add", "First")
    as_root("chown", "0:0", home.path / name)
    problem = json.loads(home.run("doctor", "--json", check=False).stdout)["problems"][0]
    assert problem["code"] == "other_owner"
    assert str(home.path / name) in problem["text"]
    as_root("sh", "-c", problem["mend"].removeprefix("sudo "))
    assert home.run("doctor").returncode == 0
