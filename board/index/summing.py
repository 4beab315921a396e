"""Turning each session's requests into the few priced sums that reports read."""

from __future__ import annotations

import json
from operator import sub

from agent_board.board.index.database import writing
from agent_board.board.index.prices import FAST, cost_of, edition, periods_of
from agent_board.board.index.usage import QUARTER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection
    from typing import Any

    from agent_board.board.index.prices import Period

    Billed = dict[str, Any]  # by model: its tokens, and its cost or None

_NOTHING = ((0, 0, 0, 0, 0), 0.0)


class _Sum:
    def __init__(self, quarter: int, model: str, tokens: Any, cost: float | None) -> None:
        self.quarter, self.model, self.tokens, self.cost = quarter, model, tokens, cost
        self.is_estimate = cost is None

    @property
    def billed_as(self) -> str:
        return self.model.removesuffix(FAST)


def sum_up(db: Connection) -> None:
    with writing(db):
        prices = _Prices(db)
        stale = "SELECT id FROM sessions WHERE NOT is_summed"
        models = f"SELECT DISTINCT model FROM requests WHERE session IN ({stale})"
        for (model,) in db.execute(models).fetchall():
            prices.of(model)  # Their tiers decide how requests are grouped.
        db.execute(f"DELETE FROM sums WHERE session IN ({stale})")
        for (session,) in db.execute(stale).fetchall():
            db.executemany(
                "INSERT INTO sums VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    (session, s.quarter, s.model, *s.tokens[:4], s.cost, s.is_estimate)
                    for s in _sums_of(db, session, prices)
                ],
            )
        db.execute("UPDATE sessions SET is_summed = 1 WHERE NOT is_summed")


class _Prices:
    def __init__(self, db: Connection) -> None:
        self._db, self._edition = db, edition()
        if db.execute("SELECT 1 FROM prices WHERE edition != ?", (self._edition,)).fetchall():
            db.execute("DELETE FROM prices")
            db.execute("UPDATE sessions SET is_summed = 0")
        rows = db.execute("SELECT model, json(periods) FROM prices")
        self._known: dict[str, list[Period]] = {model: json.loads(text) for model, text in rows}

    def of(self, model: str) -> list[Period]:
        if model not in self._known:
            self._known[model] = periods = periods_of(model)
            row = model, self._edition, json.dumps(periods)
            self._db.execute("REPLACE INTO prices VALUES (?, ?, ?)", row)
        return self._known[model]

    def thresholds(self) -> set[int]:
        return {int(t[0]) for known in self._known.values() for p in known for t in p["tiers"]}


def _sums_of(db: Connection, session: int, prices: _Prices) -> list[_Sum]:
    # Requests of one tier can be priced together.
    tier = "".join(f", input + reads + writes > {above}" for above in prices.thresholds())
    rows = db.execute(
        f"SELECT CAST(requests.at / {QUARTER} AS INTEGER) AS quarter, model, sum(cost), "
        "requests.at < coalesce(billed_until, 1e18) AS is_billed, max(input + reads + writes), "
        "sum(input), sum(output), sum(reads), sum(writes), sum(hour_writes) "
        "FROM requests JOIN sessions ON sessions.id = session WHERE session = ? "
        f"GROUP BY quarter, model, cost IS NULL, is_billed{tier}",
        (session,),
    ).fetchall()
    sums, billed = [], []
    for quarter, model, cost, is_billed, context, *tokens in rows:
        sums.append(each := _Sum(quarter, model, tokens, cost))
        if cost is None:
            each.cost = cost_of(prices.of(model), quarter * QUARTER, each.tokens, context)
        if is_billed:
            billed.append(each)
    return sums + _apply_bill(db, session, billed, prices)


def _apply_bill(db: Connection, session: int, sums: list[_Sum], prices: _Prices) -> list[_Sum]:
    """Puts the agent's own cost in the place of estimates, if its last bill covers the requests.

    Returns what the bill has beyond them, such as the request for a title.
    """
    query = "SELECT account, at, json(models) FROM bills WHERE session = ? ORDER BY at, rowid"
    if not (bills := db.execute(query, (session,)).fetchall()):
        return []
    account, at, models = bills[-1]
    shares = (_less(json.loads(models), start) for start in _starts(db, session, account, at))
    fitting = [(share, rest) for share in shares if (rest := _beyond(share, sums)) is not None]
    if not fitting:  # A run was killed before it could add to the bill.
        return []
    share, rest = min(fitting, key=lambda each: sum(map(sum, each[1].values())))
    more = [_Sum(int(at // QUARTER), model, t, None) for model, t in rest.items() if any(t)]
    for each in more:
        each.cost = cost_of(prices.of(each.model), at, each.tokens, 0)
    for model, (_, cost) in share.items():
        if cost:
            _share_out(cost, [each for each in (*sums, *more) if each.billed_as == model])
    return more


def _starts(db: Connection, session: int, account: str, at: float) -> list[Billed]:
    """The totals that this session's bill may have started from: another session's, or zero."""
    (began,) = db.execute("SELECT min(at) FROM requests WHERE session = ?", (session,)).fetchone()
    query = "SELECT json(models) FROM bills WHERE account = ? AND session != ? AND at <= ?"
    earlier = db.execute(query, (account, session, began or at))
    return [*(json.loads(text) for (text,) in earlier), {}]


def _less(bill: Billed, start: Billed) -> Billed:
    share = {}
    for model in {*bill, *start}:
        (tokens, cost), (before, paid) = bill.get(model, _NOTHING), start.get(model, _NOTHING)
        is_known = cost is not None and paid is not None and cost >= paid
        share[model] = list(map(sub, tokens, before)), cost - paid if is_known else None
    return share


def _beyond(share: Billed, sums: list[_Sum]) -> dict[str, list[int]] | None:
    """By model, the billed tokens that no request shows. None if the requests exceed the bill."""
    rest = {model: tokens for model, (tokens, _) in share.items()}
    for each in sums:
        rest[each.billed_as] = list(map(sub, rest.get(each.billed_as, _NOTHING[0]), each.tokens))
    if any(min(tokens[:4]) < 0 for tokens in rest.values()):
        return None
    # Not every bill says how many of its writes last an hour.
    return {model: [*t[:4], max(0, min(t[3], t[4]))] for model, t in rest.items()}


def _share_out(cost: float, sums: list[_Sum]) -> None:
    """Spreads a cost over the sums, in proportion to their estimates, or else to their tokens."""
    weights = [each.cost or 0.0 for each in sums]
    if not all(weights):
        weights = [sum(each.tokens[:4]) for each in sums]
    if not (whole := sum(weights)):
        return
    for each, weight in zip(sums, weights, strict=True):
        each.cost, each.is_estimate = cost * weight / whole, False
