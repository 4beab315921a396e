"""Gemini CLI."""

import json
import shutil
import subprocess
from functools import partial

from tests.support.harness.agents.base import DUMMY_KEY, Agent
from tests.support.harness.editor import Editor
from tests.support.harness.steps import Call
from tests.support.harness.wire import generate_content
from tests.support.sandbox import need, wait_until


class Gemini(Agent):
    name = "gemini"
    prefix = "gemini"
    wire = generate_content
    ready = "Type your message"
    permission_dialog = "Allow once"

    def configure(self):
        self.folder = self.home.path / ".gemini"
        self.folder.mkdir(exist_ok=True)
        self.env |= {"GEMINI_API_KEY": DUMMY_KEY, "GOOGLE_GEMINI_BASE_URL": self.model.url}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            # The default model is chosen by a further request, and has no todo tool.
            "model": {"name": "gemini-2.5-pro"},
        }
        (self.folder / "settings.json").write_text(json.dumps(settings, indent=2))
        trusted = {str(self.home.project): "TRUST_FOLDER"}
        (self.folder / "trustedFolders.json").write_text(json.dumps(trusted))

    def tui(self, *arguments, env=None):
        terminal = super().tui(*arguments, env=env)
        terminal.send = partial(_type, terminal)
        return terminal

    def sandboxed_tui(self, read_only):
        """As Gemini starts itself under macOS's Seatbelt. A mount stands in for the profile."""
        unshare = [need(shutil.which("unshare"), "mount namespaces are Linux's"), "-rm"]
        probe = subprocess.run([*unshare, "true"], env=self.home.env)
        need(probe.returncode == 0, "this user may not make a mount namespace")
        script = 'mount --bind "$1" "$1" && mount -o remount,bind,ro "$1" && exec "$2"'
        self.launcher = [*unshare, "sh", "-c", script, "sh", read_only]
        return self.tui(env={"SANDBOX": "sandbox-exec", "GEMINI_CLI_TRUST_WORKSPACE": "true"})

    def editor(self, env=None):
        command = [self.program, "--acp"]
        self.sessions.append(Editor(command, self.home.project, self._environment(env)))
        return self.sessions[-1]

    def add_hook(self, event, command):
        path = self.folder / "settings.json"
        hooks = {event: [{"hooks": [{"type": "command", "command": command}]}]}
        path.write_text(json.dumps({**json.loads(path.read_text()), "hooks": hooks}))

    def interrupt(self, terminal):
        terminal.keys("Escape")
        terminal.wait_for("Request cancelled")

    def headless_arguments(self, prompt):
        return ["-p", prompt]

    def resume_arguments(self, prompt):
        return ["--resume", "latest", "-p", prompt]

    def tui_arguments(self):
        return []

    def todo_call(self, statuses):
        todos = [{"description": text, "status": status} for text, status in statuses.items()]
        return Call("write_todos", {"todos": todos})

    def shell_call(self, step):
        return Call("run_shell_command", {"command": step.command})

    def mcp_call(self, step):
        return Call(f"mcp_{step.server}_{step.tool}", step.arguments)

    def subagent_call(self, prompt):
        return Call("invoke_agent", {"agent_name": "generalist", "prompt": prompt})

    def question_call(self, text, options):
        choices = [{"label": label, "description": label} for label in options]
        question = {"question": text, "header": "Choice", "type": "choice", "options": choices}
        return Call("ask_user", {"questions": [question]})


def _type(terminal, text):
    """Gemini takes Enter for a line break when it comes soon after a paste or a character."""
    shown = terminal.screen().count(text)
    terminal.keys("-l", text)
    wait_until(lambda: terminal.screen().count(text) > shown)
    terminal.submit(text, "End", "Enter")
