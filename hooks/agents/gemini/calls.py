"""What Gemini CLI's tool calls do, as far as its notifications say (0.72.0)."""

from agent_board.board.replies.calls import ToolCall
from agent_board.board.replies.routes import Dialog
from agent_board.hooks.agents.gemini.identity import SHELL_TOOL
from agent_board.hooks.agents.shared.edits import diffed


def describe(call: ToolCall, dialog: Dialog) -> None:
    if call.tool == SHELL_TOOL:
        call.command = call.take("command", str)
    elif call.tool == "Edit":
        call.edits = [diffed(call.take("file_path", str), call.take("diff", str))]
    elif call.tool == "exit_plan_mode":
        call.plan = call.take("plan", str)
