"""A patch as lines: numbered, coloured, wrapped, and with the changed words marked."""

import re
from collections.abc import Iterator

from agent_board.board.core.diffs import line_kind
from agent_board.board.core.invisible import visible
from agent_board.board.views.changed_characters import changed_spans, partners
from agent_board.board.views.terminal.drawing.lines import (
    ADDED,
    ADDED_MARK,
    MUTED,
    REMOVED,
    REMOVED_MARK,
    Line,
    broken,
    width_of,
)

_HUNK = re.compile(r"^@@ -(\d+)(?:,\d+)? \+(\d+)", re.MULTILINE)
_LOOKS = {  # of the sign, the line and its changed words
    "added": (f"green {ADDED}", ADDED, ADDED_MARK),
    "removed": (f"red {REMOVED}", REMOVED, REMOVED_MARK),
    "same": ("", "", ""),
}


def patch_lines(patch: str, width: int) -> Iterator[Line]:
    """A removed line has its old number, and any other its new one, if the hunk gives them."""
    lines = visible(patch).removesuffix("\n").split("\n") if patch else []
    partner_of = partners(lines)
    last_start = max((int(n) for starts in _HUNK.findall(patch) for n in starts), default=0)
    digits = len(str(last_start + len(lines)))
    room, old, new, is_numbered = width - digits - 3, 1, 1, False
    for index, line in enumerate(lines):
        kind = line_kind(line)
        if kind == "hunk" or line.startswith("\\"):
            starts = _HUNK.match(line)
            is_numbered = bool(starts) if kind == "hunk" else is_numbered
            if starts:
                old, new = map(int, starts.groups())
            yield from broken([(line.expandtabs(4), "cyan" if kind == "hunk" else MUTED)], width)
            continue
        sign, plain, marked = _LOOKS[kind]
        spans = changed_spans(line, lines[partner_of[index]]) if index in partner_of else []
        edges = [1, *(edge for span in spans for edge in span), len(line)]
        cells = [
            (line[edges[n] : edges[n + 1]].replace("\t", "→   "), marked if n % 2 else plain)
            for n in range(len(edges) - 1)
        ]
        number = str(old if kind == "removed" else new) if is_numbered else ""
        for part in broken(cells, room):
            margin = [(f"{number:>{digits}} ", MUTED), (f"{line[:1]:2}", sign)]
            yield [*margin, *part, (" " * (room - width_of(part)), plain)]
            number = "↪"
        old, new = old + (kind != "added"), new + (kind != "removed")


def counts(added: int, removed: int) -> Line:
    return [
        (f"+{added}", "green" if added else MUTED),
        (f" -{removed}", "red" if removed else MUTED),
    ]
