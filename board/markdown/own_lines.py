"""Telling our lines from the person's, in a block of ours that has been edited or reformatted.

The marker says what we wrote. `title` is a fingerprint of the title; `own` has one of each line
below it, and `marks` a letter for each. Version 0.1 wrote only `own`.
"""

from __future__ import annotations

from agent_board.board.core.spelling import same_form
from agent_board.board.markdown.hiding import Hiding
from agent_board.board.markdown.steps import read_step, step_body
from agent_board.board.markdown.syntax import (
    FINGERPRINT_LENGTH,
    fingerprint_of,
    heading,
    marker_words,
    own_count,
)

_LETTERS = {
    "done": "x",
    "doing": "d",
    "todo": "t",
    "waiting": "w",
    "running": "r",
    "blocked": "b",
    "cancelled": "c",
}
_NOT_A_STEP = "n"
_MOST_WRAPPED_LINES = 40


class Line:
    """A line of a block, or the `count` lines that a formatter has wrapped it into."""

    def __init__(self, text: str, count: int = 1) -> None:
        step = read_step(text)
        self.text = text
        self.count = count
        self.letter = _LETTERS[step["status"]] if step else _NOT_A_STEP
        self.body = step_body(step) if step else text.strip()
        self.fingerprint = fingerprint_of(same_form(self.body))
        self.remarked = False  # its mark is not the one that we wrote

    def old_fingerprints(self) -> list[str]:
        """Version 0.1 took them of the exact text, which may since have been reformatted."""
        plain = self.body.replace("\\", "")
        return [self.fingerprint, *map(fingerprint_of, (self.body, plain, plain.replace("_", "*")))]


def description(title: str, own: list[str]) -> dict[str, str]:
    """The attributes by which these lines are known again."""
    lines = list(map(Line, own))
    return {
        "title": _title_fingerprint(title),
        "own": "".join(line.fingerprint for line in lines),
        "marks": "".join(line.letter for line in lines),
    }


class OwnLines:
    """Which of the lines after the marker at `start` are ours."""

    def __init__(self, lines: list[str], start: int, marker: dict[str, str]) -> None:
        self._lines = lines
        self._marker = marker
        self.end_marker: int | None = None
        self._shown = self._scan(start)
        headings = [index for index in self._shown if heading(lines[index])[0] == 3]
        named = [
            index for index in headings if _title_fingerprint(lines[index]) == marker.get("title")
        ]
        if self.end_marker is None:
            self._stop_at_heading_after((named or headings or [start])[0])
        self.title = named[0] if named else self._likely_title(start, headings)
        self.retitled = "title" in marker and not named and self.title is not None
        self.found = self._match(self.title or start)  # by the index of each one's first line
        self.indexes = {start, *filter(None, (self.title, self.end_marker))}
        for index, line in self.found.items():
            self.indexes.update(range(index, index + line.count))

    def _scan(self, start: int) -> list[int]:
        """The lines up to the next marker, less those that the person has fenced off."""
        hiding = Hiding()
        shown: list[int] = []
        for index in range(start + 1, len(self._lines)):
            line, hidden_since = self._lines[index], hiding.since
            words = marker_words(line)
            is_end = words[:1] == ["/auto"] and line.rstrip().endswith("-->")
            if is_end and (hidden_since is None or f"session={self._marker['session']}" in words):
                self.end_marker = index
                # A fence that they have yet to close hides lines that are still ours.
                return shown + list(range((hidden_since or index) + 1, index))
            if words and hidden_since is None:
                break
            if hiding.visible(index, line)[0].strip():
                shown.append(index)
        return shown

    def _stop_at_heading_after(self, title: int) -> None:
        for position, index in enumerate(self._shown):
            if index > title and heading(self._lines[index])[0]:
                del self._shown[position:]
                return

    def _likely_title(self, start: int, headings: list[int]) -> int | None:
        """Ours is above our lines, and seldom has words of the person's directly under it."""
        if found := self._match(start):
            first = min(found)
            headings = [index for index in reversed(headings) if index < first]
        elif self.end_marker is None:
            return start + 1 if start + 1 in headings else None
        below = dict(zip(self._shown, self._shown[1:], strict=False))
        not_words = {None, *found, *headings}
        bare = [index for index in headings if below.get(index) in not_words]
        return next(iter(bare or headings), None)

    def _match(self, after: int) -> dict[int, Line]:
        fingerprints, marks = self._marker.get("own", ""), self._marker.get("marks", "")
        unmatched: dict[str, list[str]] = {}  # the marks that we gave to each fingerprint
        for number in range(own_count(self._marker)):
            written = fingerprints[number * FINGERPRINT_LENGTH :][:FINGERPRINT_LENGTH]
            unmatched.setdefault(written, []).append(marks[number : number + 1])
        alike = [
            (index, *pair)
            for index in self._shown
            if index > after and (pair := self._recognise(index, unmatched))
        ]
        found = {}
        # Where the person has repeated a step of ours, ours is the one that still has our mark.
        for index, line, written in alike:
            if line.letter in unmatched[written]:
                unmatched[written].remove(line.letter)
                found[index] = line
        for index, line, written in alike:
            if index not in found and unmatched[written]:
                line.remarked = bool(unmatched[written].pop(0))
                found[index] = line
            elif "sum" not in self._marker and same_form(line.body) != line.body:
                found[index] = line  # Version 0.1 kept a reformatted line beside its own.
        return dict(sorted(found.items()))

    def _recognise(self, index: int, fingerprints: dict[str, list[str]]) -> tuple[Line, str] | None:
        text = self._text(index)
        for count in range(1, _MOST_WRAPPED_LINES):
            line = Line(text, count)
            for written in [line.fingerprint] if "sum" in self._marker else line.old_fingerprints():
                if written in fingerprints:
                    return line, written
            if not (rest := self._continuation(index + count, quoted=text.startswith(">"))):
                break
            text = f"{text} {rest}"
        return None

    def _continuation(self, index: int, *, quoted: bool) -> str:
        line = self._text(index) if index < len(self._lines) else ""
        if not line.startswith("> " if quoted else "  ") or read_step(line):
            return ""
        return line[2:].strip()

    def _text(self, index: int) -> str:
        return self._lines[index].rstrip("\r\n")


def _title_fingerprint(line: str) -> str:
    return fingerprint_of(same_form(heading(line)[1]))
