"""The lines of the list, and of the bar above it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.cells import cell_len

from agent_board.board.language import Words
from agent_board.board.listing import calm_line, gist_of
from agent_board.board.live.state import LiveState
from agent_board.board.views.terminal.drawing.lines import (
    MUTED,
    Line,
    fit,
    joined,
    shortened,
    spread,
    width_of,
    wrapped,
)
from agent_board.board.views.terminal.entries import ListEntry
from agent_board.board.views.terminal.hits import excerpt
from agent_board.board.views.terminal.meters import bar

if TYPE_CHECKING:
    from agent_board.board.view_types import ListedRow

SECTIONS = {
    "needs": ("needs", "?", "yellow"),
    "working": ("working", "●", "cyan"),
    "waiting": ("waiting", "○", "default"),
    "stopped": ("stopped", "■", MUTED),
    "done": ("doneRecently", "✓", "green"),
    "found": ("found", "·", "blue"),
}
STATE_STYLES = {
    "": MUTED,
    "kept": "cyan",
    "sent": "cyan",
    "delivered": "green",
    "unknown": "yellow",
    "not-delivered": "red",
    "stale": "red",
    "taken-back": MUTED,
}


def top_bar(state: LiveState, project: str | None, words: Words, width: int) -> Line:
    sizes = {"needs": len(state["needs"])} | {k: len(rows) for k, rows in state["shelves"].items()}
    counts = [
        (
            f"{mark} {words[heading]} {sizes[name]}",
            f"bold {style}" if name == "needs" else style,
        )
        for name, (heading, mark, style) in SECTIONS.items()
        if sizes.get(name)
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


def notice_lines(state: LiveState, width: int) -> list[Line]:
    notices = [(state["error"], "bold red"), *((each, "yellow") for each in state["notices"])]
    return [
        line
        for text, style in notices
        if text
        for line in wrapped(text, style, width, [("⚠ ", style)])
    ]


def place_cells(place: str, width: int) -> Line:
    """The project gives way first: it is the branch that tells its worktrees apart."""
    project, bracket, rest = place.partition(" (")
    worktree = bracket + rest
    project = shortened(project, max(width // 3, width - cell_len(worktree)))
    return [(project, "blue"), (shortened(worktree, width - cell_len(project)), "magenta")]


def entry_lines(entry: ListEntry, words: Words, width: int, place_column: int) -> list[Line]:
    """Two lines, or one if the place is given a column."""
    _, mark, style = SECTIONS[entry.section]
    if entry.row:
        main, second, flags = _row(entry.row, entry.section)
        second = excerpt(entry.hit, MUTED) if entry.hit else second
    else:
        main, second, flags = _cards(entry, words)
        mark, style = ("!", "red") if entry.cards[0]["kind"] == "stuck" else (mark, style)
    listed = entry.listed
    lead: Line = [(f"{mark} ", f"bold {style}")]
    if not place_column:
        more: Line = []
        if entry.is_group:
            facts = [(words.say("sessions", n=len(entry.cards)), "blue"), *second]
        else:
            task, more = (second, []) if entry.cards else ([], second)
            facts = [*task, (listed["agent"], MUTED), *flags]
        place = (
            [] if entry.is_group else [*place_cells(listed["place"], width // 2), (" · ", MUTED)]
        )
        age = _right_aligned(listed["age"], 12)
        origin = [("  ", ""), *place, *joined(facts)]
        if more and joined(facts):
            origin.append((" · ", MUTED))
        origin += more
        lines = [spread(lead + main, _meter(entry) + age, width), fit(origin, width)]
    else:
        column = min(place_column, width * 2 // 5)
        lead += [*fit(place_cells(listed["place"], column), column), (" ", "")]
        end, age = _meter(entry)[-1:], _right_aligned(listed["age"], 12)
        if any(colour == "red" for _, colour in flags):  # It may be cut short, or left out.
            end.append((" ⚠", "bold red"))
        spare = width - width_of(lead + main + end)
        if flags:  # A remark matters more than the age, and than the end of a long title.
            end += [(" ", ""), *fit(flags[:1], min(max(18, spare - 2), width_of(flags[:1])))]
        if not flags or width_of(lead + main + end + age) < width:
            end += age
        lines = [spread(lead + main, end, width)]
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
        [(card["task"], "")],
        flags,
    )


def _meter(entry: ListEntry) -> Line:
    if not entry.row or not entry.row["total"]:
        return []
    done, total = entry.row["done"], entry.row["total"]
    colour = "green" if done == total else "cyan"
    return [("  ", ""), *bar(done, total, colour), (f" {done}/{total}", MUTED)]
