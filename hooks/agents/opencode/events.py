"""What our OpenCode plugin forwards, as of OpenCode 1.19.5 and 2.2.5.

The plugin names the moment and says which session and subagent it is about. `data` is mostly
OpenCode's own, and so differs between the two major versions.
"""

from __future__ import annotations

import time

from agent_board.hooks.agents.shared import payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.hooks.agents.shared.call import Call
    from agent_board.hooks.recording.event import Event, Kind, Payload, Reader

SERVERS = ("serve", "web", "acp")
_APPROVING_FLAGS = frozenset(("--auto", "--yolo", "--dangerously-skip-permissions"))
# OpenCode may retry for hours. A few quick attempts are no reason to call the person.
_QUIET_ATTEMPTS = 2
_QUIET_SECONDS = 60


def translate(payload: Payload, call: Call) -> Event | None:
    name, data = payload["hook_event_name"], payload["data"]
    read = _READERS.get(name)
    event = read(data) if read else None
    if not event:
        return None
    payloads.with_origin(event, payload)
    if event["owner"] and name in _SUBAGENT_KINDS:
        if not (kind := _SUBAGENT_KINDS[name]):
            return None
        event["kind"] = kind
    if event["kind"] == "tool":
        return event
    from agent_board.hooks.agents.opencode.database import address_of

    event["transcript"] = address_of(event["session"])
    pid = payload.get("pid", call.parent_pid)
    args = describe_host(event, payload["args"], pid, payload.get("parent", 0))
    name_session(event, payload.get("title"))
    if name == "end":
        # OpenCode shuts down alike on `/exit` and when its terminal is closed.
        event["deliberate"] = event.get("attended", False) and data["terminal"]
    return _unattended(event, args) if event.get("headless") else event


def context_output(payload: Payload, text: str) -> str:
    return text


def form_questions(form: Payload) -> list[Payload]:
    """Version 2 shows a question tool's call as a form. These are its questions again."""
    return [
        {
            "question": field.get("description"),
            "title": field["title"],
            "options": field.get("options"),
            "multiple": field["type"] == "multiselect",
        }
        for field in form["fields"]
    ]


def name_session(event: Event, title: str | None) -> None:
    from agent_board.hooks.agents.opencode.database import STAND_IN_TITLE

    if title and not title.startswith(STAND_IN_TITLE):
        event["name"] = title


def describe_host(event: Event, args: list[str], pid: int, parent: int = 0) -> list[str]:
    """Returns the arguments of the command that the person ran."""
    if "--stdio" in args:  # Version 2's private server, which lives as long as its one client.
        from agent_board.board.system.processes import command_line, parent_of

        if not (client := command_line(parent or parent_of(pid))):
            event["pid"] = pid
            return []  # It has exited, so what earlier hooks saw of it stands.
        args = client[1:]
    command = next((word for word in args if word in ("run", *SERVERS)), "")
    event["pid"] = 0 if command in SERVERS else pid
    if command in SERVERS:
        event["server"] = pid
    event["headless"] = command == "run"
    # The shared service does not say whether a session's client is a terminal or a script.
    event["attended"] = not command
    return args


def _unattended(event: Event, args: list[str]) -> Event | None:
    """`opencode run` settles every request at once, and quotes each argument that has a space."""
    if event["kind"] == "ask":
        if event["request"] != "permission" or not _APPROVING_FLAGS.isdisjoint(args):
            return None
        payloads.deny_unasked(event)
    elif event["kind"] == "prompt":
        for word in filter(lambda word: " " in word, args):
            event["text"] = event["text"].replace('"' + word.replace('"', '\\"') + '"', word, 1)
    return event


def _request_id(opencodes: str) -> str:
    """It becomes a file's name."""
    return "".join(filter(str.isalnum, opencodes))


def _asked(event: Event, data: Payload) -> Event:
    """Each dialog is closed by its own reply, whatever else the session does."""
    return {**event, "id": _request_id(data["id"]), "call": data["id"], "alongside": True}


def _permission(data: Payload) -> Event:
    given, metadata = data.get("input") or {}, data.get("metadata") or {}
    scope = data.get("patterns") or data.get("resources") or []
    about = (
        given.get("command")
        or metadata.get("filepath")
        or ", ".join(pattern for pattern in scope if pattern != "*")
    )
    tool = data.get("permission") or data["action"]
    event = payloads.permission(tool, given, about if isinstance(about, str) else "")
    event["detail"]["applies to"] = "\n".join(scope)
    event["detail"]["offers"] = {key: data[key] for key in ("always", "save") if key in data}
    if further := {key: value for key, value in metadata.items() if value != given.get(key)}:
        event["detail"] = further | event["detail"]
    return _asked(event, data)


def _question(data: Payload, questions: list[Payload]) -> Event:
    given = {"questions": questions}
    event = payloads.dialog("question", given, "question", payloads.questions(questions))
    return _asked(event, data)


def _form(form: Payload) -> Event:
    metadata = form.get("metadata") or {}
    if metadata.get("kind") == "question":
        return _question(form, form_questions(form))
    text = metadata.get("message") or form.get("title")
    questions = payloads.questions([{"question": text, "title": ""}])
    event: Event = {"kind": "ask", "request": "dialog", "questions": questions}
    return _asked({**event, "tool": metadata.get("server", "")}, form)


def _answered(data: Payload) -> Event:
    ids = [_request_id(data.get("requestID") or data["id"])]
    return {"kind": "settled", "ids": ids, "refused": data.get("reply") == "reject"}


def _idle(data: Payload) -> Event:
    # A bare refusal stops the turn with its tool, before the model has had its say.
    if data.get("toolFailed"):
        return {"kind": "interrupt"}
    return {"kind": "turn_end", "text": data["text"]}


def _error(data: Payload) -> Event:
    error: Payload = data.get("error") or {}
    if error.get("name") == "MessageAbortedError":
        return {"kind": "interrupt"}
    message = error.get("data", {}).get("message") or error.get("message")
    return {"kind": "fail", "text": message or error.get("name", "")}


def _retry(data: Payload) -> Event | None:
    if data["attempt"] <= _QUIET_ATTEMPTS and data["next"] / 1000 - time.time() < _QUIET_SECONDS:
        return None
    # One id for all attempts, so that the card stays the same card and alerts once.
    return {"kind": "fail", "text": data["message"], "id": f"retry{data['since']}"}


def _activity(data: Payload) -> Event:
    return {"kind": "tool", "calls": []}


_READERS: dict[str, Reader] = {
    "start": lambda data: {"kind": "start"},
    "prompt": lambda data: {"kind": "prompt", "text": data["text"]},
    "wake": lambda data: {"kind": "wake"},
    "title": lambda data: {"kind": "settled", "ids": []},  # Changes nothing but the name.
    "tool": _activity,
    "resumed": _activity,
    "calling": lambda data: {**_activity(data), "calling": True},
    "todos": lambda data: {"kind": "plan", "steps": payloads.plan_steps(data["todos"], "content")},
    "permission": _permission,
    "question": lambda data: _question(data, data["questions"]),
    "form": _form,
    "answered": _answered,
    "retry": _retry,
    "error": _error,
    "interrupted": lambda data: {"kind": "interrupt"},
    "idle": _idle,
    "end": lambda data: {"kind": "end"},
    "deleted": lambda data: {"kind": "end", "deliberate": True},
}
# A subagent is a session of its own in OpenCode, but on the board it is part of its parent's.
_SUBAGENT_KINDS: dict[str, Kind | None] = {
    "prompt": "subagent_start",
    "wake": "subagent_start",
    "idle": "subagent_end",
    "todos": None,
}
