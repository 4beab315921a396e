"""The board as lines of text, and as one line for a status bar."""

from __future__ import annotations

from agent_board.board.listing import calm_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.language import Words
    from agent_board.board.schema import Counts, FinishedTask
    from agent_board.board.view_types import Cell, ListedCard, ListedRow, Listing

_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_SHELVES = {
    "working": ("working", "●", "cyan"),
    "waiting": ("waiting", "○", "bold"),
    "stopped": ("stopped", "■", "dim"),
    "done": ("doneRecently", "✓", "green"),
}
_SHOWN_OF_PAST_WORK = 10
_NAME_WIDTH = 24
_HINTS = {"setup": "hintSetup", "doctor": "hintDoctor", 'add "…"': "hintAdd"}


def status_line(counts: Counts, blocked: int, unread: int, has_notices: bool, words: Words) -> str:
    """`blocked` of the waiting rows are held by a dialog whose card was dismissed."""
    parts = [
        words.say(key, n=count)
        for key, count in (
            ("statusQuestions", counts["questions"]),
            ("statusStuck", counts["stuck"]),
            ("statusBlocked", blocked),
            ("statusWorking", counts["working"]),
            ("statusWaiting", counts["waiting"] - blocked),
            ("statusUnread", unread),
        )
        if count
    ]
    if has_notices:
        parts.append(words["statusNotice"])
    return " · ".join(parts) or words["statusQuiet"]


