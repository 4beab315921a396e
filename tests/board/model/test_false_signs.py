"""Signs that mislead status tools: a reused pid, a shared daemon, an idle reminder."""

import json
import os
import shutil
import subprocess

import pytest

from agent_board.board.core.times import HOUR
from tests.support.drive import Session, board_after
from tests.support.installed import outline
from tests.support.sandbox import PROGRAM

pytestmark = pytest.mark.usefixtures("system")


def test_a_later_process_with_the_agents_pid_does_not_keep_its_session_alive(home):
    session = Session(home, env={"CLAUDE_PID": str(os.getpid())}).prompt()
    assert outline(home.board()) == "W"
    record = json.loads(session.sidecar.read_text())
    record["process"]["started"] = "1"  # As if the agent had been an earlier holder of this pid.
    session.sidecar.write_text(json.dumps(record))
    assert outline(home.board()) == "S"


def test_a_shared_daemon_that_lives_on_does_not_keep_a_silent_session_alive(home):
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "Fix the bug"}
    script = 'echo "$1" | "$2" --codex-event; echo sent; read -r line'
    with subprocess.Popen(
        ["codex", "-c", script, "app-server", json.dumps(payload), PROGRAM],
        executable=shutil.which("bash"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=home.env,
    ) as daemon:
        assert daemon.stdout.readline() == b"sent\n"
        assert outline(home.board()) == "W"
        assert outline(board_after(home, 13 * HOUR)) == "S"


@pytest.mark.parametrize("kind", ["idle_prompt", "permission_prompt", "auth_success"])
def test_a_reminder_is_no_card_even_if_its_hook_is_run_without_a_matcher(home, kind):
    session = Session(home).prompt().stop()
    session.fire("Notification", notification_type=kind, message="Claude is waiting for your input")
    assert outline(home.board()) == "w"
