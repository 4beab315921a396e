"""A session's model, context and usage windows, from the end of its transcript."""

from __future__ import annotations

from agent_board.hooks.agents.shared import registry
from agent_board.hooks.agents.shared.payloads import MOST_TOKENS
from agent_board.hooks.agents.shared.transcripts import MIB, rows_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Account, Gauge, Session
    from agent_board.hooks.agents.shared.contract import Metering
    from agent_board.hooks.recording.event import Payload

_RECENT = 8 * MIB
_ROWS_FOR_ACCOUNTS = 12  # Not every response has them, and with an API key none does.
_ROWS_FOR_MODEL = 16  # An old Codex names it only as a turn begins, which may be far back.


def gauge_of(session: Session) -> Gauge:
    gauge = read_gauge(session["agent"], session["transcript"])
    told = session.get("window")
    # After a change of model, the size is the old one's until the next hook.
    if told and (told["model"] == gauge.get("model") or session["updated"] >= gauge.get("at", 0)):
        gauge.setdefault("window", told["tokens"])
    return gauge


def account_folder(session: Session) -> str:
    folder_of = getattr(registry.metering_of(session["agent"]), "account_folder", None)
    return folder_of(session["transcript"]) if folder_of else ""


def read_gauge(agent: str, transcript: str) -> Gauge:
    """Each fact is from the newest row that has it."""
    if not (part := registry.metering_of(agent)):
        return {}
    stored = getattr(registry.transcript_of(agent), "rows_back", None)
    rows = stored(transcript) if stored else rows_with(transcript, *part.SIGNS, within=_RECENT)
    least = _ROWS_FOR_ACCOUNTS if hasattr(part, "account_folder") else 0
    gauge: Gauge = {}
    accounts: dict[str, Account] = {}
    for count, row in enumerate(rows):
        found = _gauge_in(part, row, transcript)
        accounts = {each["name"]: each for each in found.pop("accounts", ())} | accounts
        gauge = found | gauge
        if "context" in gauge and count >= (least if "model" in gauge else _ROWS_FOR_MODEL):
            break
    return {**gauge, "accounts": list(accounts.values())}


def _gauge_in(part: Metering, row: Payload, transcript: str) -> Gauge:
    """A row in a shape that the reader does not know says nothing."""
    try:
        found = part.gauge_in(row, transcript)
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
        return {}
    counts = 0 if found.get("context") is None else found["context"], found.get("window", 0)
    are_counts = all(type(each) is int and 0 <= each < MOST_TOKENS for each in counts)
    return found if are_counts and isinstance(found.get("model", ""), str) else {}
