"""What Codex's tool calls do, and the wider ways to allow them, as of 0.177.4."""

import json
import os
import re
from pathlib import PurePath

from agent_board.board.replies.calls import Edit, Offer, ToolCall
from agent_board.board.replies.routes import Dialog
from agent_board.hooks.agents.codex.daemon import home_of
from agent_board.hooks.agents.shared.patches import patch_edits
from agent_board.hooks.agents.shared.transcripts import MIB, rows_with

_BEGIN = "*** Begin Patch"


def describe(call: ToolCall, dialog: Dialog) -> None:
    """Only the daemon takes a wider answer, so `offers` is what its request proposes."""
    if call.tool == "Bash":
        call.command, same = call.take("command", str), "scope.sameCommand"
    elif call.tool == "apply_patch":
        call.edits, same = _edits(call, dialog), "scope.sameFiles"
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


def may_patch_elsewhere(dialog: Dialog) -> bool:
    """A patch that a command gives may apply in another folder, which the hook is not told."""
    if dialog.request["owner"]:
        return True  # A subagent's calls are in a rollout of its own.
    for row in rows_with(dialog.session["transcript"], _BEGIN.encode(), within=16 * MIB):
        if "call_id" in (item := row.get("payload", {})) and "name" in item:
            given = str(item.get("arguments") or item.get("input"))
            before, after = given.partition(_BEGIN)[0], given.rpartition("*** End Patch")[2]
            return bool(re.search(r"workdir|cd\s", before + after))
    return False


def _edits(call: ToolCall, dialog: Dialog) -> list[Edit]:
    """Raises ValueError when it is not known which files are meant."""
    edits = patch_edits(call.take("command", str))
    named = {path for edit in edits for path in (edit.path, edit.moved_to) if path}
    files = set(call.context.pop("files", ()))  # The daemon's full paths.
    if all(map(os.path.isabs, named)) or not (files or may_patch_elsewhere(dialog)):
        return edits
    # The folder is above one of the files or, if a path climbs out of it, beside them.
    climbs = max(os.path.normpath(path).split("/").count("..") for path in named)
    above = sorted({str(folder) for file in files for folder in PurePath(file).parents})
    for folder in (each + "/_" * depth for each in above for depth in range(climbs + 1)):
        full = {path: os.path.normpath(os.path.join(folder, path)) for path in named}
        if set(full.values()) == files:
            return [e._replace(path=full[e.path], moved_to=full.get(e.moved_to, "")) for e in edits]
    raise ValueError("the patch's folder is not known")
