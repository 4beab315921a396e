"""Input past a stated limit is refused without being read whole; input at the limit is taken."""

import json
import os
import subprocess
import sys

import pytest

from agent_board.hooks.handling import MAX_PAYLOAD
from tests.support.drive import titles
from tests.support.installed import Installed
from tests.support.sandbox import PROGRAM

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
PROMPT = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "Fix the bug "}
REPORT = f"{PROGRAM} --codex-report --session s"


def capped(home, command, stdin=b"", megabytes=250):
    """Processor time is capped too, so that reading on for ever fails however busy the machine."""
    return subprocess.run(
        ["/bin/sh", "-c", f"ulimit -v {megabytes * 1024}; ulimit -t 30; {command}"],
        input=stdin,
        env=home.env,
        cwd=home.project,
        capture_output=True,
    )


def test_an_endless_payload_is_a_notice_for_a_hook_and_an_error_for_a_report(home):
    (command,) = Installed(home, "codex").commands(PROMPT)
    done = capped(home, f"{command} </dev/zero")
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert "32 MiB" in home.board()["notices"][0]
    done = capped(home, f"{REPORT} </dev/zero")
    assert (done.returncode, b"32 MiB" in done.stderr) == (1, True)


def test_a_payload_of_exactly_the_limit_is_recorded_in_a_small_sidecar(home):
    (command,) = Installed(home, "codex").commands(PROMPT)
    padding = MAX_PAYLOAD - len(json.dumps(PROMPT))
    capped(home, command, json.dumps({**PROMPT, "prompt": "Fix the bug " + "x" * padding}).encode())
    board = home.board()
    assert board["notices"] == []
    assert titles(board["working"])[0].startswith("Fix the bug")
    assert max(entry.stat().st_size for entry in os.scandir(home.paths.sessions)) < 10_000


@pytest.mark.parametrize("arguments", ["--json", "", "--status", "--tidy", "add x", "tick x"])
def test_a_huge_progress_file_is_refused_unread_by_every_command(home, arguments):
    home.write_progress("")
    os.truncate(home.progress, 10**10)
    done = capped(home, f"{PROGRAM} {arguments}")
    assert (done.returncode, b"50 MB" in done.stdout + done.stderr) == (1, True)
    assert home.progress.stat().st_size == 10**10


@pytest.mark.parametrize(
    ("field", "value", "limit"),
    [
        ("steps", ["- [ ] a"] * 1_000_000, b"200"),
        ("steps", ["- [ ] " + "a" * 10_000_000], b"2000"),
        ("context", "a" * 10_000_000, b"2000"),
    ],
    ids=["many steps", "a long step", "a long context"],
)
def test_a_huge_report_is_refused_in_one_short_line(home, field, value, limit):
    done = capped(home, REPORT, json.dumps({"title": "t", field: value}).encode())
    assert (done.returncode, limit in done.stderr, len(done.stderr) < 200) == (1, True, True)
    assert not home.progress.exists()


def test_a_report_at_both_limits_is_taken(home):
    steps = [f"- [x] {number} ".ljust(2000, "字") for number in range(200)]
    done = capped(home, REPORT, json.dumps({"title": "t" * 2000, "steps": steps}).encode())
    assert done.returncode == 0, done.stderr
    assert len(home.board("--days")["finished"][0]["steps"]) == 200
