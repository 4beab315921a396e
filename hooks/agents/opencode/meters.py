"""OpenCode's context. Its database does not have the size of the window."""

from __future__ import annotations

from agent_board.hooks.agents.opencode.transcript import records_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Gauge
    from agent_board.hooks.recording.event import Payload

SIGNS = ()


def gauge_in(row: Payload, transcript: str) -> Gauge:
    if row["role"] == "compaction":
        return {"context": None} if row["status"] == "completed" else {}
    if row["role"] == "assistant" and row.get("summary"):  # Version 1's compaction
        return {"context": None} if row.get("finish") and not row.get("error") else {}
    for record in records_of(row):
        if record["kind"] == "usage":
            return {"model": record["model"], "context": sum(record["tokens"].values())}
    return {}
