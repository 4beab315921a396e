"""Lines of styled text. No text is ever parsed, so none can be taken for markup."""

import re
from collections.abc import Iterator

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Console
from rich.text import Text

Cell = tuple[str, str]  # text and style
Line = list[Cell]

MUTED = "bright_black"
# The theme gives these of the terminal's colours the shades of backgrounds.
REMOVED, REMOVED_MARK = "on bright_red", "bold on bright_magenta"
ADDED, ADDED_MARK = "on bright_green", "bold on bright_cyan"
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


def with_plain_breaks(text: str) -> str:
    """Pasted text, whose line breaks are carriage returns, less any other control character."""
    lines = (
        line.split("\t") for line in text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    )
    return "\n".join("\t".join(_CONTROL.sub("", part) for part in line) for line in lines)


def harmless(text: str) -> str:
    """Whatever a caller forgot, nothing that is drawn can act on the terminal."""
    return _CONTROL.sub("\ufffd", text)


def shortened(text: str, width: int) -> str:
    """Cut in the middle, since branches and paths differ at their ends."""
    if cell_len(text) <= width:
        return text
    end = set_cell_size(text[::-1], width * 2 // 3)[::-1].lstrip()
    return f"{set_cell_size(text, max(0, width - cell_len(end) - 1))}…{end}"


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


def verbatim(text: str, width: int, style: str = "") -> Iterator[Line]:
    """Every character, spaces included. A mark in the margin tells a wrap from a new line."""
    for line in text.expandtabs(4).split("\n"):
        yield from with_margin([(line, style)], width)


def with_margin(line: Line, width: int) -> Iterator[Line]:
    for number, part in enumerate(broken(line, width - 2)):
        yield [("↪ " if number else "│ ", MUTED), *part]


def broken(line: Line, width: int) -> Iterator[Line]:
    """In parts that fit, with every character and its style."""
    if width_of(line) <= width:
        yield line
        return
    index = start = 0
    for part in _broken_before_spaces("".join(text for text, _ in line), max(2, width)):
        cells: Line = []
        wanted = len(part)
        while wanted:
            text, style = line[index]
            cells.append((taken := text[start : start + wanted], style))
            wanted, start = wanted - len(taken), start + len(taken)
            if start == len(text):
                index, start = index + 1, 0
        yield cells


def _broken_before_spaces(line: str, width: int) -> list[str]:
    """A space at the end of a part could not be seen, and `/ tmp` is not `/tmp`."""
    parts, used = [""], 0
    for word in _WORD.findall(line):
        size = cell_len(word)
        if used + size <= width:
            parts[-1] += word
            used += size
        else:
            if not parts[-1]:
                parts.pop()
            parts += chop_cells(word, width)
            used = cell_len(parts[-1])
    return parts


def key_cap(key: str, label: str) -> Line:
    return [(key, "bold blue"), (f" {label}", MUTED)]


def key_line(caps: list[Line], last: Line, width: int) -> Line:
    """As many of `caps` as fit, and then `last`."""
    return [*flowed(caps, width - width_of(last) - 2, "  ")[0], ("  ", ""), *last]
