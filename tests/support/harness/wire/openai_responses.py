"""OpenAI's Responses API."""

import json

from tests.support.harness.steps import Fail, Say
from tests.support.harness.wire import (
    GENERATED_TITLE,
    error_object,
    json_response,
    named_events,
    new_id,
)

USAGE = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}


def side_answer(request):
    if not request.path.endswith("/responses"):
        return json_response({}, 404)
    schema = (request.body.get("text") or {}).get("format", {}).get("schema", {})
    if list(schema.get("properties", {})) == ["title"]:
        return answer(request, Say(json.dumps({"title": GENERATED_TITLE})))
    return None


def prompts(request):
    return [
        item["content"]
        for item in request.body["input"]
        if item.get("role") == "user" or item.get("type") == "agent_message"
    ]


def usage(input_tokens):
    return {**USAGE, "input_tokens": input_tokens, "total_tokens": input_tokens + 5}


def answer(request, step, used=None):
    used = used or USAGE  # Looked up now, since a test may replace it.
    if isinstance(step, Fail):
        return json_response({"error": error_object(step)}, step.status, step.headers)
    response = {"id": new_id("resp")}
    return named_events(
        [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": _item(step)},
            {"type": "response.completed", "response": {**response, "usage": used}},
        ]
    )


def _item(step):
    if isinstance(step, Say):
        content = [{"type": "output_text", "text": step.text}]
        return {"type": "message", "id": new_id("msg"), "role": "assistant", "content": content}
    return {
        "type": "function_call",
        "call_id": new_id("call"),
        "name": step.name,
        "namespace": step.namespace,
        "arguments": json.dumps(step.arguments),
    }
