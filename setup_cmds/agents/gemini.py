"""Gemini CLI: an extension of our own and a policy file. None of the person's files is edited."""

import os
import sys
from pathlib import Path

import tomli_w

from agent_board.setup_cmds.agents._settings import json_file, setting
from agent_board.setup_cmds.editing.draft import Draft, Problem
from agent_board.setup_cmds.parts.launcher import hook_command, server_entry
from agent_board.setup_cmds.parts.pieces import (
    SERVER,
    OwnedFiles,
    Piece,
    lifecycle_command,
)
from agent_board.setup_cmds.planner import Planner

_EVENTS = ("SessionStart", "BeforeAgent", "Notification", "AfterTool", "AfterAgent", "SessionEnd")
_MILLISECONDS = 10_000
_SEATBELT = "sandbox-exec"


class Gemini(Planner):
    name = "gemini"
    title = "Gemini CLI"
    variables = ("GEMINI_CLI_HOME",)
    plugin_folders = ("extensions",)
    after_change = "Restart open Gemini CLI sessions: they load extensions as they start."

    @property
    def folder(self) -> Path:
        return Path(self.env.get("GEMINI_CLI_HOME") or Path.home(), ".gemini")

    @property
    def _extension(self) -> Path:
        return self.folder / "extensions" / SERVER

    @property
    def skills_folder(self) -> Path:
        return self._extension / "skills"

    def pieces(self) -> list[Piece]:
        manifest = {
            "name": SERVER,
            "version": "1.0.0",
            "mcpServers": {SERVER: server_entry(self.paths, self.name)},
        }
        hooks = {event: [self._group()] for event in _EVENTS}
        hooks["BeforeTool"] = [self._group("^(ask_user|exit_plan_mode)$")]
        hooks["AfterTool"].append(self._group("^write_todos$", "--todos"))
        # An extension's own policies cannot allow. At the lowest priority, the person's rules win.
        rule = {"mcpName": SERVER, "toolName": self.tools(), "decision": "allow", "priority": 0}
        files = {
            "hooks/hooks.json": json_file({"hooks": hooks}),
            "gemini-extension.json": json_file(manifest),
        }
        policy = {f"{SERVER}.toml": tomli_w.dumps({"rule": [rule]}).encode()}
        return [
            OwnedFiles(self._extension, files),
            *self.skills(),
            OwnedFiles(self.folder / "policies", policy),
        ]

    def prism_names(self) -> list[OwnedFiles]:
        command = lifecycle_command(self._extension, "prism-callee/lifecycle.toml")
        return [*super().prism_names(), command]

    def problems(self, draft: Draft) -> list[Problem]:
        path, problems = self.folder / "settings.json", []
        if setting(draft, path, "hooksConfig", "enabled") is False:
            text = "Gemini CLI runs no hooks, because hooksConfig.enabled is false."
            problems.append(Problem("hooks_off", text, f"Delete it from {path}."))
        if _lists(setting(draft, path, "hooksConfig", "disabled"), SERVER):
            text = "agent-board's hooks are switched off in Gemini CLI."
            mend = f"Delete {SERVER} from hooksConfig.disabled in {path}."
            problems.append(Problem("hooks_off", text, mend))
        if setting(draft, path, "security", "allowedExtensions"):
            text = (
                "Gemini CLI does not load agent-board, because security.allowedExtensions is set."
            )
            problems.append(Problem("hooks_off", text, f"Delete it from {path}."))
        switches = self.folder / "extensions/extension-enablement.json"
        if _lists(setting(draft, switches, SERVER, "overrides"), f"!{self.folder.parent}/*"):
            text = "The agent-board extension is disabled in Gemini CLI."
            problems.append(Problem("hooks_off", text, f"gemini extensions enable {SERVER}"))
        sandbox = _sandbox(setting(draft, path, "tools", "sandbox"))
        if sandbox == _SEATBELT and os.environ.get("SEATBELT_PROFILE", "").startswith("strict-"):
            text = (
                "Gemini CLI's sandbox is on with a strict profile, in which it cannot read "
                "extensions, so a new session is not on the board."
            )
            mend = f"Run `{self.command()}` once a session is open, to put it there."
            problems.append(Problem("sandboxed", text, mend))
        elif sandbox and sandbox != _SEATBELT:
            text = (
                "Gemini CLI's sandbox is on. It is a container, from which hooks cannot reach "
                f"{self.paths.data}, so sandboxed sessions are not on the board."
            )
            mend = f"Unset GEMINI_SANDBOX and tools.sandbox in {path}, if you can do without it."
            problems.append(Problem("sandboxed", text, mend))
        return problems

    def _group(self, matcher: str = "", *flags: str) -> dict[str, object]:
        command = hook_command(self.paths, "--agent-status", "--agent", self.name, *flags)
        handler = {"type": "command", "name": SERVER, "command": command, "timeout": _MILLISECONDS}
        return {**({"matcher": matcher} if matcher else {}), "hooks": [handler]}


def _sandbox(configured: object) -> str:
    """Its command, or "". The variable wins over the setting: a flag, a command or an object."""
    if isinstance(configured, dict):
        configured = configured.get("enabled") and (configured.get("command") or True)
    chosen = os.environ.get("GEMINI_SANDBOX", "").strip().lower() or configured
    if chosen in (True, "1", "true"):
        return _SEATBELT if sys.platform == "darwin" else "docker"
    return str(chosen) if chosen and chosen not in ("0", "false") else ""


def _lists(value: object, item: str) -> bool:
    return isinstance(value, list) and item in value
