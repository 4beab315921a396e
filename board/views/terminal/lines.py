"""Lines of styled text. No text is ever parsed, so none can be taken for markup."""

import re
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Console
from rich.text import Text

Cell = tuple[str, str]  # text and style
Line = list[Cell]

MUTED = "bright_black"
LINE_BREAK = "⏎"
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_CONSOLE = Console()
_WORD = re.compile(r" *[^ ]+| +")


def width_of(line: Line) -> int:
    return sum(cell_len(text) for text, _ in line)


def fit(line: Line, width: int) -> Line:
    """Pad or cut to exactly `width` terminal cells."""
    if (spare := width - width_of(line)) >= 0:
        return [*line, (" " * spare, "")]
    fitted: Line = []
    for text, style in line:
        if cell_len(text) >= width:
            return [*fitted, (f"{set_cell_size(text, width - 1)}…" if width > 0 else "", style)]
        fitted.append((text, style))
        width -= cell_len(text)
    return fitted


def one_line_of(text: str) -> str:
    """The person's own text, with a sign for each line break."""
    return _CONTROL.sub("", LINE_BREAK.join(text.splitlines()).expandtabs(4))


def spread(left: Line, right: Line, width: int) -> Line:
    """`right` at the edge, and as much of `left` as fits before it."""
    return [*fit(left, max(0, width - width_of(right))), *right]


def joined(cells: Line, separator: str = " · ") -> Line:
    line: Line = []
    for cell in cells:
        if cell[0]:
            line += [(separator, MUTED), cell] if line else [cell]
    return line


def wrapped(text: str, style: str, width: int, lead: Line | None = None) -> list[Line]:
    """Broken between words, and hanging under the end of `lead`."""
    indent = width_of(lead or [])
    parts = Text(text).wrap(_CONSOLE, max(2, width - indent), overflow="fold")
    margins = [lead or []] + [[(" " * indent, "")]] * len(parts)
    return [[*margin, (part.plain, style)] for margin, part in zip(margins, parts, strict=False)]


def flowed(items: list[Line], width: int, gap: str = "   ") -> list[Line]:
    """Side by side, on as many lines as it takes."""
    lines: list[Line] = []
    for item in items:
        if lines and width_of(lines[-1]) + len(gap) + width_of(item) <= width:
            lines[-1] += [(gap, ""), *item]
        else:
            lines.append(list(item))
    return lines


@lru_cache(maxsize=1)  # A request can be megabytes long, and is drawn again on every change.
def verbatim(text: str, width: int) -> list[Line]:
    """Every character, spaces included. A mark in the margin tells a wrap from a new line."""
    return [
        [("↪ " if number else "│ ", MUTED), (part, "")]
        for line in text.expandtabs(4).split("\n")
        for number, part in enumerate(_broken_before_spaces(line, max(2, width - 2)))
    ]


def _broken_before_spaces(line: str, width: int) -> list[str]:
    """A space at the end of a part could not be seen, and `/ tmp` is not `/tmp`."""
    parts, used = [""], 0
    for word in _WORD.findall(line):
        size = cell_len(word)
        if used + size <= width:
            parts[-1] += word
            used += size
        else:
            parts[len(parts) - (not parts[-1]) :] = chop_cells(word, width)
            used = cell_len(parts[-1])
    return parts


def key_cap(key: str, label: str) -> Line:
    return [(key, "bold blue"), (f" {label}", MUTED)]
