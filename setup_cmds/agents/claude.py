"""Claude Code: hooks and permissions in settings.json, the MCP server in .claude.json."""

import re
from pathlib import Path

from agent_board.board.system.programs import output_of, release_of
from agent_board.setup_cmds.editing.draft import Draft, Problem
from agent_board.setup_cmds.parts.hook_groups import Hook, HookGroups, read_hooks
from agent_board.setup_cmds.parts.launcher import hook_command, server_entry
from agent_board.setup_cmds.parts.pieces import (
    SERVER,
    JsonItems,
    JsonServer,
    OwnedFiles,
    Piece,
    lifecycle_command,
)
from agent_board.setup_cmds.planner import Planner

# Old releases run no hook at all if one event is unknown to them. Each event is listed with the
# earliest release in which it was found.
_EVENTS = {
    "SessionStart": (),
    "UserPromptSubmit": (),
    "PermissionRequest": (2, 0, 45),
    "PermissionDenied": (2, 1, 89),
    "PostToolBatch": (2, 1, 121),
    "Elicitation": (2, 1, 76),
    "ElicitationResult": (2, 1, 76),
    "Stop": (),
    "StopFailure": (2, 1, 78),
    "Interrupt": (2, 1, 349),
    "SubagentStart": (2, 0, 45),
    "SubagentStop": (),
    "SessionEnd": (),
}
_TOOL_FAILURE_SINCE = (2, 0, 56)
_REWAKE_SINCE = (2, 1, 117)
# A waiter ends when it delivers a message, and the prompt that this makes starts the next.
_WAITER_EVENTS = ("SessionStart", "UserPromptSubmit", "Stop", "StopFailure")
_ASSUMED_VERSION = "2.1.0"

_SECONDS = 10
# Claude Code ends a hook at its timeout, and a JavaScript timer can run for no longer than this.
_WAITING_SECONDS = 24 * 24 * 3600


class Claude(Planner):
    name = "claude"
    title = "Claude Code"
    variables = ("CLAUDE_CONFIG_DIR",)
    plugin_lists = ("plugins/installed_plugins.json", "settings.json")
    after_change = "Open Claude Code sessions take the hooks at once, and the tools on restart."

    def pieces(self) -> list[Piece]:
        settings = self.folder / "settings.json"
        allowed = [f"mcp__{SERVER}__{tool}" for tool in self.tools()]
        return [
            *self.skills(),
            HookGroups(settings, self._hooks()),
            JsonServer(
                (self.folder if self.env else Path.home()) / ".claude.json",
                ("mcpServers",),
                {"type": "stdio", **server_entry(self.paths, self.name)},
                grant=JsonItems(settings, ("permissions", "allow"), allowed),
            ),
        ]

    def prism_names(self) -> list[OwnedFiles]:
        command = lifecycle_command(self.folder, "prism-callee/lifecycle.md")
        return [*super().prism_names(), command]

    def find_version(self) -> str | None:
        printed = output_of(["claude", "--version"], 30)
        found = re.search(r"(\d+\.\d+\.\d+)\S* \(Claude Code\)", printed)
        return found[1] if found else None

    def problems(self, draft: Draft) -> list[Problem]:
        if not self.version:
            draft.notes.append(
                "`claude --version` gave no answer, so only the hooks that old releases know are "
                "in: API errors and replies need more. With claude on PATH, run setup again."
            )
        elif release_of(self.version) < _REWAKE_SINCE:
            draft.notes.append(
                f"Claude Code {self.version} is too old to take replies from the board. "
                "Update it, then run setup again."
            )
        path = self.folder / "settings.json"
        with draft.json(path) as settings:
            faults = [
                f"a {hook.event} hook is malformed"
                for hook in read_hooks(settings).values()
                if hook.is_malformed and hook.event in ("PreToolUse", "PermissionRequest")
            ]
            if not isinstance(settings.data.get("statusLine", {}), dict):
                faults.append("statusLine is not an object")
            problems = [
                Problem(
                    "file_ignored",
                    f"Claude Code ignores all of {path}, because {fault}.",
                    "Correct that setting; `claude doctor` shows where it is.",
                )
                for fault in faults
            ]
            if settings.data.get("disableAllHooks") is True:
                text = "Claude Code runs no hooks, because disableAllHooks is true."
                problems.append(Problem("hooks_off", text, f"Delete disableAllHooks from {path}."))
        return problems

    def _hooks(self) -> list[Hook]:
        version = release_of(self.version or _ASSUMED_VERSION)
        hooks = [self._hook(event) for event, since in _EVENTS.items() if version >= since]
        hooks.append(self._hook("Notification", "agent_needs_input"))
        if version >= _EVENTS["PostToolBatch"]:
            hooks.append(self._hook("PostToolUse", "TaskCreate|TaskUpdate|TodoWrite"))
        else:
            hooks.append(self._hook("PostToolUse"))
            if version >= _TOOL_FAILURE_SINCE:
                hooks.append(self._hook("PostToolUseFailure"))
        if version >= _REWAKE_SINCE:
            waiter = self._handler(_WAITING_SECONDS, "--await-reply") | {
                "asyncRewake": True,
                "rewakeSummary": "Message from agent-board",
                "rewakeMessage": "The person wrote on agent-board:",
            }
            hooks += [Hook(event, waiter) for event in _WAITER_EVENTS]
        return hooks

    def _hook(self, event: str, matcher: str | None = None) -> Hook:
        seconds = _WAITING_SECONDS if event == "PermissionRequest" else _SECONDS
        return Hook(event, self._handler(seconds), matcher)

    def _handler(self, seconds: int, *flags: str) -> dict[str, object]:
        command = hook_command(self.paths, "--agent-status", "--agent", self.name, *flags)
        return {"type": "command", "command": command, "timeout": seconds}
