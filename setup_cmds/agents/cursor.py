"""Cursor's editor and CLI: hooks.json and mcp.json. This follows the documentation, not a run."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from agent_board.setup_cmds.editing.draft import Draft, Problem
from agent_board.setup_cmds.editing.json_text import JsonText
from agent_board.setup_cmds.parts.launcher import hook_arguments, hook_command, server_entry
from agent_board.setup_cmds.parts.pieces import SERVER, JsonItems, JsonServer, Piece
from agent_board.setup_cmds.planner import Planner

_MATCHERS = {
    "sessionStart": "",
    "beforeSubmitPrompt": "",
    # It tells our MCP server which conversation is about to call.
    "preToolUse": "MCP:.*({tools})$",
    "postToolUse": "",
    "postToolUseFailure": "",
    "afterAgentResponse": "",
    "stop": "",
    "sessionEnd": "",
}
# A permission hook that exits 0 must allow or deny, or the action is blocked. Exit 1 is the one
# documented answer that does neither. The braces take the here-document that Cursor appends.
_ABSTAIN = ("{ (", "); exit 1; }")
_SECONDS = 10
_ADDED_VERSION = "added version"


@dataclass(frozen=True)
class _Version:
    """The `version` that hooks.json must have. If we added it, it stays only for later hooks."""

    path: Path

    def install(self, draft: Draft) -> None:
        with draft.json(self.path) as document:
            if "version" not in document.data:
                document.put(("version",), 1)
                draft.note(self.path).memo[_ADDED_VERSION] = str(_count_theirs(document))

    def remove(self, draft: Draft) -> None:
        theirs = draft.note(self.path).memo.pop(_ADDED_VERSION, None)
        with draft.json(self.path) as document:
            is_needed = theirs is None or _count_theirs(document) > int(theirs or 0)
            if "version" in document.data and not is_needed:
                document.delete(("version",))


class Cursor(Planner):
    name = "cursor"
    title = "Cursor"
    plugin_folders = ("plugins/local", "plugins/cache/*")
    after_change = "Cursor takes the hooks at once; restart it for the tools."

    def is_found(self) -> bool:
        return super().is_found() or bool(shutil.which("cursor-agent"))

    def pieces(self) -> list[Piece]:
        hooks, cli = self.folder / "hooks.json", self.folder / "cli-config.json"
        allowed = [f"Mcp({SERVER}:{tool})" for tool in self.tools()]
        return [
            *self.skills(),
            *(
                JsonItems(hooks, ("hooks", event), [self._entry(event)], _is_our_hook)
                for event in _MATCHERS
            ),
            _Version(hooks),
            JsonServer(
                self.folder / "mcp.json",
                ("mcpServers",),
                {"type": "stdio", **server_entry(self.paths, self.name)},
                # The CLI writes this file, with fields that it requires, when it first runs.
                grant=JsonItems(cli, ("permissions", "allow"), allowed) if cli.exists() else None,
            ),
        ]

    def problems(self, draft: Draft) -> list[Problem]:
        # A list in permissions.json would replace the one that the person keeps in the editor.
        draft.notes.append(
            "Cursor's editor asks before agent-board's tools run, until you add them to its "
            "MCP allowlist."
        )
        return []

    def _entry(self, event: str) -> dict[str, object]:
        command = hook_command(self.paths, "--agent-status", "--agent", self.name)
        if event == "preToolUse":
            command = command.join(_ABSTAIN)
        matcher = _MATCHERS[event].format(tools="|".join(self.tools()))
        only_for = {"matcher": matcher} if matcher else {}
        return {"command": command, **only_for, "timeout": _SECONDS}


def _count_theirs(document: JsonText) -> int:
    lists = [each for each in document.get(("hooks",), dict).values() if isinstance(each, list)]
    return sum(not _is_our_hook(entry) for entries in lists for entry in entries)


def _is_our_hook(entry: object) -> bool:
    command = str(entry.get("command")) if isinstance(entry, dict) else ""
    return bool(hook_arguments(command.removeprefix(_ABSTAIN[0]).removesuffix(_ABSTAIN[1])))
