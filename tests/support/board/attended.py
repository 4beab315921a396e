"""A session that takes answers from the board, without an agent."""

import json
import os
import subprocess
import time

from tests.support.board.live import until
from tests.support.drive import MODES, Session
from tests.support.sandbox import PROGRAM, wait_until
from tests.support.transcripts import dated


class Attended(Session):
    """This process stands in for Claude Code; its hooks are the real ones."""

    def __init__(self, home, session_id, prompt="Fix the login bug"):
        env = {"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_PID": str(os.getpid())}
        super().__init__(home, session_id=session_id, env=env)
        config = home.path / session_id
        self.transcript = config / "projects/p/transcript.jsonl"
        (config / "sessions").mkdir(parents=True)
        status = {"sessionId": session_id, "kind": "interactive", "status": "busy"}
        (config / f"sessions/{os.getpid()}.json").write_text(
            json.dumps(status | {"statusUpdatedAt": 0})
        )
        self.prompt(prompt)

    def prompt(self, text="Fix the login bug"):
        self.write_row("user", content=text)
        return super().prompt(text)

    def stop(self, message="All fixed."):
        self.write_row("assistant", content=message, stop_reason="end_turn")
        return super().stop(message)

    def write_row(self, kind, **message):
        self.write_transcript(*dated([{"type": kind, "message": message}], time.time() - 0.002))

    def start_hook(self, name, *args, **fields):
        origin = {"session_id": self.id, "cwd": self.cwd, "transcript_path": str(self.transcript)}
        hook = subprocess.Popen(
            [PROGRAM, *MODES["claude"], *args],
            env=self.home.env | self.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        with hook.stdin:
            json.dump({"hook_event_name": name, **origin, **fields}, hook.stdin)
        return hook

    def asks(self, tool, suggestions=(), **given):
        request = {"tool_name": tool, "tool_input": given, "permission_suggestions": suggestions}
        hook = self.start_hook("PermissionRequest", **request)
        wait_until(lambda: json.loads(self.sidecar.read_text())["requests"])
        return hook

    def asks_which(self, *options, multiple=False):
        labels = [{"label": option} for option in options]
        question = {"question": "Which?", "options": labels, "multiSelect": multiple}
        return self.asks("AskUserQuestion", questions=[question])


async def printed(hook):
    await until(lambda: hook.poll() is not None)
    with hook.stdout:
        return hook.stdout.read()


async def decision(hook):
    return json.loads(await printed(hook))["hookSpecificOutput"]["decision"]
