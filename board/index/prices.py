"""API prices, from the table that comes with genai-prices. Nothing here asks it to update that.

Importing the library takes a quarter of a second, so a model's prices are turned into plain data,
which the index keeps.
"""

from __future__ import annotations

import os
import sys

from agent_board.board.core.times import DAY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from datetime import time
    from typing import Any, TypedDict

    from genai_prices.data_snapshot import DataSnapshot

    from agent_board.board.index.shapes import Tokens

    class Period(TypedDict):
        since: float
        hours: tuple[float, float]  # seconds into the UTC day; the end may be on the next one
        # From the smallest context up: above how many tokens they apply, and the dollars for a
        # million of input, output, cache reads, five-minute writes and one-hour writes.
        tiers: list[tuple[int, list[float]]]


FAST = " (fast)"  # after a model's name, for a mode that has prices of its own


def edition() -> str:
    """It changes when the library is upgraded."""
    from importlib.machinery import PathFinder

    found = PathFinder.find_spec("genai_prices", sys.path)
    return str(os.stat(found.origin).st_mtime_ns) if found and found.origin else ""


def load_library() -> DataSnapshot:
    from genai_prices.data_snapshot import get_snapshot

    return get_snapshot()


def periods_of(model: str) -> list[Period]:
    """Empty for a model that the table does not know, or has no price for."""
    from copy import copy

    from genai_prices.types import ConditionalPrice

    name = model.removesuffix(FAST).rpartition("/")[2]  # A router puts the maker's name first.
    try:
        _, known = load_library().find_provider_model(name, None, None, None)
    except LookupError:
        return []
    listed = known.prices
    conditions = listed if isinstance(listed, list) else [ConditionalPrice(prices=listed)]
    if model.endswith(FAST) and conditions:
        variants = [each for each in known.price_variants or () if each.when == {"speed": "fast"}]
        if not variants:
            return []
        conditions = [copy(conditions[-1])]
        conditions[0].prices = variants[0].prices
    periods = [_period(each.constraint, each.prices) for each in conditions]
    return periods if all(period["tiers"] for period in periods) else []


def cost_of(periods: list[Period], at: float, tokens: Tokens, context: int) -> float | None:
    """In dollars. `context` is the input of one such request, cached or not, and picks the tier."""
    if not periods:
        return None
    period = next((each for each in reversed(periods) if _applies(each, at)), periods[0])
    rates = next(rates for above, rates in reversed(period["tiers"]) if context > above)
    fresh, output, reads, writes, hour_writes = tokens
    counts = (fresh, output, reads, writes - hour_writes, hour_writes)
    return sum(count * rate for count, rate in zip(counts, rates, strict=True)) / 1e6


def _applies(period: Period, at: float) -> bool:
    start, end = period["hours"]
    return at >= period["since"] and (at - start) % DAY < end - start


def _period(constraint: object, prices: Any) -> Period:
    from calendar import timegm

    from genai_prices.types import StartDateConstraint, TimeOfDateConstraint

    period: Period = {"since": 0, "hours": (0, DAY), "tiers": _tiers(prices)}
    if isinstance(constraint, StartDateConstraint):
        period["since"] = timegm(constraint.start_date.timetuple())
    elif isinstance(constraint, TimeOfDateConstraint):
        start, end = _utc_seconds(constraint.start_time), _utc_seconds(constraint.end_time)
        period["hours"] = start, start + (end - start) % DAY
    return period


def _utc_seconds(clock: time) -> float:
    offset = clock.utcoffset()
    return 3600 * clock.hour + 60 * clock.minute - (offset.total_seconds() if offset else 0)


def _tiers(prices: Any) -> list[tuple[int, list[float]]]:
    """A kind of token that has no price of its own costs what the wider kind does."""

    def first(*names: str) -> Any:
        found = (getattr(prices, f"{name}_mtok") for name in names)
        return next((price for price in found if price is not None), None)

    def rate(price: Any, above: int) -> float:
        passed = [tier.price for tier in getattr(price, "tiers", ()) if tier.start <= above]
        return float(passed[-1] if passed else getattr(price, "base", price) or 0)

    if first("input") is None:
        return []
    kinds = [first("input"), first("output"), first("cache_read", "input")]
    kinds += [first(f"cache_write_{life}", "cache_write", "input") for life in ("5m", "1h")]
    starts = {-1, *(tier.start for price in kinds for tier in getattr(price, "tiers", ()))}
    return [(above, [rate(price, above) for price in kinds]) for above in sorted(starts)]
