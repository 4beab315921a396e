"""What code fences and comments hide in a Markdown file."""

from __future__ import annotations

COMMENT = "<!--"
_COMMENT_END = "-->"
_FENCES = ("```", "~~~")


class Hiding:
    """Follows a file line by line."""

    def __init__(self) -> None:
        self.since: int | None = None  # the line that opened a fence or comment that is still open
        self._fenced = False

    def visible(self, index: int, line: str) -> tuple[str, str]:
        """The text of a line that counts, and the date of its `done` stamp."""
        if self._fenced:
            if _is_fence(line):
                self._fenced, self.since = False, None
            return "", ""
        began_inside = self.since is not None
        spans, still_open = comment_spans(line, inside=began_inside)
        if began_inside:
            # Nothing can be inserted above a line that begins inside a comment, so it is not read.
            self.since = self.since if still_open else None
            return "", ""
        shown, date, position = [], "", 0
        for start, end in spans:
            shown.append(line[position:start])
            words = line[start + len(COMMENT) : end].removesuffix(_COMMENT_END).split()
            date, position = words[1] if len(words) == 2 and words[0] == "done" else date, end
        text = "".join(shown) + line[position:]
        fence = _is_fence(text)
        if still_open or fence:
            self.since, self._fenced = index, not still_open
        return ("", "") if fence else (text, date)


def comment_spans(line: str, *, inside: bool = False) -> tuple[list[tuple[int, int]], bool]:
    """Where each comment starts and ends, and whether the last one runs on past the line."""
    spans: list[tuple[int, int]] = []
    code_ends = _code_ends(line) if "`" in line and COMMENT in line else {}
    start = 0 if inside else _next_comment(line, 0, code_ends)
    while start >= 0:
        end = line.find(_COMMENT_END, start if inside and not spans else start + len(COMMENT))
        if end < 0:
            return [*spans, (start, len(line))], True
        spans.append((start, end + len(_COMMENT_END)))
        start = _next_comment(line, spans[-1][1], code_ends)
    return spans, False


def _next_comment(line: str, position: int, code_ends: dict[int, int]) -> int:
    """One that is in inline code, or after a backslash, is only text."""
    found = line.find(COMMENT, position)
    while found >= 0:
        if code_ends and (tick := line.find("`", position, found)) >= 0:
            position = code_ends.get(tick, tick + 1)
        elif line.endswith("\\", position, found):
            position = found + 1
        else:
            break
        if position > found:
            found = line.find(COMMENT, position)
    return found


def _code_ends(line: str) -> dict[int, int]:
    """For each run of backticks, the end of the next run of the same length."""
    ends: dict[int, int] = {}
    latest: dict[int, int] = {}
    start = line.find("`")
    while start >= 0:
        end = start + 1
        while line.startswith("`", end):
            end += 1
        if end - start in latest:
            ends[latest[end - start]] = end
        latest[end - start] = start
        start = line.find("`", end)
    return ends


def _is_fence(line: str) -> bool:
    """A line that opens with three backticks and holds more is inline code."""
    text = line.lstrip()
    return text.startswith(_FENCES) and (text[0] == "~" or "`" not in text.lstrip("`"))
