"""Handling one hook. Whatever goes wrong here, the agent never notices."""

from __future__ import annotations

import os
import sys
import time

from agent_board.board.core.errors import BoardError
from agent_board.board.core.parsing import parse_json
from agent_board.board.core.sessions import message_ids, session_name
from agent_board.board.store.sidecars import Sidecar
from agent_board.board.system.locks import is_leased
from agent_board.board.system.paths import Paths
from agent_board.hooks.agents.shared import registry
from agent_board.hooks.agents.shared.call import Call, is_disabled, option
from agent_board.hooks.recording.recorder import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session
    from agent_board.hooks.agents.shared.contract import Events
    from agent_board.hooks.recording.event import Event, Payload

MAX_PAYLOAD = 32 * 1024 * 1024
WAKE = 42  # The launcher turns this, and nothing else, into the exit 2 that wakes an agent.


def run_launched(data: str, config: str, progress: str, parent_pid: str, *args: str) -> int:
    """The launcher passes the folders and its own parent before the hook's arguments."""
    paths = Paths(data, config, progress)
    if args == ("--check",):
        print("ok")
    elif args == ("--start-watcher",):
        _start_watcher(paths)
    else:
        return run_hook(Call(paths, list(args), int(parent_pid), is_launched=True))
    return 0


def run_hook(call: Call, payload: Payload | None = None) -> int:
    if is_disabled(os.environ):
        return leave_trace(call)
    try:
        return _handle(call, payload or read_payload())
    except Exception as error:
        _log(call, error)
        return 0


def leave_trace(call: Call) -> int:
    """All that a disabled run records is its session's name, for the index to leave it out."""
    from agent_board.board.store.ignoring import note_unrecorded

    try:
        payload = read_payload()
        adapter = registry.adapter_for(call, payload)
        event = adapter.translate(payload, call) if adapter else None
        if event and registry.transcript_of(call.agent):
            note_unrecorded(call.paths, session_name(call.agent, event["session"]))
    except Exception:
        pass  # A disabled run must not put even a failure on the board.
    return 0


def read_payload() -> Payload:
    data = sys.stdin.buffer.read(MAX_PAYLOAD + 1)
    if len(data) > MAX_PAYLOAD:
        raise BoardError("the input is over the limit of 32 MiB")
    try:
        payload = parse_json(data)
    except (ValueError, RecursionError) as error:
        raise BoardError(f"the input is not UTF-8 JSON: {error}") from None
    if not isinstance(payload, dict):
        raise BoardError("the input is not a JSON object")
    return payload


def is_explicit_report(call: Call, payload: Payload) -> bool:
    return "--codex-report" in call.args and "hook_event_name" not in payload


def record_explicit_report(call: Call, payload: Payload) -> None:
    from agent_board.hooks.recording.reports import record_report

    session_id = option(call.args, "--session")
    named = call.agent if option(call.args, "--agent") else None
    found = (call.agent, session_id) if session_id else registry.session_from_environment(named)
    if not found:
        raise BoardError("session: none is named in the environment; pass --session ID")
    record_report(call.paths, *found, payload)


def _handle(call: Call, payload: Payload) -> int:
    if is_explicit_report(call, payload):
        record_explicit_report(call, payload)
        return 0
    adapter = registry.adapter_for(call, payload)
    if not adapter or not (event := adapter.translate(payload, call)):
        return 0
    if not event.get("session") or not isinstance(event["session"], str):
        raise BoardError("the input has no session id")
    if "--await-reply" in call.args:
        waiting = registry.waiting_part(call, adapter)
        message = waiting.await_reply(call, payload, event) if waiting else ""
        sys.stdout.write(message)
        return WAKE if message else 0
    if event["kind"] == "prompt":
        prompt = event.get("text") or payload.get("prompt", "")
        if refusal := _refusal_of(call, adapter, event, prompt):
            sys.stdout.write(refusal)
            return 0
        _receive_replies(call, event, prompt)
    elif event["kind"] == "turn_end" and event.get("text"):
        _consult_transcript(call, event)
    session = record(call.paths, call.agent, event, catch_up=_catch_up)
    needs_watcher = call.is_launched and _needs_watcher(call.paths, event, session)
    if needs_watcher and event["kind"] == "ask":  # This hook may wait for the answer.
        _start_watcher(call.paths)
    _respond(call, adapter, payload, event, session)
    if needs_watcher and event["kind"] != "ask":  # Last, so that it takes no core from the hook.
        _start_watcher(call.paths)
    return 0


