"""The lines for accounts' usage windows, and for a session's own meters."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agent_board.board.views.terminal.drawing.lines import (
    MUTED,
    Line,
    fit,
    flowed,
    joined,
    shortened,
    width_of,
)

if TYPE_CHECKING:
    from agent_board.board.view_types import SessionMeters, ShownAccount, ShownWindow

_BAR = 5
_MOST_LINES = 3
_STYLES = {"": "", "dim": MUTED, "yellow": "yellow", "red": "bold red"}


def bar(done: int, total: int, colour: str) -> Line:
    filled = _BAR * done // total
    return [("━" * filled, colour), ("━" * (_BAR - filled), "black")]


def account_lines(accounts: list[ShownAccount], width: int) -> list[Line]:
    """If they do not all fit, those nearest to a limit are the ones shown."""
    lines = _flowed(accounts, width)
    if len(lines) <= _MOST_LINES:
        return lines
    fullest = sorted(accounts, key=lambda each: -max(w["percent"] or 0 for w in each["windows"]))
    more = [(f" +{len(accounts) - _MOST_LINES}", MUTED)]
    *first, last = (_account(each, width - width_of(more)) for each in fullest[:_MOST_LINES])
    return [*first, [*last, *more]]


def session_line(meters: SessionMeters, width: int) -> list[Line]:
    """One line, in which the model's name gives way first."""
    colour, percent = "red" if meters["nearlyFull"] else "", meters["percent"]
    figures = joined([(meters["context"], colour or MUTED), (meters["spent"], MUTED)])
    if not (figures or meters["model"]):
        return []
    room = width - width_of(figures) - 3
    model: Line = [(meters["model"], MUTED)]
    model = fit(model, min(width_of(model), max(12, room)))  # Its end is often just a date.
    if meters["model"] and figures:
        model.append((" · ", MUTED))
    if percent is not None and width_of(model + figures) + _BAR < width:
        figures = [*bar(percent, 100, colour or "cyan"), (" ", ""), *figures]
    return [fit(model + figures, width)]


def _flowed(accounts: list[ShownAccount], width: int) -> list[Line]:
    return flowed([_account(each, width) for each in accounts], width, "     ")


def _account(account: ShownAccount, width: int) -> Line:
    """The bars give way first, and then the name."""
    for has_bars in (True, False):
        # It comes first, so that no cut can make an old reading pass for a current one.
        facts: Line = [(f" ({account['asOf']})", MUTED)] if account["asOf"] else []
        for window in account["windows"]:
            facts += [("  ", ""), *_window(window, has_bars)]
        if width_of([(account["name"], ""), *facts]) <= width:
            break
    line = [(shortened(account["name"], max(10, width - width_of(facts))), "bold"), *facts]
    return fit(line, min(width, width_of(line)))


def _window(window: ShownWindow, has_bar: bool) -> Line:
    line, style = [(f"{window['length']} ", MUTED)], _STYLES[window["colour"]]
    if (percent := window["percent"]) is not None:
        if has_bar:
            line += [*bar(percent, 100, style or "cyan"), (" ", "")]
        line.append((f"{percent}% ", style))
    return [*line, (window["resets"], MUTED)]
