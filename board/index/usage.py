"""Tokens and cost, added up from the index's sums."""

from __future__ import annotations

import os

from agent_board.board.core.cleaning import clean
from agent_board.board.core.spelling import folded
from agent_board.board.core.times import date_before, local_date, start_of_day

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from sqlite3 import Connection
    from typing import Any

    from agent_board.board.index.view_types import Figures, Grouping, UsageReport, UsageRow
    from agent_board.board.language import Words

QUARTER = 900  # seconds
MOST_DAYS = 10_000
_KEYS = {
    "day": f"date(quarter * {QUARTER}, 'unixepoch', 'localtime')",
    "project": "project",
    "model": "model",
    "session": "name",
}
GROUPINGS = tuple(_KEYS)
TOKEN_KEYS = ("inputTokens", "outputTokens", "cacheCreationTokens", "cacheReadTokens")
_FIGURES = (
    "sum(input), sum(output), sum(writes), sum(reads), sum(cost), total(cost * is_estimate), "
    "sum((cost IS NULL) * (input + output + writes + reads))"
)
_ABOUT = 7  # columns before the figures
_SUMS = "sums JOIN sessions ON sessions.id = session"


def usage_report(
    db: Connection,
    words: Words,
    by: Grouping,
    since: str | None,
    project: str | None = None,
) -> UsageReport:
    """`since` is a local date. Days are oldest first, and anything else dearest first."""
    names = [name for (name,) in db.execute("SELECT DISTINCT project FROM sessions")]
    shown = [name for name in names if project and folded(name) == folded(project)]
    where = "quarter >= ?"
    if project:
        where += f" AND project IN ({','.join('?' * len(shown))})"
    values = ((since and start_of_day(since)) or 0) // QUARTER, *shown
    query = (
        f"SELECT {_KEYS[by]} AS key, agent, own_id, project, title, sessions.at, "
        f"transcript != x'', {_FIGURES} FROM {_SUMS} WHERE {where} GROUP BY key"
    )
    groups: dict[str, list[Any]] = {}
    for found in db.execute(query, values):
        groups.setdefault(folded(found[0]) if by == "project" else found[0], []).append(found)
    rows = [_row(words, by, group) for group in groups.values()]
    if by != "day":
        rows.sort(key=lambda row: (-(row["cost"] or 0), -row["totalTokens"]))
    totals = _figures(found[_ABOUT:] for group in groups.values() for found in group)
    query = f"SELECT DISTINCT model FROM {_SUMS} WHERE {where} AND cost IS NULL ORDER BY model"
    unpriced = [model for (model,) in db.execute(query, values)] if totals["unpricedTokens"] else []
    models = words["listSeparator"].join(model or words["unknownModel"] for model in unpriced)
    notes = [words["estimateNote"]] if totals["estimatedCost"] else []
    if unpriced:
        notes.append(words.say("unpricedNote", models=models))
        if totals["cost"] is not None:
            notes.append(words["partlyPricedNote"])
    nothing = words.say("noUsageIn", project=clean(project)) if project else words["noUsage"]
    return {
        "by": by,
        "since": since,
        "rows": rows,
        "totals": _worded(words, totals, "", words["total"]),
        "unpricedModels": unpriced,
        "notes": notes if rows else [nothing],
        "indexing": None,
    }


def with_every_day(report: UsageReport, words: Words, days: int, now: float) -> UsageReport:
    """For a chart: a row for each of the last days, used or not."""
    known = {row["key"]: row for row in report["rows"]}
    dates = (date_before(now, back) for back in reversed(range(days)))
    empty = {date: _worded(words, _figures(()), date, date) for date in dates}
    return {**report, "rows": list((empty | known).values())}


def session_total(db: Connection, name: str) -> Figures:
    """A session's usage with its subagents', less what it inherited if it is a fork."""
    query = f"SELECT {_FIGURES} FROM {_SUMS} WHERE name = ? GROUP BY name"
    return _figures(db.execute(query, (name,)))


def cost_text(figures: Figures, words: Words) -> str:
    """`~` marks an estimate, and `+` that some of the tokens have no price."""
    if (cost := figures["cost"]) is None:
        return words["costUnknown"]
    amount = f"{cost:.4f}" if 0 < cost < 0.01 else f"{cost:,.2f}"
    before = "~" if figures["estimatedCost"] else ""
    after = "+" if figures["unpricedTokens"] else ""
    return f"{before}${amount}{after}"


def tokens_text(count: int) -> str:
    for size, letter in ((10**9, "B"), (10**6, "M"), (10**3, "k")):
        if count >= size * 0.99995:
            return f"{count / size:.1f}{letter}"
    return str(count)


def _figures(parts: Iterable[Any]) -> Figures:
    columns = list(zip(*parts, strict=True)) or [()] * 7
    fresh, output, writes, reads, cost, estimated, unpriced = (
        sum(filter(None, column)) for column in columns
    )
    return {
        "inputTokens": fresh,
        "outputTokens": output,
        "cacheCreationTokens": writes,
        "cacheReadTokens": reads,
        "totalTokens": fresh + output + writes + reads,
        "cost": None if set(columns[4]) == {None} else round(cost, 8),
        "estimatedCost": round(estimated, 8),
        "unpricedTokens": unpriced,
    }


def _row(words: Words, by: Grouping, group: list[Any]) -> UsageRow:
    key, agent, own_id, project, title, at, has_transcript = group[0][:_ABOUT]
    figures = _figures(found[_ABOUT:] for found in group)
    if by == "session":
        name = title or (local_date(at) if at else "")
        parts = agent, project, name, "" if has_transcript else words["transcriptDeleted"]
        shown_id, label = clean(own_id, os.path.expanduser("~")), " · ".join(filter(None, parts))
        session = key if has_transcript else ""
        return {**_worded(words, figures, shown_id, label), "session": session}
    return _worded(
        words, figures, key, key or words["unknownModel" if by == "model" else "uncategorized"]
    )


def _worded(words: Words, figures: Figures, key: str, label: str) -> UsageRow:
    return {
        "key": key,
        "label": label,
        **figures,
        "session": "",
        "tokensText": tokens_text(figures["totalTokens"]),
        "costText": cost_text(figures, words),
    }
