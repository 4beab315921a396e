"""Codex's context and usage windows, which each `token_count` row repeats."""

from __future__ import annotations

from agent_board.board.core.times import parse_time
from agent_board.board.meters.accounts import usage_windows
from agent_board.hooks.agents.codex.rollout import codex_home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Account, Gauge
    from agent_board.hooks.recording.event import Payload

SIGNS = (b'"token_count"', b'"token_usage_record"', b'"turn_context"', b'"type":"compacted"')
_AGENT = "codex"  # It is the id of the general limit too; a model may have one of its own.


def account_folder(transcript: str) -> str:
    return codex_home(transcript)


def gauge_in(row: Payload, transcript: str) -> Gauge:
    payload = row["payload"]
    if row["type"] in ("token_usage_record", "turn_context"):
        return {"model": payload["model"]}
    if row["type"] == "compacted":
        return {"context": None}  # A count of what is left usually follows.
    if payload["type"] != "token_count":
        return {}
    at = parse_time(row["timestamp"]) or 0
    gauge: Gauge = {"accounts": _accounts(payload.get("rate_limits") or {}, transcript, at)}
    if info := payload.get("info"):
        gauge["context"] = info["last_token_usage"]["total_tokens"]
        gauge["window"] = info.get("model_context_window") or 0
    return gauge


def _accounts(limits: Payload, transcript: str, at: float) -> list[Account]:
    given = (limits.get(name) or {} for name in ("primary", "secondary"))
    windows = usage_windows(
        *((w.get("window_minutes"), w.get("used_percent"), w.get("resets_at")) for w in given)
    )
    limit = limits.get("limit_id") or _AGENT
    name = "" if limit == _AGENT else str(limits.get("limit_name") or limit)
    folder = account_folder(transcript)
    account: Account = {
        "agent": _AGENT,
        "folder": folder,
        "name": name,
        "at": at,
        "windows": windows,
    }
    return [account] if windows else []
