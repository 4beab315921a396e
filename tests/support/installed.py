"""Firing hooks as Codex and Claude Code do: by their config file, through a shell."""

import json
import os
import re
import subprocess
from pathlib import Path

from agent_board.hooks.agents.shared.call import Call
from agent_board.hooks.handling import run_hook
from agent_board.setup_cmds.parts.launcher import hook_arguments

DATA = Path(__file__).parents[1] / "data"
CONFIGS = {"codex": ".codex/hooks.json", "claude": ".claude/settings.json"}
MATCHED_FIELDS = ("tool_name", "notification_type")


class Installed:
    """With `launcher=False`, a command's arguments go to the hook's code in this process."""

    def __init__(self, home, agent, *, launcher=True):
        self.home, self.launcher = home, launcher
        if agent == "claude":
            # Setup picks its events by the version that `claude` prints.
            stand_in = home.path / "bin/claude"
            stand_in.parent.mkdir(exist_ok=True)
            stand_in.write_text('#!/bin/sh\necho "2.1.358 (Claude Code)"\n')
            stand_in.chmod(0o755)
        home.call("setup", agent, "--trust", env={"PATH": f"{home.path}/bin:/usr/bin:/bin"})
        self.hooks = json.loads((home.path / CONFIGS[agent]).read_text())["hooks"]

    def commands(self, payload):
        subject = next((payload[name] for name in MATCHED_FIELDS if name in payload), "")
        return [
            handler["command"]
            for group in self.hooks.get(payload["hook_event_name"], ())
            if group.get("matcher", "*") == "*" or re.fullmatch(group["matcher"], subject)
            for handler in group["hooks"]
        ]

    def run(self, command, stdin, env=None):
        if not self.launcher:
            call = Call(self.home.paths, list(hook_arguments(command)), os.getpid())
            return self.home.in_process(lambda: run_hook(call), call.args, stdin, env)
        return subprocess.run(
            ["/bin/sh", "-c", command],
            input=stdin,
            env={**self.home.env, **(env or {})},
            cwd=self.home.project,
            capture_output=True,
            timeout=120,
        )

    def fire(self, payload, env=None):
        """What the handlers printed. Each must succeed."""
        printed = b""
        for command in self.commands(payload):
            done = self.run(command, json.dumps(payload).encode(), env)
            assert (done.returncode, done.stderr) == (0, b"")
            printed += done.stdout
        return printed.decode()


def capture(agent, name):
    lines = (DATA / "captures" / agent / f"{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def outline(board):
    """A letter per card or row: ? question, ! stuck, W working, w waiting, S stopped, D done."""
    assert board["notices"] == []
    counts = board["counts"]
    names = ("questions", "stuck", "working", "waiting", "stopped", "doneRecently")
    return "".join(mark * counts[name] for mark, name in zip("?!WwSD", names, strict=True)) or "-"


CAPTURES = [
    (agent, path.stem)
    for agent in CONFIGS
    for path in sorted((DATA / "captures" / agent).iterdir())
    if path.stem != "session-status-file"
]
