"""The usage of an old Copilot CLI, which records only its totals, as it exits."""

from __future__ import annotations

from contextlib import suppress

from agent_board.hooks.agents.shared.transcripts import ODD_ROW

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.hooks.recording.event import Payload

    Totals = dict[str, list[int]]  # by model: how many requests, and then each kind of token

_RECORDS_EACH_REQUEST = [1, 0, 102]  # 1.0.80 does not.
_REQUEST = "session.usage_record"
_KINDS = ("inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens")
_MOST_REQUESTS = 10_000


def began_in_old_release(start: Payload) -> bool:
    try:
        release = start["data"]["copilotVersion"].partition("-")[0]
        return list(map(int, release.split("."))) < _RECORDS_EACH_REQUEST
    except ODD_ROW:
        return False


def with_requests(rows: Iterator[Payload]) -> Iterator[Payload]:
    """After each exit whose requests have no rows, it adds those that a new release writes."""
    before: Totals = {}
    has_requests = False
    for row in rows:
        yield row
        has_requests |= row.get("type") == _REQUEST
        if row.get("type") == "session.shutdown":
            with suppress(*ODD_ROW):
                totals = _totals(row["data"])
                # 1.0.80, which has this field, goes on from the last exit. 1.0.60 starts at zero.
                start = before if "eventsFileSizeBytes" in row["data"] else {}
                for model, counts in () if has_requests else totals.items():
                    yield from _requests(row, model, _less(counts, start.get(model)))
                before = totals
            has_requests = False


def _totals(data: Payload) -> Totals:
    return {
        model: [int(used["requests"]["count"]), *(int(used["usage"].get(k, 0)) for k in _KINDS)]
        for model, used in data["modelMetrics"].items()
    }


def _less(counts: list[int], start: list[int] | None) -> list[int]:
    gained = [now - then for now, then in zip(counts, start, strict=True)] if start else counts
    return gained if min(gained) >= 0 else counts


def _requests(row: Payload, model: str, counts: list[int]) -> Iterator[Payload]:
    """In equal shares, since one large request would be priced as a long context."""
    many = min(max(1, counts[0]), _MOST_REQUESTS)
    for number in range(many):
        shares = ((count + number) // many for count in counts[1:])
        used = {"model": model, **dict(zip(_KINDS, shares, strict=True))}
        yield {
            **row,
            "type": _REQUEST,
            "id": f"{row['id']} {model} {number}",
            "data": {"usage": used},
        }
