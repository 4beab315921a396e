"""Codex CLI."""

import shutil

import tomli_w

from tests.support.harness.agents.base import DUMMY_KEY, Agent, Host
from tests.support.harness.steps import Call, Fail
from tests.support.harness.wire import openai_responses

STATUS_LINE = ["current-dir", "session-id", "thread-title"]


class Codex(Agent):
    """`tui()` runs with `--no-daemon`, unless `daemon` is set first."""

    name = "codex"
    wire = openai_responses
    # The start of the session id, a UUIDv7. Until that exists, a change of mode can be lost.
    ready = "~/project · 0"
    permission_dialog = "Would you like to run"
    daemon = False
    waits_for_servers = True  # By default it waits a second, which a loaded machine can miss.

    def configure(self):
        self.folder = self.home.path / ".codex"
        self.folder.mkdir(exist_ok=True)
        self.env["SCRIPTED_API_KEY"] = DUMMY_KEY
        provider = {
            "name": "scripted",
            "base_url": f"{self.model.url}/v1",
            "env_key": "SCRIPTED_API_KEY",
            "wire_api": "responses",
            "request_max_retries": 0,
            "stream_max_retries": 0,
        }
        config = {
            "model_provider": "scripted",
            "model_providers": {"scripted": provider},
            "approval_policy": "on-request",
            "sandbox_mode": "workspace-write",
            # The throw-away home is under /tmp, and must be as read-only as a real one.
            "sandbox_workspace_write": {"exclude_slash_tmp": True},
            **({"mcp_optional_startup_grace_ms": 0} if self.waits_for_servers else {}),
            "check_for_update_on_startup": False,
            "analytics": {"enabled": False},
            "tui": {"animations": False, "status_line": STATUS_LINE},
            "projects": {str(self.home.project): {"trust_level": "trusted"}},
        }
        (self.folder / "config.toml").write_text(tomli_w.dumps(config))

    def headless_arguments(self, prompt):
        return ["exec", "--skip-git-repo-check", prompt]

    def resume_arguments(self, prompt):
        return ["exec", "--skip-git-repo-check", "resume", "--last", prompt]

    def tui_arguments(self):
        return [] if self.daemon else ["--no-daemon"]

    def hosted(self, prompt):
        """Run as an editor does."""
        host = self._spawn(["app-server"], None, Host)
        client = {"clientInfo": {"name": "editor", "version": "1"}}
        host.send({"id": "hello", "method": "initialize", "params": client})
        host.heard(id="hello")
        host.send({"method": "initialized"})
        host.send({"id": "new", "method": "thread/start", "params": {}})
        thread = host.heard(id="new")["result"]["thread"]["id"]
        turn = {"threadId": thread, "input": [{"type": "text", "text": prompt}]}
        host.send({"id": "turn", "method": "turn/start", "params": turn})
        return host

    def rename(self, terminal, session, name):
        terminal.send(f"/rename {name}")

    def usage_limit(self, resets_at):
        limit = {"used-percent": 100, "window-minutes": 300, "reset-at": resets_at}
        headers = {f"x-codex-primary-{name}": value for name, value in limit.items()}
        details = {"resets_at": resets_at}
        return Fail(429, kind="usage_limit_reached", details=details, headers=headers)

    def usage_windows(self, short, long):
        """Headers for five hours and for seven days, each as a percentage and when it resets."""
        names = ("used-percent", "reset-at", "window-minutes")
        return {
            f"x-codex-{window}-{name}": value
            for window, values in (("primary", (*short, 300)), ("secondary", (*long, 10080)))
            for name, value in zip(names, values, strict=True)
        }

    def shell_call(self, step):
        escalation = {"sandbox_permissions": "require_escalated", "justification": "May I?"}
        return Call("exec_command", {"cmd": step.command, **(escalation if step.escalate else {})})

    def mcp_call(self, step):
        return Call(step.tool, step.arguments, f"mcp__{step.server.replace('-', '_')}")

    def subagent_call(self, prompt):
        arguments = {"task_name": "scout", "message": prompt, "fork_turns": "none"}
        return Call("spawn_agent", arguments, "collaboration")

    def close(self):
        super().close()
        # The daemon's 400 MB copy of Codex; pytest keeps the homes of its last three runs.
        shutil.rmtree(self.folder / "packages", ignore_errors=True)


class OldCodex(Codex):
    prefix = "old-codex"

    def tui_arguments(self):
        return []  # It has no daemon.
