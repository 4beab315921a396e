"""OpenAI's Chat Completions API."""

import json

from tests.support.harness.steps import Fail, Say
from tests.support.harness.wire import (
    GENERATED_TITLE,
    Response,
    error_object,
    json_response,
    new_id,
)

USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}


def side_answer(request):
    if not request.path.endswith("/chat/completions"):
        return json_response({}, 404)
    return None if request.body.get("tools") else answer(request, Say(GENERATED_TITLE))


def prompts(request):
    return [message["content"] for message in request.body["messages"] if message["role"] == "user"]


def usage(input_tokens):
    return {**USAGE, "prompt_tokens": input_tokens, "total_tokens": input_tokens + 10}


def answer(request, step, used=USAGE):
    if isinstance(step, Fail):
        return json_response({"error": error_object(step)}, step.status)
    if isinstance(step, Say):
        message, reason = {"role": "assistant", "content": step.text}, "stop"
    else:
        function = {"name": step.name, "arguments": json.dumps(step.arguments)}
        call = {"index": 0, "id": new_id("call"), "type": "function", "function": function}
        message, reason = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
    head = {"id": new_id("chatcmpl"), "created": 1, "model": request.body["model"]}
    if not request.body.get("stream"):
        choices = [{"index": 0, "message": message, "finish_reason": reason}]
        return json_response(
            {**head, "object": "chat.completion", "choices": choices, "usage": used}
        )
    head["object"] = "chat.completion.chunk"
    chunks = [
        {**head, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": used},
    ]
    frames = (f"data: {data}\n\n" for data in (*map(json.dumps, chunks), "[DONE]"))
    return Response(200, "text/event-stream", "".join(frames))
