"""OpenCode, whose two major versions share a command name and a config format."""

import json

import psutil

from tests.support.harness.agents.base import DUMMY_KEY, Agent
from tests.support.harness.network import reserve_port
from tests.support.harness.steps import Call
from tests.support.harness.wire import chat
from tests.support.sandbox import wait_until


class OpenCode1(Agent):
    name = "opencode"
    prefix = "opencode1"
    wire = chat
    ready = "Stand-in"  # The name of the model. Until that shows, a prompt is dropped.
    permission_dialog = "Allow once"
    shell_tool = "bash"
    patch_tool = "apply_patch"
    path_argument = "filePath"
    next_mode_key = "Tab"
    alone = ()  # The arguments with which a terminal shares no process with another.

    def configure(self):
        self.folder = self.home.path / ".config/opencode"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.env |= {
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            # With any plugin, version 1 waits at start-up for an `npm install` of its own.
            "npm_config_offline": "true",
        }
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": DUMMY_KEY},
            "models": {"model": {"name": self.ready}},
        }
        config = {
            "$schema": "https://opencode.ai/config.json",
            "model": "scripted/model",
            "provider": {"scripted": provider},
            "permission": {"bash": {"*": "allow", "touch *": "ask"}},
        }
        (self.folder / "opencode.json").write_text(json.dumps(config, indent=2))

    def headless_arguments(self, prompt):
        return ["run", prompt]

    def resume_arguments(self, prompt):
        return [*self.headless_arguments(prompt), "--continue"]

    def tui_arguments(self):
        return []

    def approve(self, terminal):
        terminal.press_until_gone("Enter", self.permission_dialog)

    def deny(self, terminal):
        self.escape(terminal)

    def wait_for_mcp(self):
        """Version 1 does so itself, before its first request."""

    def shell_call(self, step):
        return Call(self.shell_tool, {"command": step.command})

    def mcp_call(self, step):
        return Call(f"{step.server}_{step.tool}", step.arguments)

    def subagent_call(self, prompt):
        return Call("task", {"description": "Scout", "prompt": prompt, "subagent_type": "general"})

    def question_call(self, text, options):
        return self.questions_call({"question": text, "options": options})

    def questions_call(self, *questions):
        def described(question):
            options = [{"label": label, "description": label} for label in question["options"]]
            return {**question, "header": "Choice", "options": options}

        return Call("question", {"questions": list(map(described, questions))})


class OpenCode2(OpenCode1):
    """A terminal uses the shared background service, and a headless run a server of its own."""

    prefix = "opencode2"
    shell_tool = "shell"
    patch_tool = "patch"
    path_argument = "path"
    next_mode_key = "BTab"
    alone = ("--standalone",)

    def configure(self):
        super().configure()
        # By default every service wants one port, which other tests, or the user's own, may hold.
        self._reserved = reserve_port()
        port = self._reserved.getsockname()[1]
        (self.folder / "service.json").write_text(json.dumps({"port": port}))

    def close(self):
        self._reserved.close()
        super().close()

    def wait_until_shown(self, folder):
        tabs = self.home.path / ".local/state/opencode/latest/tui/tabs.json"
        wait_until(lambda: tabs.exists() and f'{folder}":{{"tabs":[{{' in tabs.read_text())

    def shut_down(self, terminal):
        self.kill(terminal)  # Or it would start the service again.
        self.service().kill()

    def rename(self, terminal, session, name):
        request = ["api", "patch", f"/api/session/{session}", "--data", json.dumps({"title": name})]
        assert self._spawn(request, None).wait() == 0

    def service(self):
        """The one that has registered. A terminal starts a second if the first is slow."""
        registration = self.home.path / ".local/state/opencode/service.json"
        return psutil.Process(json.loads(registration.read_text())["pid"])

    def headless_arguments(self, prompt):
        return ["run", "--standalone", prompt]

    def wait_for_mcp(self):
        """Its tools are offered from the first request after the server has started."""
        logs = self.home.path / ".local/share/opencode/log"
        wait_until(lambda: any("mcp connected" in log.read_text() for log in logs.iterdir()))

    def subagent_call(self, prompt):
        return Call("subagent", {"description": "Scout", "prompt": prompt, "agent": "general"})
