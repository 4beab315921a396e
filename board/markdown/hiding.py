"""What code fences and comments hide in a Markdown file."""

from __future__ import annotations

COMMENT = "<!--"
_COMMENT_END = "-->"
_FENCES = ("```", "~~~")


class Hiding:
    """Follows a file line by line."""

    def __init__(self) -> None:
        self.since: int | None = None  # the line that opened a fence or comment that is still open
        self._fence = 0  # the length of the open one; backticks and tildes close each other

    def visible(self, index: int, line: str) -> tuple[str, str]:
        """The text of a line that counts, and the date of its `done` stamp."""
        if self._fence:
            if _fence_of(line) >= self._fence:
                self._fence, self.since = 0, None
            return "", ""
        if self.since is not None:
            if not all(COMMENT in piece for piece in line.split(_COMMENT_END)[:-1]):
                self.since = None
            # Nothing can be inserted above a line that begins inside a comment, so it is not read.
            return "", ""
        spans, still_open = comment_spans(line)
        shown, date, position = [], "", 0
        for start, end in spans:
            shown.append(line[position:start])
            words = line[start + len(COMMENT) : end].removesuffix(_COMMENT_END).split()
            date, position = words[1] if len(words) == 2 and words[0] == "done" else date, end
        text = "".join(shown) + line[position:]
        self._fence = 0 if still_open else _fence_of(text)
        if still_open or self._fence:
            self.since = index
        return ("", "") if self._fence else (text, date)


def comment_spans(line: str) -> tuple[list[tuple[int, int]], bool]:
    """Where each comment starts and ends, and whether the last one runs on past the line.

    As in Markdown, only one that begins its line can run on. A stamp or a marker is a comment of
    its own, and never closes another.
    """
    spans: list[tuple[int, int]] = []
    code_ends = _code_ends(line) if "`" in line and COMMENT in line else {}
    first = len(line) - len(line.lstrip())
    start, end = _next_comment(line, 0, code_ends), 0
    while start >= 0:
        if end < start + len(COMMENT):
            end = line.find(_COMMENT_END, start + len(COMMENT))
        if end < 0:
            return ([(start, len(line))], True) if start == first else (spans, False)
        if start == first or line.find(COMMENT, start + 1, end) < 0:
            spans.append((start, end + len(_COMMENT_END)))
        start = _next_comment(line, max(start + 1, spans[-1][1] if spans else 0), code_ends)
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


def _fence_of(line: str) -> int:
    """Its length, or 0. A line that opens with backticks and holds more is inline code."""
    text = line.lstrip()
    if not text.startswith(_FENCES):
        return 0
    rest = text.lstrip(text[0])
    return 0 if text[0] == "`" and "`" in rest else len(text) - len(rest)
