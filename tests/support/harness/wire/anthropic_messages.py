"""Anthropic's Messages API."""

import json

from tests.support.harness.steps import Fail, Say
from tests.support.harness.wire import (
    GENERATED_TITLE,
    error_object,
    json_response,
    named_events,
    new_id,
)

USAGE = {"input_tokens": 100, "output_tokens": 10}


def side_answer(request):
    if request.path.partition("?")[0] != "/v1/messages":
        return json_response({}, 404)
    if not request.body.get("tools"):
        return answer(request, Say(json.dumps({"title": GENERATED_TITLE})))
    return None


def prompts(request):
    return [message["content"] for message in request.body["messages"] if message["role"] == "user"]


def usage(input_tokens):
    return {**USAGE, "input_tokens": input_tokens}


def answer(request, step, used=None):
    used = used or USAGE  # Looked up now, since a test may replace it.
    if isinstance(step, Fail):
        body = {"type": "error", "error": error_object(step)}
        return json_response(body, step.status, step.headers)
    if isinstance(step, Say):
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": step.text}
        stop_reason = "end_turn"
    else:
        block = {"type": "tool_use", "id": new_id("toolu"), "name": step.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
        stop_reason = "tool_use"
    message = {
        "id": new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": request.body["model"],
        "content": [],
        "usage": used,
    }
    return named_events(
        [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": used},
            {"type": "message_stop"},
        ]
    )
