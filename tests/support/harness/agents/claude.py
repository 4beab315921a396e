"""Claude Code."""

import json

from tests.support.harness.agents.base import DUMMY_KEY, Agent, Host
from tests.support.harness.steps import Call, Fail
from tests.support.harness.wire import anthropic_messages


class Claude(Agent):
    name = "claude"
    wire = anthropic_messages
    ready = "mode on"
    permission_dialog = "Do you want to proceed?"

    def configure(self):
        self.folder = self.home.path / ".claude"
        self.env |= {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
        }
        first_run_answers = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]]},
            "projects": {str(self.home.project): {"hasTrustDialogAccepted": True}},
        }
        (self.home.path / ".claude.json").write_text(json.dumps(first_run_answers, indent=2))

    def headless_arguments(self, prompt):
        return ["-p", prompt]

    def resume_arguments(self, prompt):
        return ["-p", "--continue", prompt]

    def tui_arguments(self):
        # The default mode, auto, needs a check on Anthropic's side.
        return ["--permission-mode", "manual"]

    def hosted(self, prompt):
        """Run as the Agent SDK does for an app that puts permissions to its user."""
        arguments = ["--output-format", "stream-json", "--verbose", "--input-format", "stream-json"]
        arguments += ["--permission-prompt-tool", "stdio"]
        host = self._spawn(arguments, {"CLAUDE_CODE_ENTRYPOINT": "sdk-ts"}, Host)
        host.send({"type": "user", "message": {"role": "user", "content": prompt}})
        return host

    def background(self, prompt):
        run = self._spawn(["--bg", *self.tui_arguments(), prompt], None)
        assert run.wait() == 0, run.screen()

    def subscribe(self):
        """Only a subscription has usage limits."""
        self.env["CLAUDE_CODE_OAUTH_TOKEN"] = self.env.pop("ANTHROPIC_API_KEY")

    def usage_limit(self, resets_at):
        limit = {"status": "rejected", "representative-claim": "five_hour", "reset": resets_at}
        headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in limit.items()}
        return Fail(429, kind="rate_limit_error", headers=headers)

    def usage_windows(self, short, long):
        """Headers for five hours and for seven days, each as a percentage and when it resets."""
        limits = {"status": "allowed", "representative-claim": "five_hour", "reset": short[1]}
        for name, (percent, resets_at) in (("5h", short), ("7d", long)):
            limits |= {f"{name}-utilization": percent / 100, f"{name}-reset": resets_at}
        return {f"anthropic-ratelimit-unified-{name}": value for name, value in limits.items()}

    def shell_call(self, step):
        return Call("Bash", {"command": step.command})

    def mcp_call(self, step):
        return Call(f"mcp__{step.server}__{step.tool}", step.arguments)

    def subagent_call(self, prompt):
        arguments = {"description": "Scout", "prompt": prompt, "subagent_type": "general-purpose"}
        return Call("Agent", arguments)


class OldClaude(Claude):
    prefix = "old-claude"
    ready = "for shortcuts"

    def tui_arguments(self):
        return []
