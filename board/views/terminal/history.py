"""History: what was finished, and the tokens and cost, over the last days."""

import time
from collections import Counter
from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import ClassVar, get_args

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import date_before
from agent_board.board.index.view_types import Grouping, UsageReport, UsageRow
from agent_board.board.language import Words
from agent_board.board.live.actions import LiveBoard
from agent_board.board.schema import FinishedTask
from agent_board.board.views.search import matches
from agent_board.board.views.terminal.dialogs import Reader
from agent_board.board.views.terminal.drawing.lines import MUTED, Line, fit, flowed, wrapped
from agent_board.board.views.terminal.finding import until_indexed
from agent_board.board.views.terminal.widgets import Lines

_PERIODS = (7, 30, 90)
_TABS: tuple[Grouping | None, ...] = (None, *get_args(Grouping))
_BARS = " ▁▂▃▄▅▆▇█"
_CHART_HEIGHT = 4
_FIGURE_WIDTH = 13


class History(Reader):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "next_period"),
        Binding("tab,right", "turn(1)", priority=True),
        Binding("shift+tab,left", "turn(-1)", priority=True),
    ]

    def __init__(self, board: LiveBoard, query: str) -> None:
        super().__init__(board.words, self._draw)
        self._board, self._query = board, query.strip()
        self._days = _PERIODS[0]
        self._by: Grouping | None = None  # None for the finished tasks
        self._found: list[FinishedTask] | UsageReport | str = ""  # or why it cannot be read
        self._tabs = Lines(self._draw_tabs, "groupings")

    def compose(self) -> ComposeResult:
        with Vertical(classes="box tall"):
            yield from (self._tabs, self.body)
            yield self.footer(("↑↓", "hint.read_on"), ("Tab", "hint.usage"), ("d", "hint.period"))

    def on_mount(self) -> None:
        self._ask()

    def action_next_period(self) -> None:
        self._days = _PERIODS[(_PERIODS.index(self._days) + 1) % len(_PERIODS)]
        self._ask()

    def action_turn(self, step: int) -> None:
        self._by = _TABS[(_TABS.index(self._by) + step) % len(_TABS)]
        self._ask()

    def _ask(self) -> None:
        """An earlier call is cancelled, so its answer cannot come under this heading."""
        self._show("")
        self._tabs.redraw()
        self.body.scroll_home(animate=False, immediate=True)
        self.run_worker(self._load, exclusive=True)  # type: ignore[arg-type]

    async def _load(self) -> None:
        try:
            if self._by:
                await until_indexed(partial(self._board.usage, self._days, self._by), self._show)
            else:
                tasks = await self._board.history(self._days)
                self._show([task for task in tasks if matches(self._query, task)])
        except BoardError as error:
            self._show(str(error))

    def _show(self, found: list[FinishedTask] | UsageReport | str) -> None:
        self._found = found
        self.body.redraw()

    def _draw_tabs(self, width: int) -> list[Line]:
        def tab(by: Grouping | None) -> Line:
            name = self.words[f"by_{by}" if by else "finishedTab"]
            return [(f" {name} ", "bold reverse" if by == self._by else MUTED)]

        finished, *others = map(tab, _TABS)
        return [*flowed([finished, [(f"  {self.words['usageBy']}", "")], *others], width, " "), []]

    def _draw(self, width: int) -> list[Line]:
        if isinstance(self._found, str):
            return wrapped(self._found, "red", width)
        if isinstance(self._found, list):
            scope = self.words.say("finishedMatching", query=self._query)
            lines = wrapped(scope, "blue", width) if self._query else []
            return lines + _finished(self._found, self._days, time.time(), self.words, width)
        return _usage(self._found, self._days, self.words, width)


