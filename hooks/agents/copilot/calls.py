"""What Copilot CLI's permission requests and plans ask for, as of 1.0.102."""

from agent_board.board.replies.calls import ToolCall
from agent_board.board.replies.routes import Dialog
from agent_board.hooks.agents.shared.edits import diffed, written

# Copilot's own bookkeeping, and what it has worked out from the command or the edit.
_DERIVED = (
    *("kind", "toolCallId", "canOfferSessionApproval", "commands", "commandSegments"),
    *("possiblePaths", "possibleUrls", "hasWriteFileRedirection", "shellType"),
)


def describe(call: ToolCall, dialog: Dialog) -> None:
    if dialog.request["kind"] == "plan":
        call.plan = call.take("summary", str, "")
        return
    if "fullCommandText" in call.arguments:
        call.command = call.take("fullCommandText", str)
    elif "diff" in call.arguments:
        edit = diffed(call.take("fileName", str), call.take("diff", str))
        if "newFileContents" in call.arguments:
            edit = written(edit.path, call.take("newFileContents", str))._replace(asked=edit.asked)
        call.edits = [edit]
        if len(call.arguments.get("fileEdits", ())) == 1:
            del call.arguments["fileEdits"]  # The same edit again.
    else:
        return
    call.reason = call.take("intention", str, "")
    call.arguments = {name: each for name, each in call.arguments.items() if name not in _DERIVED}
