"""Copilot CLI's context, against the most that it may send the model."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Gauge
    from agent_board.hooks.recording.event import Payload

SIGNS = (b'"session.usage_record"', b'"session.compaction_complete"')


def gauge_in(row: Payload, transcript: str) -> Gauge:
    data = row["data"]
    if "agentId" in row:
        return {}
    if row["type"] == "session.compaction_complete":
        return {"context": data.get("postCompactionTokens")} if data["success"] else {}
    used = data["usage"]  # Its input includes what the cache gave and took.
    window = used.get("maxPromptTokens") or 0
    return {"model": used["model"], "context": used["inputTokens"], "window": window}