def _finished(
    tasks: list[FinishedTask], days: int, now: float, words: Words, width: int
) -> list[Line]:
    per_day = Counter(task["finishedDate"] for task in tasks)
    lines: list[Line] = [[(words.say("finished", n=days), "bold"), (f"  {len(tasks)}", MUTED)], []]
    if not tasks:
        return [*lines, [(words["nothingFinished"], MUTED)]]
    dates = [date_before(now, back) for back in reversed(range(min(days, width)))]
    lines += [*_chart([(per_day[date], "green") for date in dates], width), _axis(dates, width)]
    day = ""
    for task in tasks:
        if task["finishedDate"] != day:
            day = task["finishedDate"]
            lines += [[], [(day, "bold"), (f"  {per_day[day]}", MUTED)]]
        project = fit([(task["project"], "blue")], min(18, width // 4))
        title = [(f" {task['title']}", ""), (f"  {task['agent']}", MUTED)]
        lines.append(fit([("✓ ", "green"), *project, *title], width))
    return lines


def _usage(report: UsageReport, days: int, words: Words, width: int) -> list[Line]:
    totals, rows = report["totals"], report["rows"]
    lines: list[Line] = [[(words.say("usageOfDays", n=days), "bold")]]
    lines += wrapped(report["indexing"]["text"], "cyan", width) if report["indexing"] else []
    notes = [line for note in report["notes"] for line in wrapped(note, MUTED, width)]
    if not totals["totalTokens"]:
        return [*lines, [], *notes]
    figures = words.say("costAndTokens", cost=totals["costText"], tokens=totals["tokensText"])
    lines[0].append((f"  {figures}", ""))
    if report["by"] == "day":
        lines += _day_charts(rows[-width:], words, width)
        rows = [row for row in reversed(rows) if row["totalTokens"]]
    keys = [("ownCost", "blue")] if (totals["cost"] or 0) > totals["estimatedCost"] else []
    if totals["estimatedCost"]:
        keys.append(("estimatedCost", "magenta"))
    lines += flowed([[("█ ", colour), (words[key], MUTED)] for key, colour in keys], width)
    return [*lines, *notes, [], *_table(rows, words[f"by_{report['by']}"], words, width)]


def _colour(row: UsageRow) -> str:
    return "magenta" if row["estimatedCost"] else "blue"


def _day_charts(rows: list[UsageRow], words: Words, width: int) -> list[Line]:
    dearest = max(rows, key=lambda row: row["cost"] or 0)
    busiest = max(rows, key=lambda row: row["totalTokens"])
    scale = words.say("costScale", most=dearest["costText"]) if dearest["cost"] else words["cost"]
    return [
        [(scale, MUTED)],
        *_chart([(row["cost"], _colour(row)) for row in rows], width),
        [(words.say("tokensScale", most=busiest["tokensText"]), MUTED)],
        *_chart([(row["totalTokens"], MUTED) for row in rows], width),
        _axis([row["key"] for row in rows], width),
    ]


def _table(rows: list[UsageRow], heading: str, words: Words, width: int) -> list[Line]:
    def figures(*texts: str, style: str = "") -> Line:
        return [(" " * (_FIGURE_WIDTH - cell_len(text)) + text, style) for text in texts]

    room = width - 2 * _FIGURE_WIDTH
    named = min(room * 3 // 4, max(map(cell_len, [heading, *(row["label"] for row in rows)])))
    most, longest = max(row["cost"] or 0 for row in rows) or 1, room - named - 2
    lines = [fit([(heading, MUTED)], named) + figures(words["tokens"], words["cost"], style=MUTED)]
    for row in rows:
        bar = "━" * ceil((row["cost"] or 0) / most * longest)
        cells = figures(row["tokensText"], row["costText"])
        lines.append([*fit([(row["label"], "")], named), *cells, (f"  {bar}", _colour(row))])
    return lines


def _column_width(count: int, width: int) -> int:
    return min(7, width // count)


def _chart(bars: Sequence[tuple[float | None, str]], width: int) -> list[Line]:
    """Each has its value and its colour. An unknown value is a question mark, and not a gap."""
    column, steps = _column_width(len(bars), width), len(_BARS) - 1
    thickness, tallest = max(1, column - 1), max(value or 0 for value, _ in bars) or 1

    def cell(value: float | None, colour: str, level: int) -> tuple[str, str]:
        if value is None:
            return ("" if level else "?").center(thickness).ljust(column), "bold yellow"
        height = ceil(value / tallest * _CHART_HEIGHT * steps)
        return (_BARS[max(0, min(steps, height - level * steps))] * thickness).ljust(column), colour

    return [[cell(*bar, level) for bar in bars] for level in reversed(range(_CHART_HEIGHT))]


def _axis(dates: list[str], width: int) -> Line:
    column, first, last = _column_width(len(dates), width), dates[0][5:], dates[-1][5:]
    if column > len(last):
        return [("".join(date[5:].ljust(column) for date in dates), MUTED)]
    return [(first + last.rjust(column * len(dates) - len(first)), MUTED)]
