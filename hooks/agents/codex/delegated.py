"""What Codex's subagents edited. Each has a rollout of its own, which its parent's names."""

from __future__ import annotations

from agent_board.hooks.agents.codex import transcript as reader
from agent_board.hooks.agents.codex.rollout import rollout_of
from agent_board.hooks.agents.shared.transcripts import records_in, rows_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.core.shapes import Session
    from agent_board.hooks.recording.event import Record

_NAMING = b'"agent_thread_id"', b'"receiver_thread_ids"'


def subagent_edits(session: Session, within: int, since: float) -> Iterator[Record]:
    threads = [*session["subagents"], *_named_in(session["transcript"], within)]
    seen, share = {session["id"]}, within // max(1, len(set(threads)))
    for thread in threads:  # It grows, since a subagent can start others.
        if thread not in seen:
            seen.add(thread)
            rollout = rollout_of(session, thread)
            threads += _named_in(rollout, share)
            for row in rows_with(rollout, *reader.EDIT_SIGNS, within=share):
                # One that was forked from its parent may repeat the parent's rows.
                if (edits := records_in(reader, row)) and row["payload"].get("thread_id") == thread:
                    yield from (each for each in edits if each["at"] >= since)


def _named_in(rollout: str, within: int) -> Iterator[str]:
    for row in rows_with(rollout, *_NAMING, within=within):
        try:
            item = row["payload"]["item"]
            yield from map(str, item.get("receiver_thread_ids") or [item["agent_thread_id"]])
        except (LookupError, TypeError, AttributeError):
            continue
