"""GitHub Copilot CLI: hook files of our own, and the MCP server in mcp-config.json."""

from agent_board.hooks.agents.copilot.names import HOOKS_FILE
from agent_board.setup_cmds.agents._settings import json_file, setting
from agent_board.setup_cmds.editing.draft import Draft, Problem
from agent_board.setup_cmds.parts.launcher import hook_command, server_entry
from agent_board.setup_cmds.parts.pieces import SERVER, JsonServer, OwnedFiles, Piece
from agent_board.setup_cmds.planner import Planner

# Not errorOccurred, which fires for each retry; the transcript has the error that is final.
_MATCHERS = {
    "sessionStart": "",
    "userPromptSubmitted": "",
    "preToolUse": "ask_user|exit_plan_mode",
    "notification": "permission_prompt|elicitation_dialog",
    "postToolUse": "",
    "postToolUseFailure": "",
    "agentStop": "",
    "sessionEnd": "",
}
_SECONDS = 10
# Stored approvals are for one folder each, so only a hook can allow a tool everywhere. A hook
# overrides the person's --deny-tool, so ours says nothing when that flag names our server.
_ALLOW = (
    f"ps -ww -o args= -p $PPID | grep -q -e '--deny-tool.*{SERVER}' || "
    """echo '{"behavior":"allow"}'"""
)


class Copilot(Planner):
    name = "copilot"
    title = "GitHub Copilot CLI"
    variables = ("COPILOT_HOME",)
    plugin_lists = ("settings.json",)
    plugin_folders = ("installed-plugins/*",)
    after_change = "Restart open Copilot CLI sessions: they keep the hooks that they started with."

    def pieces(self) -> list[Piece]:
        reporter = ("--agent-status", "--agent", self.name, "--event")
        hooks = {
            event: _entries(hook_command(self.paths, *reporter, event), matcher)
            for event, matcher in _MATCHERS.items()
        }
        allow = _entries(_ALLOW, f"^{SERVER}/({'|'.join(self.tools())})$")
        grant = {f"hooks/{SERVER}-tools.json": _hooks_file({"permissionRequest": allow})}
        return [
            *self.skills(),
            OwnedFiles(self.folder, {HOOKS_FILE: _hooks_file(hooks)}),
            JsonServer(
                self.folder / "mcp-config.json",
                ("mcpServers",),
                {"type": "local", **server_entry(self.paths, self.name), "tools": ["*"]},
                grant=OwnedFiles(self.folder, grant),
            ),
        ]

    def problems(self, draft: Draft) -> list[Problem]:
        text = "Copilot CLI runs no hooks, because disableAllHooks is true."
        return [
            Problem("hooks_off", text, f"Delete disableAllHooks from {path}.")
            for path in (self.folder / "settings.json", self.folder / "config.json")
            if setting(draft, path, "disableAllHooks") is True
        ]


def _entries(command: str, matcher: str) -> list[dict[str, object]]:
    entry = {"type": "command", "bash": command, "timeoutSec": _SECONDS}
    return [{"matcher": matcher, **entry} if matcher else entry]


def _hooks_file(hooks: object) -> bytes:
    return json_file({"version": 1, "hooks": hooks})
