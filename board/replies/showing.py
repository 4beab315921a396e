"""From a tool call to the parts and scopes that the person is shown."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

from agent_board.board.core.invisible import visible_line
from agent_board.board.language import Words
from agent_board.board.replies.calls import Offer, ToolCall
from agent_board.board.replies.pending_edits import PendingEdits
from agent_board.board.replies.routes import Dialog
from agent_board.board.replies.whole_request import part, whole_request

if TYPE_CHECKING:
    from agent_board.board.view_types import Part, Scope, WholeRequest

# None of our labels looks like this. Any other name is quoted, so that it cannot pass for one.
_PLAIN_NAME = re.compile(r"[a-z_-][A-Za-z0-9_-]*")


def show_call(card_id: str, dialog: Dialog, call: ToolCall, words: Words) -> WholeRequest:
    parts, edits = [], PendingEdits(dialog, words)
    if call.command:
        parts.append(part("command", call.tool, call.command))
    if call.plan:
        parts.append(part("markdown", words["part.plan"], call.plan))
    for edit in call.edits:
        parts += edits.parts(edit)
    if not parts:
        parts.append(part("text", words["part.tool"], call.tool))
    if call.reason:
        parts.append(part("text", words["part.reason"], call.reason))
    parts += [_field(*each) for each in (*call.arguments.items(), *call.context.items())]
    scopes = [_scope(offer, words) for offer in call.offers]
    return whole_request(card_id, dialog.folder, parts, scopes, (dialog.detail, edits.seen))


def _field(name: str, value: object) -> Part:
    """Text is shown as it is, since escapes would hide its shape."""
    label = name if _PLAIN_NAME.fullmatch(name) else json.dumps(name, ensure_ascii=False)
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
    return part("text", label, text)


def _scope(offer: Offer, words: Words) -> Scope:
    lines = [words.say(key, about=visible_line(about)) for key, about in offer.effects]
    return {"id": offer.id, "label": words[offer.label], "detail": "\n".join(lines)}
