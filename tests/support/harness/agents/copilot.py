"""GitHub Copilot CLI."""

import json
import shutil

from tests.support.harness.agents.base import Agent
from tests.support.harness.steps import Call
from tests.support.harness.wire import chat


class Copilot(Agent):
    name = "copilot"
    prefix = "copilot"
    wire = chat
    ready = "commands"
    permission_dialog = "Do you want to"

    def configure(self):
        self.folder = self.home.path / ".copilot"
        self.folder.mkdir(exist_ok=True)
        self.env |= {
            "COPILOT_PROVIDER_BASE_URL": f"{self.model.url}/v1",
            "COPILOT_MODEL": "scripted",
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
        }
        first_run_answers = {"trustedFolders": [str(self.home.project)]}
        (self.folder / "config.json").write_text(json.dumps(first_run_answers))

    def add_hook(self, event, command):
        hooks = {"version": 1, "hooks": {event: [{"type": "command", "bash": command}]}}
        (self.folder / "hooks/theirs.json").write_text(json.dumps(hooks))

    def interrupt(self, terminal):
        terminal.keys("Escape")
        terminal.wait_for("again to")
        terminal.keys("Escape")

    def headless_arguments(self, prompt):
        return ["-p", prompt]

    def resume_arguments(self, prompt):
        return ["--continue", "-p", prompt]

    def tui_arguments(self):
        return []

    def todo_call(self, statuses):
        rows = ", ".join(f"('{text}', '{text}', '{status}')" for text, status in statuses.items())
        query = f"INSERT INTO todos (id, title, status) VALUES {rows.replace('completed', 'done')}"
        return Call("sql", {"description": "Plan", "query": query})

    def shell_call(self, step):
        return Call("bash", {"command": step.command, "description": "Run it"})

    def mcp_call(self, step):
        return Call(f"{step.server}-{step.tool}", step.arguments)

    def subagent_call(self, prompt, mode="sync"):
        arguments = {"name": "scout", "description": "Scout", "agent_type": "general-purpose"}
        return Call("task", {**arguments, "prompt": prompt, "mode": mode})

    def question_call(self, text, options):
        field = {"type": "string", "title": "Choice", "enum": options}
        return Call("ask_user", {"message": text, "requestedSchema": {"properties": {"c": field}}})

    def close(self):
        super().close()
        # Copilot unpacks itself into each home, and pytest keeps the homes of its last three runs.
        shutil.rmtree(self.home.path / ".cache/copilot", ignore_errors=True)