def _respond(call: Call, adapter: Events, payload: Payload, event: Event, session: Session) -> None:
    stopping = "stopAsked" in session and registry.waiting_part(call, adapter)
    if stopping and (output := stopping.stop_turn(call, payload, event, session)):
        sys.stdout.write(output)
        return
    if event["kind"] == "ask" and (waiting := registry.waiting_part(call, adapter)):
        sys.stdout.write(waiting.after_ask(call, payload, event, session))
    # An agent without its own setup has none of the tools that the context speaks of.
    if (context := _context(call.paths, session, event)) and not call.is_borrowed:
        sys.stdout.write(adapter.context_output(payload, context))


def _needs_watcher(paths: Paths, event: Event, session: Session) -> bool:
    if event["kind"] == "tool":  # These are many, so they only replace one that was killed.
        return is_leased(paths.watcher_lock) is False
    return session["turn"] != "none" and event["kind"] not in ("start", "end", "interrupt")


def _start_watcher(paths: Paths) -> None:
    from agent_board.hooks.watching import start_from_launcher

    start_from_launcher(paths)


def _consult_transcript(call: Call, ending: Event) -> None:
    """The files that it has edited are noted now, so that no reader has to search for them."""
    from agent_board.hooks.agents.shared.past import edited_files
    from agent_board.hooks.agents.shared.turns import has_transcript, note_edits

    transcript = ending.get("transcript", "")
    if not has_transcript(call.agent, transcript):
        ending["unrecorded"] = True
        return
    note_edits(call.agent, transcript, ending)
    try:
        if session := Sidecar(call.paths, session_name(call.agent, ending["session"])).load():
            ending["files"] = edited_files(session)
    except (BoardError, OSError):
        pass  # The turn's end matters more. A damaged sidecar is the recorder's to set aside.


def _catch_up(session: Session) -> Session:
    from agent_board.hooks.agents.shared.catching_up import caught_up

    return caught_up(session)


def _refusal_of(call: Call, adapter: Events, event: Event, prompt: str) -> str:
    """The hook's output for a message of the board's that `stop` has called back."""
    if event.get("relayed") and (waiting := registry.waiting_part(call, adapter)):
        from agent_board.board.store.receipts import turn_away

        if turn_away(call.paths, session_name(call.agent, event["session"]), prompt):
            return waiting.refuse_prompt()
    return ""


def _receive_replies(call: Call, event: Event, prompt: str) -> None:
    """A prompt that the board sent proves that reply's delivery, and does not count as typed."""
    if message_ids(prompt):
        from agent_board.board.store.receipts import acknowledge

        event["relayed"] = True
        arrived = acknowledge(call.paths, session_name(call.agent, event["session"]), prompt)
        event["answered"] = [receipt["question"] for receipt in arrived if receipt["question"]]
        if said := [receipt["text"] for receipt in arrived if receipt["source"] == "instruction"]:
            event["text"] = "\n".join(said)
        if arrived and all(receipt["source"] == "permission" for receipt in arrived):
            event["kind"] = "wake"  # The reason for a refusal belongs to the turn in hand.


def _context(paths: Paths, session: Session, event: Event) -> str:
    """What the model should be told at this point."""
    if event["kind"] == "prompt" and not event.get("relayed"):
        from agent_board.hooks.lifecycle_context import on_prompt

        return on_prompt(paths, session, event.get("text", ""))
    if event["kind"] in ("start", "compacted"):
        from agent_board.hooks.lifecycle_context import on_resume
        from agent_board.templates import read_template

        return f"{read_template('start-context.md')}\n{on_resume(paths, session)}".strip()
    return ""


def _log(call: Call, error: Exception) -> None:
    from agent_board.board.store.hook_log import record_failure

    reason = str(error) if isinstance(error, BoardError) else f"{type(error).__name__}: {error}"
    try:
        record_failure(call.paths, f"{call.agent}: {reason}", time.time())
    except OSError:
        pass  # With a full or read-only disk there is nowhere to say it; `doctor` finds that.
    print(f"agent-board: {reason}", file=sys.stderr)  # The launcher discards this.
