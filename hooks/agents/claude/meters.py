"""Claude Code's context. Only its hooks give the size of the window."""

from __future__ import annotations

from agent_board.hooks.agents.claude.transcript import records_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Gauge
    from agent_board.hooks.recording.event import Payload

SIGNS = (b'"type":"assistant"', b'"compact_boundary"')


def gauge_in(row: Payload, transcript: str) -> Gauge:
    if row.get("subtype") == "compact_boundary" and not row.get("isSidechain"):
        return {"context": None}  # Its `postTokens` counts only the summary.
    for record in (each for each in records_of(row) if each["kind"] == "usage"):
        # As in its own percentage, the response does not count until it is sent back.
        if context := sum(record["tokens"].values()) - record["tokens"]["output"]:
            return {"model": record["model"], "context": context, "at": record["at"]}
    return {}
