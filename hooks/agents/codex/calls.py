"""What Codex's tool calls do, and the wider ways to allow them, as of 0.177.4."""

import json

from agent_board.board.replies.calls import Offer, ToolCall
from agent_board.board.replies.routes import Dialog
from agent_board.hooks.agents.codex.daemon import home_of
from agent_board.hooks.agents.shared.patches import patch_edits


def describe(call: ToolCall, dialog: Dialog) -> None:
    """Only the daemon takes a wider answer, so `offers` is what its request proposes."""
    if call.tool == "Bash":
        call.command, same = call.take("command", str), "scope.sameCommand"
    elif call.tool == "apply_patch":
        call.edits, same = patch_edits(call.take("command", str)), "scope.sameFiles"
    else:
        return
    if isinstance(call.arguments.get("description"), str):
        call.reason = call.take("description", str)
    if "offers" not in dialog.detail:
        return
    effects = [(same, ""), ("scope.notStored", "")]
    call.offers = [Offer("session", "scope.session", effects, "acceptForSession")]
    if prefix := dialog.detail["offers"]:
        rule = f'prefix_rule(pattern={json.dumps(prefix, ensure_ascii=False)}, decision="allow")'
        effects = [
            ("scope.rule", rule),
            ("scope.prefix", ""),
            ("scope.inUserFile", f"{home_of(dialog.session)}/rules/default.rules"),
        ]
        grant = {"acceptWithExecpolicyAmendment": {"execpolicy_amendment": prefix}}
        call.offers.append(Offer("always", "scope.always", effects, grant))
