"""Firing hooks as Gemini CLI, Copilot CLI and Cursor do: by their config files, through a shell."""

import json
import re

from tests.support.installed import Installed

CONFIGS = {
    "gemini": ".gemini/extensions/agent-board/hooks/hooks.json",
    "copilot": ".copilot/hooks/agent-board.json",
    "cursor": ".cursor/hooks.json",
}
MATCHED_FIELDS = ("tool_name", "toolName", "notification_type")


class Configured(Installed):
    def __init__(self, home, agent, *, launcher=True):
        if agent not in CONFIGS:
            super().__init__(home, agent, launcher=launcher)
            return
        self.home, self.launcher = home, launcher
        home.call("setup", agent)
        self.hooks = json.loads((home.path / CONFIGS[agent]).read_text())["hooks"]

    def matching(self, event, payload):
        subject = next((payload[name] for name in MATCHED_FIELDS if name in payload), "")
        return [
            handler.get("bash") or handler["command"]
            for entry in self.hooks.get(event, ())
            if re.search(entry.get("matcher", ""), subject)
            for handler in entry.get("hooks", [entry])
        ]

    def send(self, event, payload, env=None):
        """What the handlers printed. Each must succeed."""
        commands = self.matching(event, payload)
        runs = [self.run(command, json.dumps(payload).encode(), env) for command in commands]
        assert all((done.returncode, done.stderr) == (0, b"") for done in runs)
        return "".join(done.stdout.decode() for done in runs)
