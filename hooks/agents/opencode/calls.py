"""What OpenCode's tool calls do, and the wider way to allow them, as of 1.19.5 and 2.2.5."""

from agent_board.board.core.diffs import hunks_of
from agent_board.board.replies.calls import Edit, Offer, ToolCall
from agent_board.board.replies.routes import Dialog
from agent_board.hooks.agents.shared.edits import Replacement, replaced, written
from agent_board.hooks.agents.shared.patches import patch_edits

_EDITING = {"patchText", "content", "oldString"}


def describe(call: ToolCall, dialog: Dialog) -> None:
    patterns = call.context.pop("applies to", "")
    # `tool` is the kind of permission. Leaving the project is one, whatever tool does so.
    leaves = call.tool == "external_directory"
    if (leaves or call.tool == "edit") and call.arguments.keys() & _EDITING:
        call.edits = _edits(call)
    elif (leaves or call.tool in ("bash", "shell")) and "command" in call.arguments:
        call.command, call.reason = call.take("command", str), call.take("description", str, "")
    if leaves or (patterns and not (call.edits or call.command)):
        call.context[call.tool if leaves else "patterns"] = patterns
    offers = dialog.detail.get("offers", {})
    # Both versions take the same reply. Version 1 keeps its rules in memory, and 2 stores them.
    for key, name, label, lasting in (
        ("always", "session", "scope.untilRestart", "scope.inMemory"),
        ("save", "always", "scope.always", "scope.inDatabase"),
    ):
        if rules := [("scope.rule", f"{call.tool}: {each}") for each in offers.get(key) or ()]:
            call.offers = [Offer(name, label, [*rules, (lasting, "")], "always")]


def _edits(call: ToolCall) -> list[Edit]:
    """OpenCode's own diff may have lost its indentation, so it serves only where ours fails."""
    files, diff = call.context.pop("files", None), call.context.pop("diff", "")
    resolved = call.context.pop("filepath", "")
    if "patchText" in call.arguments:
        return patch_edits(call.take("patchText", str))
    path = call.take("filePath" if "filePath" in call.arguments else "path", str)
    if "content" in call.arguments:
        return [written(resolved or path, call.take("content", str))]
    old, new = call.take("oldString", str), call.take("newString", str)
    edit = replaced(resolved or path, [Replacement(old, new, call.take("replaceAll", bool, False))])
    return [edit._replace(asked=hunks_of(files[0]["patch"] if files else diff) or edit.asked)]
