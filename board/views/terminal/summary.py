"""The lines of the list, and of the bar above it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agent_board.board.language import Words
from agent_board.board.listing import calm_line, gist_of
from agent_board.board.live.state import LiveState
from agent_board.board.views.terminal.entries import ListEntry
from agent_board.board.views.terminal.lines import MUTED, Line, fit, joined, spread, width_of

if TYPE_CHECKING:
    from agent_board.board.listing import ListedRow

SECTIONS = {
    "needs": ("needs", "?", "yellow"),
    "working": ("working", "●", "cyan"),
    "waiting": ("waiting", "○", "default"),
    "stopped": ("stopped", "■", MUTED),
    "done": ("doneRecently", "✓", "green"),
}
STATE_STYLES = {
    "": MUTED,
    "kept": "cyan",
    "sent": "cyan",
    "delivered": "green",
    "unknown": "yellow",
    "not-delivered": "red",
    "stale": "red",
}
_METER = 5


def top_bar(state: LiveState, project: str | None, words: Words, width: int) -> Line:
    sizes = {"needs": len(state["needs"])} | {k: len(rows) for k, rows in state["shelves"].items()}
    counts = [
        (
            f"{mark} {words[heading]} {sizes[name]}",
            f"bold {style}" if name == "needs" else style,
        )
        for name, (heading, mark, style) in SECTIONS.items()
        if sizes[name]
    ]
    if (calm := calm_line(state, words))[0]:
        counts.insert(0, calm)
    name = joined([("agent-board", "bold"), (project or "", "")])
    while counts and width_of(name) + width_of(joined(counts, "   ")) + 2 > width:
        counts.pop()
    return spread(name, joined(counts, "   "), width)


def heading(section: str, count: int, words: Words, width: int) -> Line:
    key, _, style = SECTIONS[section]
    title = [(f" {words[key]}", f"bold {style}"), (f" {count} ", MUTED)]
    return [*title, ("─" * (width - width_of(title) - 1), "black")]


def entry_lines(entry: ListEntry, words: Words, width: int, *, roomy: bool) -> list[Line]:
    """Two lines if `roomy`, else one."""
    _, mark, style = SECTIONS[entry.section]
    if entry.row:
        main, second, flags = _row(entry.row, entry.section)
    else:
        main, second, flags = _cards(entry, words)
        mark, style = ("!", "red") if entry.cards[0]["kind"] == "stuck" else (mark, style)
    listed = entry.listed
    where = words.say("sessions", n=len(entry.cards)) if entry.is_group else listed["place"]
    lead: Line = [(f"{mark} ", f"bold {style}")]
    age = _right_aligned(listed["age"], 12)
    if roomy:
        agent = "" if entry.is_group else listed["agent"]
        origin = joined([(where, "blue"), (agent, MUTED), *flags, *second])
        lines = [spread(lead + main, _meter(entry) + age, width), fit([("  ", ""), *origin], width)]
    else:
        lead += [*fit([(where, "blue")], min(18, width // 6)), (" ", "")]
        flag = [("  ", ""), *fit(flags[:1], min(24, width_of(flags[:1])))] if flags else []
        lines = [spread(lead + main, flag + _meter(entry) + age, width)]
    if entry.gone:
        faded = f"{MUTED} strike" if entry.cards else MUTED
        return [[(text, faded if text.strip() else "") for text, _ in line] for line in lines]
    return lines


def _right_aligned(text: str, width: int) -> Line:
    cell: Line = [(text, MUTED)]
    return [(" " * max(1, width - width_of(cell)), ""), *cell]


def _row(row: ListedRow, shelf: str) -> tuple[Line, Line, Line]:
    is_past = shelf in ("stopped", "done") and not row["unread"]
    title = (row["title"], "bold" if row["unread"] else MUTED if is_past else "")
    return [title], [(text, MUTED) for text, _ in row["lines"][:1]], row["remarks"]


def _cards(entry: ListEntry, words: Words) -> tuple[Line, Line, Line]:
    card = entry.cards[0]
    text = gist_of(card)
    if entry.is_group:
        projects = words["listSeparator"].join(dict.fromkeys(c["place"] for c in entry.cards))
        return [(text, "bold")], [(projects, MUTED)], []
    flags = card["remarks"].copy()
    if state := card["reply"]["state"]:
        flags.insert(0, (words[f"receipt.{state}"], STATE_STYLES[state]))
    return (
        [(f"{card['part']}  " if card["part"] else "", "yellow"), (text, "bold")],
        [(card["task"], MUTED)],
        flags,
    )


def _meter(entry: ListEntry) -> Line:
    if not entry.row or not entry.row["total"]:
        return []
    done, total = entry.row["done"], entry.row["total"]
    filled = _METER * done // total
    colour = "green" if done == total else "cyan"
    bar = [(f"  {'━' * filled}", colour), ("━" * (_METER - filled), "black")]
    return [*bar, (f" {done}/{total}", MUTED)]
