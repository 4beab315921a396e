"""Google's generateContent API."""

import json

from tests.support.harness.steps import Fail, Say
from tests.support.harness.wire import GENERATED_TITLE, Response, json_response

USAGE = {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110}


def side_answer(request):
    if "generatecontent" not in request.path.lower():
        return json_response({}, 404)
    return None if request.body.get("tools") else answer(request, Say(GENERATED_TITLE))


def prompts(request):
    turns = (turn for turn in request.body["contents"] if turn["role"] == "user")
    return [part["text"] for turn in turns for part in turn["parts"] if "text" in part]


def usage(input_tokens):
    return {**USAGE, "promptTokenCount": input_tokens, "totalTokenCount": input_tokens + 10}


def answer(request, step, used=USAGE):
    if isinstance(step, Fail):
        error = {"code": step.status, "message": step.message, "status": step.kind, **step.details}
        return json_response({"error": error}, step.status)
    if isinstance(step, Say):
        part = {"text": step.text}
    else:
        part = {"functionCall": {"name": step.name, "args": step.arguments}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    result = {"candidates": [candidate], "usageMetadata": used}
    if "alt=sse" not in request.path:
        return json_response(result)
    return Response(200, "text/event-stream", f"data: {json.dumps(result)}\n\n")
