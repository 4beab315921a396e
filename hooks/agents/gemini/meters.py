"""Gemini CLI's context. It records the size of the window nowhere."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Gauge
    from agent_board.hooks.recording.event import Payload

SIGNS = (b'"type":"gemini"',)
# No row marks a compression, but it puts these words in the model's mouth after the summary.
_AFTER_SUMMARY = [{"text": "Got it. Thanks for the additional context!"}]


def gauge_in(row: Payload, transcript: str) -> Gauge:
    if row["content"] == _AFTER_SUMMARY:
        return {"context": None}
    return {"model": row["model"], "context": row["tokens"]["input"]} if row.get("tokens") else {}
