"""The lines that describe the selected entry, its answers, and the history."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from typing import TYPE_CHECKING

from agent_board.board.core.times import date_before
from agent_board.board.language import Words
from agent_board.board.replies.whole_request import WholeRequest
from agent_board.board.schema import FinishedTask
from agent_board.board.views.terminal.entries import ListEntry
from agent_board.board.views.terminal.keys import BY_ACTION, DIGITS
from agent_board.board.views.terminal.lines import (
    MUTED,
    Line,
    fit,
    flowed,
    joined,
    key_cap,
    one_line_of,
    verbatim,
    width_of,
    wrapped,
)
from agent_board.board.views.terminal.summary import STATE_STYLES

if TYPE_CHECKING:
    from agent_board.board.listing import ListedRow
    from agent_board.board.live.state import LiveCard

_STEP_MARKS = {
    "done": ("✓", "green"),
    "doing": ("●", "cyan"),
    "running": ("●", "cyan"),
    "todo": ("○", MUTED),
    "waiting": ("?", "yellow"),
    "blocked": ("!", "red"),
    "cancelled": ("×", MUTED),
}
_BARS = " ▁▂▃▄▅▆▇█"
_CHART_HEIGHT = 4


def subject(entry: ListEntry, whole: WholeRequest | None, width: int) -> list[Line]:
    """What the entry is, or asks. An Allow waits until all of this has been on screen."""
    listed, card = entry.listed, entry.card
    if entry.is_group:
        members = [[*_origin(each), (f"  {each['task']}", "")] for each in entry.cards]
        error = wrapped(entry.cards[0]["note"] or "", "bold red", width)
        return [*error, [], *(fit(member, width) for member in members)]
    lines = wrapped(entry.title, "bold", width) if entry.title else []
    lines.append(fit(_origin(listed), width))
    for text, style in listed["remarks"]:
        lines += wrapped(text, style, width)
    if card and whole:
        lines += [[], *verbatim(whole.text, width)]
    elif card and card["kind"] == "stuck":
        lines += [[], *wrapped(card["note"] or "", "bold red", width)]
    elif card:
        part = [(f"{card['part']}  ", "yellow")] if card["part"] else []
        lines += [[], *wrapped(card["text"], "bold yellow", width, part)]
        lines += wrapped(card["note"], "", width) if card["note"] else []
    return lines


def background(entry: ListEntry, words: Words, width: int) -> list[Line]:
    if entry.is_group:
        return []
    listed, lines = entry.listed, list[Line]()
    if listed["steps"]:
        lines += [[], [(words["steps"], f"bold {MUTED}")]]
    for status, text in listed["steps"]:
        mark, style = _STEP_MARKS.get(status, _STEP_MARKS["todo"])
        look = MUTED if status in ("done", "cancelled") else ""
        lines += wrapped(text, look, width, [(f"{mark} ", style)])
    for action in listed["denied"][-1:] if entry.card else ():
        lines += wrapped(words.say("denied", action=action), "red", width)
    for key, text in (("latestPrompt", listed["prompt"]), ("lastMessage", listed["message"])):
        if text:
            lines += [[], [(words[key], f"bold {MUTED}")], *wrapped(text, "", width)]
    return lines


def answers(
    card: LiveCard, whole: WholeRequest | None, picks: Collection[int], words: Words, width: int
) -> list[Line]:
    status, lines = card["reply"], list[Line]()
    if whole and whole.folder:
        lines += wrapped(whole.folder, "", width, [(f"{words['folder']} ", MUTED)])
    options: list[Line] = []
    for index, option in enumerate(card["options"]):
        cap = f" {DIGITS[index]} " if index < len(DIGITS) else "   "
        lead = [(cap, "bold reverse blue" if status["open"] else MUTED), (" ", "")]
        if card["multiple"]:
            lead.append(("[x] ", "bold green") if index in picks else ("[ ] ", MUTED))
        elif status["state"] == "kept" and index in status["choices"]:
            lead.append(("✓ ", "bold green"))
        options += wrapped(option, "bold" if status["open"] else MUTED, width, lead)
    one_line = flowed(options, width)
    lines += one_line if len(one_line) == 1 else options
    if status["text"]:
        lines.append(fit([("✎ ", "green"), (one_line_of(status["text"]), "")], width))
    if status["hint"]:
        lines += wrapped(status["hint"], STATE_STYLES[status["state"]], width)
    return lines


def hints(entry: ListEntry | None, words: Words, width: int, *, zoomed: bool) -> Line:
    """The keys that apply to the entry, as many as fit."""
    reading = ["back", "read_on"] if zoomed else []
    caps = [
        key_cap(_key_of(name.partition(".")[0], entry), words[f"hint.{name}"])
        for name in ("help", *reading, *_actions(entry), "search", "add", "history", "quit")
    ]
    last = [("  ", ""), *caps.pop(0)]
    return flowed(caps, width - width_of(last), "  ")[0] + last


def empty_board(project: str | None, words: Words, width: int) -> list[Line]:
    if project:
        return [[], *wrapped(words.say("emptyProject", project=project), "", width, [(" ", "")])]
    lines: list[Line] = [[], [(f" {words['empty']}", "bold")], []]
    for command, hint in (
        ("agent-board setup", "hintSetup"),
        ("agent-board doctor", "hintDoctor"),
        ("agent-board add", "hintAdd"),
    ):
        lines += wrapped(words[hint], MUTED, width, [(f" {command:20}", "bold blue")])
    return lines


def history(
    tasks: list[FinishedTask], days: int, now: float, words: Words, width: int
) -> list[Line]:
    per_day = Counter(task["finishedDate"] for task in tasks)
    lines: list[Line] = [[(words.say("finished", n=days), "bold"), (f"  {len(tasks)}", MUTED)], []]
    if not tasks:
        return [*lines, [(words["nothingFinished"], MUTED)]]
    dates = [date_before(now, back) for back in reversed(range(min(days, width)))]
    lines += _chart([per_day[date] for date in dates], dates, width)
    day = ""
    for task in tasks:
        if task["finishedDate"] != day:
            day = task["finishedDate"]
            lines += [[], [(day, "bold"), (f"  {per_day[day]}", MUTED)]]
        project = fit([(task["project"], "blue")], min(18, width // 4))
        title = [(f" {task['title']}", ""), (f"  {task['agent']}", MUTED)]
        lines.append(fit([("✓ ", "green"), *project, *title], width))
    return lines


def _chart(counts: list[int], dates: list[str], width: int) -> list[Line]:
    column, steps = min(7, width // len(counts)), len(_BARS) - 1
    bar, tallest = max(1, column - 1), max(1, *counts)
    heights = [-(-count * _CHART_HEIGHT * steps // tallest) for count in counts]
    lines: list[Line] = [
        [
            ((_BARS[max(0, min(steps, height - level * steps))] * bar).ljust(column), "green")
            for height in heights
        ]
        for level in reversed(range(_CHART_HEIGHT))
    ]
    first, last = dates[0][5:], dates[-1][5:]
    labels = (
        "".join(date[5:].ljust(column) for date in dates)
        if column > len(last)
        else first + last.rjust(column * len(counts) - len(first))
    )
    return [*lines, [(labels, MUTED)]]


def _origin(listed: LiveCard | ListedRow) -> Line:
    return joined(
        [
            (listed["place"], "blue"),
            (listed["agent"], MUTED),
            (listed["age"], MUTED),
        ]
    )


def _key_of(action: str, entry: ListEntry | None) -> str:
    if action == "pick" and entry and entry.card:
        return f"1-{min(len(DIGITS), len(entry.card['options']))}".removesuffix("-1")
    return BY_ACTION[action].shown.split()[0]


def _actions(entry: ListEntry | None) -> list[str]:
    if not entry or entry.gone or entry.listed["host"]:
        return ["next_card"] if entry else []
    if entry.is_group:
        return ["open.group", "dismiss_card", "next_card"]
    listed, card = entry.listed, entry.card
    is_open = bool(card and card["reply"]["open"])
    applies = {
        "pick": is_open and card and card["options"],
        "options": is_open and card and len(card["options"]) > len(DIGITS),
        "open.send": is_open and card and card["multiple"],
        "write": is_open and card and not card["reply"]["mustRead"],
        "write.reason": is_open and card and card["reply"]["mustRead"],
        "next_card": card,
        "open": not (card and card["multiple"]),
    }
    hints = {"dismiss": "dismiss_card", "mark": "mark" if listed["unread"] else "mark.unread"}
    allowed = [hints.get(name, name) for name in listed["actions"] if name != "open"]
    return [name for name, wanted in applies.items() if wanted] + allowed
