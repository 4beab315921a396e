"""Imports are most of a short command's time, so each is held to doing without the slow ones."""

import json
import re
import subprocess

import pytest

from tests.support.board.live import write_settings
from tests.support.drive import Session
from tests.support.installed import Installed

SLOWEST = {"pydantic", "annotated_types", "importlib.metadata", "websockets"}
SLOW = {*SLOWEST, "json", "re", "typing"}
TURN = {
    "SessionStart": {"source": "startup"},
    "UserPromptSubmit": {"prompt": "Fix the login bug"},
    "Stop": {"last_assistant_message": "Which one should I use?"},
    "SessionEnd": {},
}


def imported(printed):
    return set(re.findall(r"^import time:.*\| +(\S+)$", printed, re.MULTILINE))


def imported_by_hook(home, name, **own):
    with open(home.paths.launcher) as file:
        traced = file.read().replace(" -S ", " -S -X importtime ").replace("2>/dev/null", "")
    payload = {"hook_event_name": name, "session_id": "one", "cwd": str(home.project), **own}
    done = subprocess.run(
        ["/bin/sh", "-c", traced, "launcher", "--codex-event"],
        input=json.dumps(payload),
        env=home.env,
        capture_output=True,
        text=True,
        check=True,
    )
    assert "agent_board.hooks.recording.reducer" in imported(done.stderr)
    return imported(done.stderr)


def test_the_hooks_of_a_turn(home):
    Installed(home, "codex")
    Session(home, session_id="earlier").prompt()  # The first write of a day also tidies.
    for name, own in TURN.items():
        assert not SLOW & imported_by_hook(home, name, **own), name
    write_settings(home, 'ignore = ["scratch-*"]')
    private = {"session_id": "two", "cwd": "/scratch-1"}
    assert "tomllib" in imported_by_hook(home, "SessionStart", **private)
    assert not SLOW & imported_by_hook(home, "PostToolUse", tool_name="Bash", **private)
    assert home.board()["notices"] == []


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--json", SLOW - {"re"}),  # Some installers' scripts import `re` before our code runs.
        ("--status", SLOW - {"re"}),
        ("undo", SLOWEST),
        ("devices", SLOWEST),
        ("completion bash", {"pydantic", "tomlkit"}),
        ("answer", {*SLOWEST, "argparse", "difflib", "dataclasses", "typing_extensions"}),
        ("stop session-one", SLOWEST),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_command(home, command, unwanted):
    Session(home).prompt()
    home.call("add", "Gate")
    done = home.run(*command.split(), env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "agent_board.board.store.settings" in imported(done.stderr)
    assert not unwanted & imported(done.stderr)
