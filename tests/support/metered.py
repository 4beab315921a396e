"""Sessions whose records have meters, and the ways to read those."""

import asyncio
import json
import os
import subprocess
import time

from tests.support.board.live import board_on
from tests.support.drive import Session
from tests.support.sandbox import PROGRAM
from tests.support.transcripts import dated

SONNET = "claude-sonnet-4-5"


class MeteredClaude(Session):
    def __init__(self, home, session_id="session-one", config=".claude"):
        super().__init__(home, "claude", session_id)
        self.transcript = home.path / config / f"projects/p/{session_id}.jsonl"
        self.prompt(f"Work on {session_id}")

    def row(self, at=None, **fields):
        row = {"cwd": self.cwd, "sessionId": self.id, **fields}
        self.write_transcript(*dated([row], at or time.time() - 0.002))
        return self

    def requests(self, context, model=SONNET, at=None, **fields):
        usage = {"input_tokens": 10, "cache_read_input_tokens": context - 10, "output_tokens": 500}
        message = {"id": os.urandom(6).hex(), "model": model, "content": [], "usage": usage}
        return self.row(at, type="assistant", message=message, **fields)

    def stops(self, window=200_000, model=SONNET):
        return self.stop(model=model, context_window={"context_window_size": window})

    def status_input(self, short, long):
        """Each window is a percentage, and when it resets."""
        windows = {"five_hour": short, "seven_day": long}
        limits = {k: {"used_percentage": p, "resets_at": at} for k, (p, at) in windows.items()}
        return {"transcript_path": str(self.transcript), "rate_limits": limits}

    def refreshes_status(self, short, long):
        return status_with(self.home, json.dumps(self.status_input(short, long)).encode())


def status_with(home, given, *args, env=None):
    """`--status`, with all of its input in the pipe before it starts."""
    reading, writing = os.pipe()
    os.write(writing, given)
    os.close(writing)
    with open(reading, "rb") as source:
        return status_on(home, source, *args, env=env), source.read()


def status_on(home, source, *args, env=None):
    command, env = [PROGRAM, "--status", *args], home.env | (env or {})
    done = subprocess.run(command, stdin=source, env=env, capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()


def live_state(home):
    board = board_on(home)
    asyncio.run(board.refresh())
    assert not board.state["error"]
    return board.state


def percentages(home):
    """By account, as the live views have them."""
    accounts = live_state(home)["accounts"]
    return {each["name"]: [window["percent"] for window in each["windows"]] for each in accounts}


def only_session(home):
    (session,) = json.loads(home.call("sessions", "--json").stdout)["sessions"]
    return session
