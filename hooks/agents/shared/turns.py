"""What a transcript says of the latest turn."""

from __future__ import annotations

import os

from agent_board.hooks.agents.shared import registry
from agent_board.hooks.agents.shared.transcripts import MIB, records_back

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.core.shapes import Session
    from agent_board.hooks.recording.event import Event, Record

BEGINNINGS = ("prompt", "wake", "continued")
ENDINGS = ("turn_end", "interrupt", "error")
ASIDES = ("usage", "limit")
_MOST_RECORDS = 60  # of one turn; older ones say nothing about how it stands


def current_turn(session: Session) -> Iterator[Record]:
    """Its records, newest first, back to the one that began it."""
    return _turn(session["agent"], session["transcript"], session["promptAt"])


def has_transcript(agent: str, transcript: str) -> bool:
    """An agent can be told to keep none. After a `#` comes a place within the file."""
    return bool(registry.transcript_of(agent)) and os.path.exists(transcript.rsplit("#", 1)[0])


def open_calls(records: list[Record]) -> list[Record]:
    """The calls that have no result, oldest first."""
    answered = {each.get("id") for each in records if each["kind"] == "result"}
    return [r for r in reversed(records) if r["kind"] == "call" and r.get("id") not in answered]


def note_edits(agent: str, transcript: str, ending: Event) -> None:
    """Whether a turn changed a file helps to read its ending. A long one may leave it unknown."""
    for record in _turn(agent, transcript, within=2 * MIB):
        if record["kind"] in ("edit", "prompt"):
            ending["edited"] = record["kind"] == "edit"
            return


def _turn(
    agent: str, transcript: str, prompted_at: float = 0, within: int = 16 * MIB
) -> Iterator[Record]:
    if reader := registry.transcript_of(agent):
        records = (r for r in records_back(reader, transcript, within) if r["kind"] not in ASIDES)
        is_answered, floor = False, 0.0
        for record, _ in zip(records, range(_MOST_RECORDS), strict=False):
            if record.get("unsure") and not is_answered:
                floor = prompted_at  # If it was a real prompt after all, its hook has said when.
                continue
            if record["at"] < floor:
                return
            is_answered |= record["kind"] != "result"
            yield record
            if record["kind"] in BEGINNINGS:
                return
