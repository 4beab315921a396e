"""This process in the place of an attended Claude Code, running the installed hooks."""

import json
import os
import subprocess


class StandIn:
    def __init__(self, home):
        self.home = home
        self.folder = home.path / ".claude"
        self.env = {"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_PID": str(os.getpid())}
        (self.folder / "sessions").mkdir(parents=True)
        home.call("setup", "claude")
        self.status_file = self.folder / f"sessions/{os.getpid()}.json"
        self.set_status("idle")
        self.run("UserPromptSubmit", prompt="Build the shop")

    def set_status(self, status):
        fields = {"sessionId": "one", "kind": "interactive", "statusUpdatedAt": 0}
        self.status_file.write_text(json.dumps(fields | {"status": status}))

    def report(self, *steps):
        report = {"title": "Shop", "steps": steps}
        self.home.call("--codex-report", "--agent", "claude", "--session", "one", stdin=report)

    def ask_questions(self, *texts, options=("Yes", "No")):
        listed = [{"label": label} for label in options]
        asked = {"questions": [{"question": text, "options": listed} for text in texts]}
        return self.start("PermissionRequest", tool_name="AskUserQuestion", tool_input=asked)

    def start(self, event, *flags, **fields):
        payload = {
            "hook_event_name": event,
            "session_id": "one",
            "cwd": str(self.home.project),
            "transcript_path": str(self.folder / "projects/shop/one.jsonl"),
            **fields,
        }
        reading, writing = os.pipe()
        hook = subprocess.Popen(
            [self.home.paths.launcher, "--agent-status", "--agent", "claude", *flags],
            env=self.home.env | self.env,
            stdin=reading,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        os.close(reading)
        with open(writing, "w") as pipe:
            json.dump(payload, pipe)
        return hook

    def run(self, event, *flags, **fields):
        return ending(self.start(event, *flags, **fields))

    def ask_permission(self, command="make", **fields):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        return self.start("PermissionRequest", **call, **fields)

    def ask_and_rest(self):
        """Returns the waiter."""
        self.run("Stop", last_assistant_message="Which database should I use?")
        return self.start("Stop", "--await-reply")


def ending(hook):
    return hook.communicate(timeout=60)[0], hook.returncode


def decision(hook):
    return json.loads(ending(hook)[0])["hookSpecificOutput"]["decision"]
