"""Patches: the hunks of a unified diff, from the first `@@`, without file headers."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    LineKind = Literal["added", "removed", "hunk", "same"]

_KINDS: dict[str, LineKind] = {"+": "added", "-": "removed", "@": "hunk"}
_NO_NEWLINE = "\n\\ No newline at end of file\n"


def patch_between(old: str, new: str) -> str:
    from agent_board.board.core.line_matching import LineMatcher

    before, after, lines = _lines(old), _lines(new), []
    for hunk in LineMatcher(before, after).get_grouped_opcodes():
        first, last = hunk[0], hunk[-1]
        lines.append(f"@@ -{_span(first[1], last[2])} +{_span(first[3], last[4])} @@\n")
        for kind, start, end, new_start, new_end in hunk:
            lines += [(" " if kind == "equal" else "-") + line for line in before[start:end]]
            lines += [f"+{line}" for line in after[new_start:new_end] if kind != "equal"]
    return "".join(each if each.endswith("\n") else each + _NO_NEWLINE for each in lines)[:-1]


def patch_of_file(content: str, sign: str) -> str:
    """Of a file that was added (`+`) or deleted (`-`)."""
    lines = [sign + line.removesuffix("\n") for line in _lines(content)]
    spans = f"-0,0 +1,{len(lines)}" if sign == "+" else f"-1,{len(lines)} +0,0"
    return "\n".join([f"@@ {spans} @@", *lines]) if lines else ""


def hunks_of(diff: str) -> str:
    """One file's unified diff, less its headers."""
    start = f"\n{diff}".find("\n@@")
    return diff[start:].removesuffix("\n") if start >= 0 else ""


def line_ends(text: str) -> Literal["", "LF", "CRLF", "mixed"]:
    feeds, pairs = text.count("\n"), text.count("\r\n")
    return "" if not feeds else "LF" if not pairs else "CRLF" if pairs == feeds else "mixed"


def line_kind(line: str) -> LineKind:
    return _KINDS.get(line[:1], "same")


def line_counts(patch: str) -> tuple[int, int]:
    """Added and removed."""
    return f"\n{patch}".count("\n+"), f"\n{patch}".count("\n-")


def net_lines(patch: str) -> dict[str, int]:
    """How many more or fewer of each line there are after it, however it is cut into hunks.

    Indentation is left out, since an agent may record a tab as spaces.
    """
    net: dict[str, int] = {}
    for line in patch.split("\n"):
        if line[:1] in ("+", "-") and (text := "".join(line[1:].split())):
            net[text] = net.get(text, 0) + (1 if line[0] == "+" else -1)
    return {text: count for text, count in net.items() if count}


def readable(patch: str) -> str:
    """With unseen characters made visible, but for a carriage return that ends every line."""
    from agent_board.board.core.invisible import visible

    lines = patch.split("\n")
    if all(line.endswith("\r") for line in lines if line[:1] in ("+", "-")):
        patch = "\n".join(line.removesuffix("\r") for line in lines)
    return visible(patch)


def _span(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


def _lines(text: str) -> list[str]:
    """`splitlines` would also break at a form feed or a lone carriage return."""
    *whole, rest = text.split("\n")
    return [f"{line}\n" for line in whole] + [rest] * bool(rest)
