"""A progress file or an archive. Parsing keeps every line, for exact rewriting."""

from __future__ import annotations

import io

from agent_board.board.core.spelling import folded, same_form
from agent_board.board.markdown.hiding import COMMENT
from agent_board.board.markdown.parser import Parser
from agent_board.board.markdown.syntax import escape, heading, heading_text, marker_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from agent_board.board.markdown.entries import Entry
    from agent_board.board.markdown.parser import Completion

_BOM = "\ufeff"
_OTHER_BREAKS = "\v\f\x1c\x1d\x1e\x85\u2028\u2029"  # at which only `splitlines` ends a line


class Progress:
    """A parsed file. Edits keep line numbers stable, so any number of them can be combined.

    A block of version 0.1 has no checksum, and passes for intact only if its key is `known`. With
    `only_session`, just that session's entries and the sections can be relied on.
    """

    def __init__(
        self,
        text: str,
        known: Container[str] = (),
        only_session: str = "",
        complete: Completion = dict,
    ) -> None:
        self._bom = _BOM if text.startswith(_BOM) else ""
        self.lines_as_read = _lines_in(text.removeprefix(_BOM))
        self.newline = "\r\n" if "\r" in text and "\r\n" in text else "\n"
        self._begin_editing()
        parser = Parser(self.lines_as_read, known, only_session, complete)
        self.every_entry = parser.entries
        self.entries = self._without_copies(parser.entries)
        self.cut_markers = parser.cut_markers  # line numbers, from 1
        self.hidden_from = parser.hidden_from  # index of a fence or comment that never closes
        self.needed_sidecars = parser.needed_sidecars
        self._section_ends = parser.section_ends

    def _begin_editing(self) -> None:
        self.lines = self.lines_as_read.copy()
        self._additions: dict[int, list[str]] = {}
        self._new_sections: dict[str, list[str]] = {}
        self._removed_at: set[int] = set()
        self._rid_of_copies: set[Entry] = set()

    def unedited(self) -> Progress:
        """The file as it was read, to be edited anew. The two share their entries."""
        twin = object.__new__(Progress)
        vars(twin).update(vars(self))
        twin._begin_editing()
        return twin

    def line(self, index: int) -> str:
        return self.lines[index].rstrip("\r\n")

    def lines_of(self, entry: Entry) -> list[str]:
        """The task as it would stand by itself."""
        title = [f"### {escape(entry.title)}"] if entry.headless and entry.title else []
        return title + list(map(self.line, entry.indexes()))

    def numbered_lines(self, entry: Entry) -> dict[int, str]:
        return {index: self.line(index) for index in entry.indexes()}

    def content_of(self, entry: Entry) -> tuple[str, ...]:
        """What two copies of a task have in common."""
        return tuple(filter(None, map(str.strip, self.lines_of(entry))))

    def replace(self, index: int, lines: list[str]) -> None:
        ending = self.lines[index][len(self.line(index)) :]
        self.lines[index] = self.newline.join(lines) + ending if lines else ""

    def remove(self, entry: Entry) -> None:
        """Take out a task and its copies. The person's tasks in a block stay.

        A project's heading goes too, if in the end nothing is left under it.
        """
        self.remove_copies(entry)
        self._removed_at.add(entry.start)
        # The blank line above goes too, unless that would join two others.
        above, after = entry.start - 1, self.lines[entry.end : entry.end + 1]
        is_whole = not (entry.skipped or "".join(after).strip())
        if is_whole and entry.start and not self.lines[above].strip():
            self.lines[above] = ""
        for index in entry.indexes():
            self.lines[index] = ""
        for guest in entry.guests:
            if guest.headless and entry.title and self.lines[guest.start]:
                # Without a heading, its steps would join the task above.
                self.replace(guest.start, [f"### {escape(entry.title)}", self.line(guest.start)])

    def remove_copies(self, entry: Entry) -> None:
        for copy in () if entry in self._rid_of_copies else entry.copies:
            self.remove(copy)
            for guest in copy.guests:
                if guest not in self.entries:
                    self.remove(guest)
        self._rid_of_copies.add(entry)

    def insert(self, index: int, lines: list[str]) -> None:
        self._additions.setdefault(index, []).extend(lines)

    def rewrite(self, entry: Entry, lines: list[str]) -> None:
        """Give a task these lines. Those that it has already stay where they are."""
        from difflib import SequenceMatcher

        old = self.numbered_lines(entry)
        indexes, new = list(old), {index: [line] for index, line in old.items()}
        first_lines: list[str] = []
        changes = SequenceMatcher(None, list(old.values()), lines, False).get_opcodes()
        for _, start, end, first, last in changes:
            rest = lines[first:last]
            for index in indexes[start:end]:
                new[index], rest = rest[:1], rest[1:]
            if end:
                new[indexes[end - 1]] += rest
            else:
                first_lines = rest
        new[indexes[0]][:0] = first_lines
        for index, replacement in new.items():
            self.replace(index, replacement)
        self.remove_copies(entry)

    def add(self, project: str, lines: list[str], above: str = "") -> None:
        """Add a task to its project's section, which is made if need be.

        It goes above the task there whose title is `above`, or else at the end.
        """
        project = heading_text(project)
        form = folded(project)
        ends = [end for name, end in self._section_ends.items() if folded(name) == form]
        if not ends:
            self._new_sections.setdefault(self.spelling_of(project), []).extend(["", *lines])
            return
        below = [
            entry.start
            for entry in (self.entries if above else ())
            if entry.title == above and not entry.headless and folded(entry.project) == form
        ]
        end = self._outside_blocks(below[0] if below else max(ends))
        self.insert(self._above_blanks(end), ["", *lines])

    def projects(self) -> list[str]:
        return [*self._section_ends, *self._new_sections]

    def spelling_of(self, project: str) -> str:
        """Names that differ only in case are one project, spelled as its first heading is."""
        form = folded(project)
        return next((name for name in self.projects() if folded(name) == form), project)

    def title_after(self, entry: Entry) -> str:
        """That of the next task in its section, by which `add` finds the place again."""
        later = (each for each in self.entries if each.start >= entry.end)
        return next((each.title for each in later if each.project == entry.project), "")

    def visible_end(self) -> int:
        """The last place where added lines would not fall inside a fence or comment."""
        if self.hidden_from is None:
            return len(self.lines)
        return self._above_blanks(self._outside_blocks(self.hidden_from))

    def text(self) -> str:
        additions = dict(self._additions)
        end = self.visible_end()
        for project, lines in self._new_sections.items():
            additions[end] = [*additions.get(end, []), "", f"## {escape(project)}", *lines]
        parts = [*self._without_emptied_sections(), ""]
        for index, lines in additions.items():
            if not index:
                lines = [*lines[1:], *([""] if self.lines else [])]
            elif index == len(self.lines) and not any(parts):  # Its only task has moved.
                lines = lines[1:]
            elif parts[index - 1] and parts[index - 1][-1] not in "\r\n":
                lines = ["", *lines]
            parts[index] = "".join(line + self.newline for line in lines) + parts[index]
        return self._bom + "".join(parts)

    def _without_emptied_sections(self) -> list[str]:
        lines = self.lines.copy()
        if not self._removed_at:
            return lines
        for start, end in reversed(self._gaps()):
            if (
                start >= 0
                and self._additions.keys().isdisjoint(range(start + 1, end + 1))
                and _begins_section(lines[start])
                and COMMENT not in lines[start]  # Those are the person's words.
                and (end == len(lines) or _begins_section(self.lines[end]))
            ):
                if not any(lines[end:]):
                    start = self._above_blanks(start)
                lines[start:end] = [""] * (end - start)
        return lines

    def _gaps(self) -> list[tuple[int, int]]:
        """The nearest lines with text, above and below each place where a task was removed."""
        lines, gaps, end = self.lines, [], -1
        for index in sorted(self._removed_at):
            if index >= end and not lines[index].strip():
                start = next((i for i in reversed(range(index)) if lines[i].strip()), -1)
                end = next((i for i in range(index, len(lines)) if lines[i].strip()), len(lines))
                gaps.append((start, end))
        return gaps

    def _above_blanks(self, index: int) -> int:
        while index and self.lines[index - 1].isspace():
            index -= 1
        return index

    def _outside_blocks(self, index: int) -> int:
        """A heading or a fence that is typed in a block of ours ends its section inside it."""
        lines = self.lines_as_read
        below = next(filter(None, map(marker_words, lines[index:])), [""])
        if below[0] == "/auto":
            for above in reversed(range(index)):
                if words := marker_words(lines[above]):
                    is_ours = words[0] == "auto" and any(w.startswith("task=") for w in words)
                    return above if is_ours else index
        return index

    def _without_copies(self, entries: list[Entry]) -> list[Entry]:
        """A block that is pasted twice is one task, and so is each task that it brought along."""
        names = [e.key or (e.marker or {})["session"] for e in entries if not e.is_hand_kept]
        if len(set(names)) == len(names):
            return entries
        blocks: dict[object, list[Entry]] = {}
        for entry in entries:
            if marker := entry.marker:
                name = entry.key or (marker["session"], marker.get("agent"), same_form(entry.title))
                blocks.setdefault(name, []).append(entry)
        copies = {copy for alike in blocks.values() for copy in self._join(alike)}
        return [entry for entry in entries if entry not in copies]

    def _join(self, blocks: list[Entry]) -> list[Entry]:
        """Make all but the newest its `copies`. Returns what is no longer a task of its own."""
        kept = max(blocks, key=lambda block: (_updated(block), not block.retitled))
        copies = [block for block in blocks if block is not kept and _is_copy(block, kept)]
        kept.copies = [block for block in copies if not block.pinned]
        guests = {self.content_of(guest): guest for guest in kept.guests}
        for guest in [guest for block in kept.copies for guest in block.guests]:
            if (first := guests.setdefault(self.content_of(guest), guest)) is not guest:
                first.copies = [*first.copies, guest]
                copies.append(guest)
        return copies


def _lines_in(text: str) -> list[str]:
    if any(each in text for each in _OTHER_BREAKS):
        lines = io.StringIO(text, newline="").readlines()  # It takes four bytes a character.
    else:
        lines = text.splitlines(keepends=True)
    if text.count("-->") > text.count("-->\n"):
        return [part for line in lines for part in _marker_alone(line)]
    return lines


def _begins_section(line: str) -> bool:
    return heading(line)[0] == 2


def _updated(block: Entry) -> str:
    return (block.marker or {}).get("updated", "")


def _is_copy(block: Entry, newest: Entry) -> bool:
    """Of another program's blocks that differ and are as new as each other, neither is."""
    first, second = ([(s["status"], s["text"]) for s in each.steps] for each in (block, newest))
    return bool(block.key) or _updated(block) < _updated(newest) or first == second


def _marker_alone(line: str) -> list[str]:
    """Words that were typed after a marker of ours count as a line of their own."""
    marker, end, rest = line.partition("-->")
    words = marker_words(marker) if rest.strip() else ()
    if not any(word.startswith("session=") and "." in word for word in words):
        return [line]
    return [marker + end + ("\r\n" if line.endswith("\r\n") else "\n"), rest.lstrip()]
