"""Running `agent-board` and killing it just before its Nth change to a file."""

import json
import subprocess
import sys

SCRIPT = """
import os, sys
from agent_board.cli.main import main

left = int(sys.argv.pop(1))
def count(frame, event, function):
    global left
    if event == "c_call" and function.__name__ in CHANGES:
        left -= not isinstance(function.__self__, (str, bytes))
        if left < 0:
            os.kill(os.getpid(), 9)
CHANGES = ("replace", "unlink", "mkdir", "rmdir", "write", "fsync", "flock")
sys.setprofile(count)
sys.exit(main())
"""


def survives(home, changes, *args, stdin=""):
    """Whether it finished within that many changes."""
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, str(changes), *args],
        input=stdin if isinstance(stdin, str) else json.dumps(stdin),
        env=home.env,
        cwd=home.project,
        capture_output=True,
        text=True,
    )
    assert done.returncode in (0, -9), done.stderr
    return done.returncode == 0
