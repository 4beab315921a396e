"""Hooks and readers start no other program and reach no network, so none can slow or jam them."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.installed import Installed, capture
from tests.support.sandbox import PROGRAM, need


def reached(home, command, stdin=""):
    """The programs that it started, and "network" if it opened such a socket."""
    strace, log = need(shutil.which("strace"), "strace is not installed"), home.path / "trace"
    subprocess.run(
        [strace, "-fqq", "-o", log, "--trace=execve,socket", *command],
        input=stdin.encode(),
        env=home.env,
        cwd=home.project,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    trace = log.read_text()
    return re.findall(r'execve\("([^"]+)"', trace) + ["network"] * trace.count("AF_INET")


@pytest.mark.parametrize(
    ("agent", "name"), [("codex", "tui-permission-user-approves"), ("claude", "print-tasks")]
)
def test_a_hook_is_one_python_and_a_reading_is_nothing_more(home, agent, name):
    for folder in (".git", ".beads"):
        (home.project / folder).mkdir()
    hooks = Installed(home, agent)
    for payload in capture(agent, name):
        stdin = json.dumps({**payload, "cwd": str(home.project)})
        for command in hooks.commands(payload):
            *shells, python = reached(home, ["/bin/sh", "-c", command], stdin)
            assert shells == ["/bin/sh", home.paths.launcher]
            assert os.path.samefile(python, sys.executable)
    assert any(home.board()["counts"].values())
    for flags in ([], ["--status"], ["--json", "--days"]):
        assert reached(home, [PROGRAM, *flags]) == [str(PROGRAM)]
