"""One module per model API, each with four functions:

side_answer(request)   a Response if the request is no part of the conversation, else None
prompts(request)       the parts of the request that the user or a parent agent wrote
answer(request, step)  the Response for a Say, Call or Fail; a third argument is its usage
usage(input_tokens)    such a usage, with the usual output
"""

import json
import uuid
from dataclasses import dataclass, field

GENERATED_TITLE = "Scripted session"


@dataclass(frozen=True)
class Response:
    status: int
    content_type: str
    text: str
    headers: dict = field(default_factory=dict)


def json_response(value, status=200, headers=None):
    return Response(status, "application/json", json.dumps(value), headers or {})


def named_events(events):
    """Server-sent events, each named after its `type`."""
    frames = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return Response(200, "text/event-stream", "".join(frames))


def error_object(failure):
    return {"type": failure.kind, "message": failure.message, **failure.details}


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"
