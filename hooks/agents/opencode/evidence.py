"""What OpenCode's database says of `/undo`, and of an adopted session's turn.

No table records a dialog, so its sign is an open call.
"""

from __future__ import annotations

from agent_board.board.core.sessions import ends_on_question

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.core.shapes import Session
    from agent_board.hooks.recording.event import Record, Sighting

_DELEGATING = ("task", "subagent")


def observe(session: Session) -> Sighting:
    if ends_on_question(session):
        from agent_board.hooks.agents.opencode.database import is_reverted

        return {"rewound": is_reverted(session["transcript"])}
    if "adopted" not in session or session["turn"] != "running":
        return {}
    from agent_board.hooks.agents.opencode.transcript import rows_back
    from agent_board.hooks.agents.shared import payloads

    address, since = session["transcript"], session["turnAt"]
    newest = next(iter(rows_back(address)), {})
    if newest.get("role") == "idle":  # Version 2's turn ended with no word from the model.
        at = newest["time"]["created"] / 1000
        return {"status": "failed" if newest["outcome"] == "failed" else "interrupted", "at": at}
    calls = _unfinished_calls(address)
    for call in sorted(calls, key=lambda call: call["tool"] != "question")[:1]:
        tool, given, at = call["tool"], call["input"], max(call["at"], since)
        if tool == "question":
            asked = payloads.questions(given["questions"])
            asking = payloads.dialog(tool, given, "question", asked)
        else:
            asking = payloads.permission(tool, given, call["text"])
        return {"status": "waiting", "at": at, "asking": asking, "unconfirmed": tool != "question"}
    return {}


def _unfinished_calls(address: str) -> Iterator[Record]:
    """Those of the model's last message that may be waiting for the person, and its subagents'."""
    from agent_board.hooks.agents.opencode.database import children
    from agent_board.hooks.agents.opencode.transcript import rows_back, tool_records

    last = next((row for row in rows_back(address) if row["role"] == "assistant"), {})
    for part in last.get("content", ()):
        state = part.get("state", {})
        # Version 1 gives a command an output as soon as it has been allowed.
        if state.get("status") == "running" and "output" not in state.get("metadata", {}):
            call = next(tool_records(part))
            theirs = children(address, since=call["at"]) if call["tool"] in _DELEGATING else []
            yield from () if theirs else [call]
            for child in theirs:
                yield from _unfinished_calls(child)
