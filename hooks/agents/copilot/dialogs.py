"""Copilot CLI's dialogs, whether a hook or its transcript tells of them."""

from __future__ import annotations

from agent_board.hooks.agents.shared import payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Question
    from agent_board.hooks.recording.event import Event, Payload

_TOOLS = {"Run command": "bash", "shell": "bash", "Edit file": "edit", "write": "edit"}


def dialog_for(tool: str, given: Payload) -> Event:
    if tool == "ask_user":
        return payloads.dialog(tool, given, "question", _questions(given))
    plan: Question = {"text": "", "note": given.get("summary", ""), "options": []}
    return payloads.dialog(tool, given, "plan", [plan])


def permission_for(row: Payload, notice: str = "") -> Event:
    """From its `permission.requested` row, its notification's "ACTION: SUBJECT", or both."""
    request = row.get("data", {}).get("permissionRequest", {})
    action, _, about = notice.partition(": ")
    action = action or request.get("kind", "")
    about = str(request.get("fullCommandText") or about or request.get("fileName") or "")
    event = payloads.permission(_TOOLS.get(action, action), request or about, about)
    event["questions"][0]["note"] = request.get("intention", "")
    event["call"], event["alongside"] = about, True
    return event


def _questions(given: Payload) -> list[Question]:
    """A form: one card for each field. The older tool has one question with `choices`."""
    message = given.get("message") or given.get("question", "")
    fields = given.get("requestedSchema", {}).get("properties", {})
    if not fields:
        return [{"text": message, "note": "", "options": given.get("choices", [])}]
    alone = len(fields) == 1
    return [
        {
            "text": message if alone else field.get("title") or name,
            "note": field.get("description", "") if alone else message,
            "options": _options(field.get("items", field)),
            "descriptions": list(map(payloads.description_of, _choices(field.get("items", field)))),
            "multiple": field.get("type") == "array",
        }
        for name, field in fields.items()
    ]


def _choices(field: Payload) -> list[Payload]:
    return field.get("oneOf") or field.get("anyOf") or []


def _options(field: Payload) -> list[str]:
    if field.get("type") == "boolean":
        return ["Yes", "No"]
    labels = [choice.get("title") or choice["const"] for choice in _choices(field)]
    return list(map(str, labels or field.get("enumNames") or field.get("enum", ())))
