"""The meters as views are given them."""

from __future__ import annotations

from collections import Counter

from agent_board.board.core.times import MINUTE, clock_time
from agent_board.board.index.usage import cost_text, tokens_text
from agent_board.board.language import Words
from agent_board.board.meters.reading import percent_full, warning_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Account, Gauge, UsageWindow
    from agent_board.board.document import DocumentWriter
    from agent_board.board.index.view_types import Figures
    from agent_board.board.view_types import SessionMeters, ShownAccount, ShownWindow

_CURRENT = 15 * MINUTE  # After that, a reading says when it was taken.
_HIGH, _SPENT = 80, 100
_LONGEST_NAME = 80


def session_meters(writer: DocumentWriter, gauge: Gauge, total: Figures | None) -> SessionMeters:
    words = Words(writer.words.lang, "meters")
    percent, context = percent_full(gauge), ""
    if (tokens := gauge.get("context")) is None:
        context = words["contextCompacted"] if "context" in gauge else ""
    elif percent is None:
        context = words.say("contextTokens", n=tokens_text(tokens))
    else:
        size = tokens_text(gauge["window"]).replace(".0", "")
        context = words.say("contextShare", percent=percent, size=size)
    return {
        "model": writer.text(gauge.get("model", ""))[:_LONGEST_NAME],
        "context": context,
        "percent": None if percent is None else min(percent, 100),
        "nearlyFull": bool(warning_for(gauge)),
        "spent": _spent(words, total) if total and total["totalTokens"] else "",
    }


def _spent(words: Words, total: Figures) -> str:
    key = "spentEstimate" if total["estimatedCost"] else "spent"
    tokens, cost = tokens_text(total["totalTokens"]), cost_text(total, words)
    return words.say("spentUnpriced" if total["cost"] is None else key, n=tokens, cost=cost)


def shown_accounts(writer: DocumentWriter, accounts: list[Account]) -> list[ShownAccount]:
    """An account is left out once all its windows have reset."""
    words, now = Words(writer.words.lang, "meters"), writer.board.now
    folders = Counter(agent for agent, _ in {(each["agent"], each["folder"]) for each in accounts})
    shown: list[ShownAccount] = []
    for account in accounts:
        if all(window["resetsAt"] <= now for window in account["windows"]):
            continue
        folder, at = writer.text(account["folder"]), account["at"]
        has_several = folders[account["agent"]] > 1
        names = account["agent"], folder if has_several else "", account["name"]
        is_old = abs(now - at) > _CURRENT
        shown.append(
            {
                "name": writer.text(" ".join(filter(None, names))),
                "folder": folder,
                "windows": [_window(words, each, now, is_old) for each in account["windows"]],
                "asOf": words.say("asOf", time=clock_time(at, now)) if is_old else "",
            }
        )
    return shown


def _window(words: Words, window: UsageWindow, now: float, is_old: bool) -> ShownWindow:
    minutes, time = window["minutes"], clock_time(window["resetsAt"], now)
    units = (("windowDays", 1440), ("windowHours", 60), ("windowMinutes", 1))
    length = next(words.say(key, n=minutes // size) for key, size in units if not minutes % size)
    if window["resetsAt"] <= now:  # What has been used since is not known.
        resets = words.say("windowHasReset", time=time)
        return {"length": length, "percent": None, "resets": resets, "colour": "dim"}
    percent = min(_SPENT, int(round(window["percent"], 3)))  # 0.29 * 100 is just under 29.
    shown: ShownWindow = {
        "length": length,
        "percent": percent,
        "resets": words.say("windowResets", time=time),
        "colour": "dim" if is_old else "",
    }
    if percent >= _HIGH:
        shown["colour"] = "red" if percent >= _SPENT else "yellow"
    return shown