class TextBoard:
    """`width` is the terminal's; without one, as in a pipe, no line is cut."""

    def __init__(self, words: Words, *, width: int | None, colour: bool) -> None:
        self._words = words
        self._width = width
        self._colour = colour
        self._lines: list[str] = []

    def take_text(self) -> str:
        lines, self._lines = self._lines, []
        return "\n".join(lines).strip("\n")

    def add_machine(self, name: str, listing: Listing) -> None:
        self._add([(f"== {name} ==", "bold")])
        self._add_notices(listing)
        self._add_lists(listing)

    def add_listing(self, listing: Listing, project: str | None) -> None:
        self._add_notices(listing)
        if listing["needs"] or any(listing["shelves"].values()):
            self._add_lists(listing)
        else:
            self._add_empty_state(project)

    def _add_notices(self, listing: Listing) -> None:
        self._lines += [self._paint(f"⚠ {notice}", "yellow") for notice in listing["notices"]]

    def _add_lists(self, listing: Listing) -> None:
        words = self._words
        self._lines.append("")
        if listing["needs"]:
            self._add([(f"{words['needs']} ({len(listing['needs'])})", "bold yellow")])
        elif (calm := calm_line(listing, words))[0]:
            self._add([calm])
        for card in listing["needs"]:
            self._add_card(card)
        shown = {
            name: rows[: _SHOWN_OF_PAST_WORK if name in ("stopped", "done") else None]
            for name, rows in listing["shelves"].items()
        }
        widths = self._column_widths([row for rows in shown.values() for row in rows])
        for name, rows in listing["shelves"].items():
            self._add_shelf(name, shown[name], len(rows), widths)

    def add_finished(self, tasks: list[FinishedTask], days: int) -> None:
        self._lines.append("")
        self._add([(f"{self._words.say('finished', n=days)} ({len(tasks)})", "bold")])
        width = min(_NAME_WIDTH, max((_cells(task["project"]) for task in tasks), default=0))
        for task in tasks:
            date, project = f"  {task['finishedDate']}  ", _fit(task["project"], width)
            self._add([(date, "dim"), (f"{project}  {task['title']}", "")])

    def _add_empty_state(self, project: str | None) -> None:
        if project:
            self._add([(self._words.say("emptyProject", project=project), "")])
            return
        self._lines += [self._words["empty"], ""]
        for command, hint in _HINTS.items():
            self._add([(f"  agent-board {command:8}", "bold"), (f"  {self._words[hint]}", "")])

    def _add_card(self, card: ListedCard) -> None:
        stuck = card["kind"] == "stuck"
        place = shortened_place(card["place"], self._width // 3) if self._width else card["place"]
        facts = (place, card["agent"], card["age"], card["part"])
        origin = " · ".join(filter(None, facts))
        mark = ("  ! ", "bold red") if stuck else ("  ? ", "bold yellow")
        self._add([mark, (origin, "dim"), (f"  {card['task']}" if card["task"] else "", "bold")])
        if not stuck:
            self._add_wrapped(card["text"], "")
        if card["note"]:
            self._add_wrapped(card["note"], "red" if stuck else "dim")
        for text, style in card["remarks"]:
            self._add([("    ", ""), (text, style)])
        is_approval = card["source"] in ("permission", "plan")  # Text takes no answer.
        if any(card["descriptions"]):
            for option, description in zip(card["options"], card["descriptions"], strict=True):
                self._add_wrapped(f"[{option}] {description}".rstrip(), "cyan")
        elif card["options"] and not is_approval:
            self._add_wrapped("  ".join(f"[{option}]" for option in card["options"]), "cyan")

    def _add_shelf(self, name: str, rows: list[ListedRow], count: int, widths: list[int]) -> None:
        if not rows:
            return
        heading, mark, style = _SHELVES[name]
        self._lines.append("")
        self._add([(f"{self._words[heading]} ({count})", f"bold {style}")])
        for row in rows:
            place, *others = _columns(row)
            columns = shortened_place(place, widths[0]), *others
            cells = zip(columns, widths, ("", "dim", "bold", "", "dim"), strict=True)
            padded = [(f"{_fit(text, width)}  ", look) for text, width, look in cells if width]
            self._add([(f"  {mark} ", style), *padded])
            said = [text for text, kind in row["lines"][:1] if kind != "note"]
            said += row["notes"] if name in ("working", "waiting") else ()
            extra = [*row["remarks"], *((text, "dim") for text in said)]
            if extra := [(f"{text}  ", style) for text, style in extra if text]:
                self._add([("    ", ""), *extra])
        if count > len(rows):
            self._add([(f"    {self._words.say('more', n=count - len(rows))}", "dim")])

    def _column_widths(self, rows: list[ListedRow]) -> list[int]:
        columns = list(zip(*map(_columns, rows), strict=True)) or [("",)] * 5
        place, agent, title, progress, age = (max(map(_cells, column)) for column in columns)
        if self._width:
            place, agent = min(place, self._width // 3), min(agent, _NAME_WIDTH // 2)
            title = max(12, min(title, self._width - place - agent - progress - age - 12))
        return [place, agent, title, progress, age]

    def _add_wrapped(self, text: str, style: str) -> None:
        """A question is never cut; the terminal wraps it."""
        self._lines.append(f"    {self._paint(text, style)}")

    def _add(self, cells: list[Cell]) -> None:
        line, room = "", self._width
        cells[-1] = (cells[-1][0].rstrip(), cells[-1][1])
        for text, style in cells:
            if room is not None:
                text = _fit(text, room) if _cells(text) > room else text
                room -= _cells(text)
            line += self._paint(text, style)
        self._lines.append(line)

    def _paint(self, text: str, style: str) -> str:
        return paint(text, style) if self._colour else text


def paint(text: str, style: str) -> str:
    if not (style and text):
        return text
    return f"\x1b[{';'.join(_STYLES[name] for name in style.split())}m{text}\x1b[0m"


def table(rows: list[tuple[str, ...]], to_the_right: range = range(0)) -> str:
    """Nothing is cut."""
    widths = [max(map(_cells, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, text: str) -> str:
        padding = " " * (widths[column] - _cells(text))
        return padding + text if column in to_the_right else text + padding

    return "\n".join("  ".join(map(padded, range(len(row)), row)).rstrip() for row in rows)


def _columns(row: ListedRow) -> tuple[str, ...]:
    progress = f"{row['done']}/{row['total']}" if row["total"] else ""
    return row["place"], row["agent"], row["title"], progress, row["age"]


def shortened_place(place: str, width: int) -> str:
    """It loses its middle, since the branches of one project mostly differ at their ends."""
    if _cells(place) <= width:
        return place
    start = _fit(place, max(1, width // 3))
    end = place[-width:]
    while end and _cells(start + end) > width:
        end = end[1:]
    return start + end


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # Importing it takes as long as reading the board.

    return cell_len(text)


def _fit(text: str, width: int) -> str:
    """Pad or cut to exactly `width` terminal cells."""
    if _cells(text) <= width:
        return text + " " * (width - _cells(text))
    from rich.cells import set_cell_size

    return f"{set_cell_size(text, width - 1)}…" if width else ""
