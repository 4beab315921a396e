"""What Claude Code's tool calls do, and the wider ways to allow them, as of 2.1.358."""

import math
from collections.abc import Iterator
from typing import Any

from agent_board.board.core.shapes import Session
from agent_board.board.core.times import parse_time
from agent_board.board.replies.calls import Offer, ToolCall
from agent_board.board.replies.routes import Dialog
from agent_board.hooks.agents.claude.evidence import status_file
from agent_board.hooks.agents.claude.notebooks import cell_edit
from agent_board.hooks.agents.shared.edits import Replacement, replaced, written
from agent_board.hooks.agents.shared.transcripts import MIB, rows_with

Update = dict[str, Any]  # one of the `updatedPermissions` of a hook's decision

# By scope: the modes that may follow a plan.
_MODES = {"edits": "acceptEdits", "auto": "auto", "bypass": "bypassPermissions"}


def describe(call: ToolCall, dialog: Dialog) -> None:
    if call.tool in ("Bash", "PowerShell"):
        call.command, call.reason = call.take("command", str), call.take("description", str, "")
    elif call.tool == "Write":
        call.edits = [written(call.take("file_path", str), call.take("content", str))]
    elif call.tool in ("Edit", "MultiEdit"):
        path = call.take("file_path", str)
        call.edits = [replaced(path, _replacements(call), takes_line_end=True)]
    elif call.tool == "NotebookEdit":
        call.edits = [cell_edit(call)]
    elif call.tool == "ExitPlanMode":
        call.plan = call.take("plan", str, "")
    if "offers" in dialog.detail:  # Only a hook that stored these can pass one on.
        suggested = dialog.detail["offers"]
        call.offers = _plan_modes(dialog.session) if call.plan else _suggested(suggested)


def _replacements(call: ToolCall) -> list[Replacement]:
    is_one = call.tool == "Edit"
    edits = [call] if is_one else [ToolCall("", {**e}, {}) for e in call.take("edits", list)]
    found = [
        Replacement(
            edit.take("old_string", str),
            edit.take("new_string", str),
            edit.take("replace_all", bool, False),
        )
        for edit in edits
    ]
    if not is_one and any(edit.arguments for edit in edits):
        raise ValueError("an edit has an argument that would go unshown")
    return found


def _plan_modes(session: Session) -> list[Offer]:
    """A hook is not told which modes the dialog has, and can set one that the settings forbid.

    So a mode that can be forbidden is offered only if this run has already been in it.
    """
    allowed = {"acceptEdits", *_modes_used(session)}
    return [
        Offer(name, f"scope.plan.{name}", [(f"scope.mode.{name}", "")], [_set_mode(mode)])
        for name, mode in _MODES.items()
        if mode in allowed
    ]


def _modes_used(session: Session) -> Iterator[str]:
    transcript, pid = session["transcript"], session["process"]["pid"] if session["process"] else 0
    began = status_file(transcript, pid, session["id"]).get("startedAt", math.inf) / 1000
    for row in rows_with(transcript, b'"permissionMode"', within=16 * MIB):
        if (parse_time(row.get("timestamp", "")) or 0) >= began:
            yield row.get("permissionMode", "")


def _set_mode(mode: str) -> Update:
    return {"type": "setMode", "mode": mode, "destination": "session"}


def _suggested(updates: list[Update]) -> list[Offer]:
    """Nothing is offered that cannot be put into words."""
    effects = list(map(_effects, updates))
    if not updates or not all(effects):
        return []
    has_mode = any(update["type"] == "setMode" for update in updates)
    offers = [
        Offer(
            "session",
            "scope.sessionEdits" if has_mode else "scope.session",
            [*(line for lines in effects for line in lines), ("scope.untilExit", "")],
            [{**update, "destination": "session"} for update in updates],
        )
    ]
    if stored := [update for update in updates if update["destination"] == "localSettings"]:
        said = [line for update in stored for line in _effects(update)]
        said.append(("scope.inProjectFile", ".claude/settings.local.json"))
        offers.append(Offer("always", "scope.always", said, stored))
    return offers


def _effects(update: Update) -> list[tuple[str, str]]:
    if update["type"] == "addRules" and update["behavior"] == "allow":
        return [("scope.rule", _rule(rule)) for rule in update["rules"]]
    if update["type"] == "addDirectories":
        return [("scope.folder", folder) for folder in update["directories"]]
    if update["type"] == "setMode" and update["mode"] == "acceptEdits":
        return [("scope.mode.edits", "")]
    return []


def _rule(rule: dict[str, str]) -> str:
    content = rule.get("ruleContent")
    return f"{rule['toolName']}({content})" if content else rule["toolName"]
