"""Codex: hooks in hooks.json; their trust and the MCP server in config.toml."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from agent_board.board.system.programs import output_of
from agent_board.setup_cmds.agents import _codex_trust as trust
from agent_board.setup_cmds.editing.draft import Draft, Problem
from agent_board.setup_cmds.parts.hook_groups import Hook, HookGroups, read_hooks
from agent_board.setup_cmds.parts.launcher import hook_command, server_entry
from agent_board.setup_cmds.parts.pieces import Piece, TomlServer
from agent_board.setup_cmds.planner import UNTRUSTED, Planner

_EVENTS = (
    *("SessionStart", "UserPromptSubmit", "PermissionRequest", "PostToolUse", "Stop"),
    *("Interrupt", "SubagentStart", "SubagentStop", "SessionEnd"),
)
_HANDLER_TYPES = ("command", "mcp_tool", "prompt", "agent")
_SECONDS = 10


class Codex(Planner):
    name = "codex"
    title = "Codex"
    variables = ("CODEX_HOME",)
    needs_trust = True
    plugin_lists = ("config.toml",)
    after_change = "Restart open Codex sessions: they keep the hooks that they started with."

    @property
    def folder(self) -> Path:
        # Trust keys hold this path as Codex spells it: it resolves links in CODEX_HOME only.
        return Path(self.env["CODEX_HOME"]).resolve() if self.env else Path.home() / ".codex"

    def pieces(self) -> list[Piece]:
        config = self.folder / "config.toml"
        hooks = [
            *(self._hook(event, "--codex-event") for event in _EVENTS),
            self._hook("PreToolUse", "--codex-event", "request_user_input"),
            self._hook("PostToolUse", "--codex-report", "update_plan"),
        ]
        return [
            *self.skills(),
            TomlServer(config, ("mcp_servers",), server_entry(self.paths, self.name)),
            trust.TrustedHooks(HookGroups(self.folder / "hooks.json", hooks), config, self.trust),
        ]

    def problems(self, draft: Draft) -> list[Problem]:
        path, config_path = self.folder / "hooks.json", self.folder / "config.toml"
        problems = [
            Problem("file_ignored", f"Codex ignores all of {path}, because {cause}.", mend)
            for cause, mend in _faults(draft, path)
        ]
        if _lacks_queue():
            draft.notes.append(
                "This Codex has no `codex queue`, so it takes no replies from the board. "
                "Answer it in its terminal, or update it."
            )
        ours = {key: hook for key, hook in trust.hooks_by_key(draft, path).items() if hook.is_ours}
        with draft.toml(config_path) as config:
            features = config.get(("features",))
            switch = "hooks" if "hooks" in features else "codex_hooks"
            if features.get(switch) is False:
                text = f"Codex runs no hooks, because features.{switch} is false."
                problems.append(Problem("hooks_off", text, f"Delete it from {config_path}."))
            if any(config.get((*trust.STATE, key)).get("enabled") is False for key in ours):
                text = "Some of agent-board's hooks are switched off in Codex."
                mend = f"Delete `enabled = false` from their hooks.state tables in {config_path}."
                problems.append(Problem("hooks_off", text, mend))
            if any(not trust.is_trusted(config, key, hook) for key, hook in ours.items()):
                text = "Codex does not trust the hooks yet, and skips them without a word."
                problems.append(Problem(UNTRUSTED, text, self.command("--trust")))
            if config.get(("hooks",)).keys() - {"state"}:
                draft.notes.append(
                    "Codex will warn that both config.toml and hooks.json have hooks; it runs both."
                )
        return problems

    def _hook(self, event: str, flag: str, matcher: str | None = None) -> Hook:
        seconds = trust.BRIEF_SECONDS if event in trust.BRIEF_EVENTS else _SECONDS
        handler = {"type": "command", "command": hook_command(self.paths, flag), "timeout": seconds}
        return Hook(event, handler, matcher)


def _lacks_queue() -> bool:
    # With a home, even this would write there.
    usage = output_of(["codex", "--help"], 30, env={"CODEX_HOME": os.devnull})
    return "Commands:" in usage and not re.search(r"^ +queue ", usage, re.MULTILINE)


def _faults(draft: Draft, path: Path) -> Iterator[tuple[str, str]]:
    """Each reason for which Codex would fail to parse hooks.json, with its remedy."""
    with draft.json(path) as document:
        if document.text.startswith("\ufeff"):
            yield "it starts with a byte-order mark", "Save it as UTF-8 without BOM."
        for key in sorted(document.data.keys() - {"hooks", "description"}):
            yield f"of the top-level key {key!r}", "Delete that key."
        for hook in read_hooks(document).values():
            if hook.is_malformed or hook.handler["type"] not in _HANDLER_TYPES:
                yield f"a {hook.event} hook is malformed", "Correct its type, command or timeout."
