"""The grammar of progress files and archives."""

from __future__ import annotations

from agent_board.board.core.digest import digest
from agent_board.board.core.parsing import parse_json
from agent_board.board.markdown.entries import Entry
from agent_board.board.markdown.hiding import COMMENT, Hiding
from agent_board.board.markdown.steps import find_box, read_step
from agent_board.board.markdown.syntax import (
    ESCAPED_COMMENT,
    FINGERPRINT_LENGTH,
    block_key,
    exact_fingerprints,
    heading,
    heading_text,
    marker_words,
    own_count,
    unescape,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container

    from agent_board.board.core.shapes import Step

    # Adds to a marker of version 0.1 what it does not say about its lines.
    Completion = Callable[[dict[str, str]], dict[str, str]]

_HASHED_NAME_LENGTH = 32
_RESTORED = "<!-- restored "
_OPENING = "<!-- auto session="


class _IntactBlock(Entry):
    """Its sidecar usually speaks for it, so its title, marker and steps are parsed on demand."""

    intact = closed = True
    is_hand_kept = False

    def __init__(self, project: str, key: str, opening: str, own: list[str], start: int) -> None:
        """`own` are the lines between its markers."""
        self.project, self.key = project, key
        self.start, self.end = start, start + len(own) + 2
        self.notes = []
        self._opening, self._own = opening, own
        self._marker: dict[str, str] | None = None
        self._steps: list[Step] | None = None
        # Only the first line can be a note.
        if len(own) > 1 and own[1][0] == ">":
            _add_own_line(self.notes, [], start + 2, own[1])
        if "dir" in opening or "restored" in opening:
            _apply_marker(self, self.marker)

    @property
    def title(self) -> str:  # type: ignore[override]
        return unescape(heading_text(self._own[0][4:].rstrip()))

    @property
    def marker(self) -> dict[str, str]:  # type: ignore[override]
        self._marker = self._marker or _attributes(marker_words(self._opening))
        return self._marker

    @property
    def steps(self) -> list[Step]:  # type: ignore[override]
        if self._steps is None:
            steps: list[Step] = []
            for index, line in enumerate(self._own[1:], self.start + 2):
                _add_own_line([], steps, index, line)
            self._steps = steps
        return self._steps


class Parser:
    def __init__(
        self, lines: list[str], known: Container[str], only_session: str, complete: Completion
    ) -> None:
        self._complete = complete
        self._lines = lines
        self._known = known
        self._only_session = only_session
        self.entries: list[Entry] = []
        self.cut_markers: list[int] = []
        self.section_ends: dict[str, int] = {}
        self.needed_sidecars = False  # for a block of version 0.1, so the text alone did not decide
        self._hiding = hiding = Hiding()
        self._project = ""
        self._task: Entry | None = None
        self._apart = False  # a rule or a larger heading has come since the task's last line
        self._block: Entry | None = None  # another program's, while it is open
        self._block_gap = 0  # its first blank line, where it ends if never closed
        self._closed: Entry | None = None  # the block that has just ended
        self._host: Entry | None = None  # a block of ours, while the person's lines in it are read
        self._loose: Entry | None = None  # their steps in it that have no heading
        self._next = 0  # Reading a block of ours moves it past all of that.
        for index, line in enumerate(lines):
            if index < self._next:
                continue
            if hiding.since is not None:
                self._read_hidden(index, line)
            elif (
                only_session and not (self._block or self._closed) and _is_aside(line, only_session)
            ):
                continue
            elif line.startswith(_OPENING):
                if not self._read_intact(index, line):
                    self._read_line(index, line)
            elif line != "\n" or self._block:
                self._read_line(index, line)
        self._leave_block()
        self.hidden_from = hiding.since
        self.section_ends[self._project] = len(lines) if hiding.since is None else hiding.since
        if hiding.since is not None and (task := self._task or self._closed):
            self._end_above(task, hiding.since)

    def _read_line(self, index: int, line: str) -> None:
        if COMMENT not in line and "```" not in line and "~~~" not in line:
            self._read(index, line)
        elif not self._read_marker(index, line):
            text, date = self._hiding.visible(index, line)
            if text.strip():
                self._read(index, text, date)
            else:
                self._read_prose(index)

    def _read_hidden(self, index: int, line: str) -> None:
        self._hiding.visible(index, line)
        if (task := self._task or self._closed) and task.end == index:
            task.end += 1

    def _read(self, index: int, line: str, date: str = "") -> None:
        text = line.strip()
        if not text:
            if self._block and not self._block_gap:
                self._block_gap = index
            return
        if ESCAPED_COMMENT in text:
            text = unescape(text)
        if text[-1] == "]" and (box := find_box(text)) and box[2] == len(text):
            below = "".join(self._lines[index + 1 : index + 2])
            if below[:1] in (" ", "\t") and not find_box(below):  # Its text has wrapped.
                text = f"{text} {below.strip()}".rstrip()
        if text[0] == "#":
            self._read_heading(index, text)
        elif (text[0] != ">" or not text[2:3].isalpha()) and (step := _step_at(index, text, date)):
            task = self._task
            if not task or task is self._host:
                task = self._task = self._loose = self._loose or self._open_headless(index)
            task.steps.append(step)
            task.end, self._apart = index + 1, False
        elif text[0] == ">":
            self._read_note(index, text[1:].strip())
        elif _is_rule(text):
            self._apart = True
        else:
            self._read_prose(index)

    def _read_note(self, index: int, note: str) -> None:
        if task := self._task:
            task.notes.append(note)
            task.end, self._apart = index + 1, False
            if task is self._host:
                task.remarks = [*task.remarks, note]
        elif self._closed and not self._apart:
            self._closed.end = index + 1

    def _read_prose(self, index: int) -> None:
        """It belongs to the task above; after an end marker, only if no blank line parts them."""
        task = self._task or self._closed
        if task and not self._apart and (self._task or task.end == index):
            is_underlined = "".join(self._lines[index + 1 : index + 2]).startswith("===")
            self._apart = is_underlined
            task.end = task.end if is_underlined else index + 1

    def _read_heading(self, index: int, text: str) -> None:
        level, name = heading(text)
        if level == 1:
            self._apart = True
        elif level == 2:
            self._leave_block()
            self.section_ends[self._project] = index
            self._project = name
            self._task = self._closed = self._loose = None
        elif level != 3:
            self._read_prose(index)
        elif (block := self._block) and block is self._task and not (block.title or block.steps):
            block.title, block.end = name, index + 1
        else:
            task, line = self._open_task(name, index), self._lines[index]
            if _RESTORED in line:
                task.restored = line.partition(_RESTORED)[2][:10]

    def _open_task(self, title: str, index: int) -> Entry:
        if self._block:
            self._block.pinned = True  # Its writer, not we, decides what becomes of its lines.
        self._task = Entry(self._project, title, index)
        self._closed = self._loose = None
        self._apart = False
        self.entries.append(self._task)
        return self._task

    def _open_headless(self, index: int) -> Entry:
        closed = self._closed
        task = self._open_task(self._host.title if self._host else "", index)
        task.headless = True
        if closed:
            closed.guests = [*closed.guests, task]
        return task

    def _end_above(self, task: Entry, hidden_from: int) -> None:
        """What a fence or comment that never closes hides is no part of the task above."""
        if not task.pinned and task.end > hidden_from:
            task.end = max(hidden_from, task.start + 1, *(s["line"] + 1 for s in task.steps))
            task.pinned = task.end > hidden_from

    def _read_marker(self, index: int, line: str) -> bool:
        if not line.startswith(COMMENT):
            return False
        line = line.rstrip()
        whole, words = line.endswith("-->"), marker_words(line)
        if not words:
            return whole and self._read_annotation(index, line)
        if "-->" not in line:
            self.cut_markers.append(index + 1)
        elif not whole:
            return False
        elif words[0] == "/auto":
            self._close_block(self._block, index + 1)
        elif "session" in (marker := _attributes(words)):
            self._open_block(index, marker)
        return True

    def _read_intact(self, index: int, opening: str) -> bool:
        """Nearly every block of ours is as we wrote it, which its checksum shows."""
        name = opening[len(_OPENING) :].partition(" ")[0]
        task = opening.rpartition(" task=")[2].partition(" ")[0]
        fingerprints = opening.partition(" own=")[2].partition(" ")[0]
        checksum = opening.partition(" sum=")[2].partition(" ")[0]
        own = self._lines_between_markers(index, name, len(fingerprints) // FINGERPRINT_LENGTH)
        if not (own and task.isdecimal() and _is_our_name(name)):
            return False
        text = "".join(own)
        if digest(text.replace("\r\n", "\n") if "\r" in text else text) != checksum:
            return False
        if not opening.rstrip().endswith("-->"):
            return False
        self._add_intact(index, block_key(name, task), own)
        return True

    def _add_intact(self, index: int, key: str, own: list[str]) -> None:
        if self._block:
            self._leave_block()
        block = _IntactBlock(self._project, key, self._lines[index], own, index)
        self.entries.append(block)
        self._next = block.end
        self._close_block(block, block.end)

    def _lines_between_markers(self, index: int, name: str, count: int) -> list[str]:
        """The title and `count` more, if the session's end marker comes right after them."""
        end, lines = index + 2 + count, self._lines
        is_closed = end < len(lines) and lines[end].rstrip() == f"<!-- /auto session={name} -->"
        return lines[index + 1 : end] if is_closed else []

    def _open_block(self, index: int, marker: dict[str, str]) -> None:
        self._leave_block()
        name = marker["session"]
        key = block_key(name, marker["task"]) if "task" in marker and _is_our_name(name) else ""
        if key and "sum" not in marker and (own := self._intact_without_sum(index, marker, key)):
            self._add_intact(index, key, own)
            return
        block = self._open_task("", index)
        block.marker, block.key, block.is_hand_kept = marker, key, False
        _apply_marker(block, marker)
        if key:
            self._read_edited(block, marker)
        else:
            self._block = block

    def _intact_without_sum(self, index: int, marker: dict[str, str], key: str) -> list[str]:
        """The lines of a block of version 0.1, if they are as we wrote them."""
        if not (own := self._lines_between_markers(index, marker["session"], own_count(marker))):
            return []
        self.needed_sidecars = True
        is_ours = key in self._known and exact_fingerprints(own[1:]) == marker.get("own", "")
        return own if is_ours else []

    def _read_edited(self, block: Entry, marker: dict[str, str]) -> None:
        """The person's lines are read by the usual grammar, as if ours were not between them."""
        from agent_board.board.markdown.own_lines import OwnLines

        if "sum" not in marker:
            marker, self.needed_sidecars = self._complete(marker), True
        own = block.own = OwnLines(self._lines, block.start, marker)
        first_guest = len(self.entries)
        if own.title:
            title = Hiding().visible(own.title, self._lines[own.title])[0]
            block.title, block.retitled = unescape(heading(title)[1]), own.retitled
        end, self._host = max(own.indexes) + 1, block
        owners: dict[int, Entry | None] = dict.fromkeys(own.indexes, block)
        for index in range(block.start + 1, end):
            if index not in own.indexes:
                read = self._read_line if self._hiding.since is None else self._read_hidden
                read(index, self._lines[index])
                owners[index] = self._task
            elif index == own.title:
                self._task, self._loose = block, None
            elif line := own.found.get(index):
                _add_own_line(block.notes, block.steps, index, line.text)
                self._task = block if self._task is self._loose else self._task
        self._close_block(block, end)
        self._host, self._next, block.guests = None, end, self.entries[first_guest:]
        block.closed = own.end_marker is not None
        for task in (block, *block.guests):
            task.skipped = {i for i in range(task.start, task.end) if owners[i] is not task}
            task.pinned = self._hiding.since is not None

    def _read_annotation(self, index: int, line: str) -> bool:
        block, (head, _, listed) = self._block, line[4:-3].partition("options=")
        if not (block and block.steps and listed) or (head.strip() and "native=" not in head):
            return False
        try:
            options = parse_json(listed.encode())
        except ValueError:
            return True
        valid = isinstance(options, list) and 2 <= len(options) <= 9
        if valid and all(isinstance(text, str) and 0 < len(text) <= 120 for text in options):
            block.steps[-1]["options"] = options
        block.end = index + 1
        return True

    def _close_block(self, block: Entry | None, end: int) -> None:
        if block:
            block.end, block.closed = end, True
        is_wanted = block and block.key.startswith(self._only_session)
        self._closed = block if is_wanted else None
        self._block = self._task = self._loose = None
        self._block_gap, self._apart = 0, False

    def _leave_block(self) -> None:
        """End a block that has no end marker: steps past its first blank line are hand-kept."""
        block, gap = self._block, self._block_gap
        if block and gap and block.end > gap:
            if later := [step for step in block.steps if step["line"] > gap]:
                rest = Entry(block.project, "", later[0]["line"])
                rest.steps, rest.end = later, block.end
                del block.steps[-len(later) :]
                self.entries.append(rest)
            block.end = gap
        if block:
            block.pinned = True
        self._block, self._block_gap = None, 0


def _is_our_name(session: str) -> bool:
    """Another program's marker may have a `task` too, but not with such a name for its session."""
    return "." in session or len(session) == _HASHED_NAME_LENGTH


def _apply_marker(block: Entry, marker: dict[str, str]) -> None:
    if "dir" in marker:
        block.names_folder = True
    if "restored" in marker:
        block.restored = marker["restored"]


def _step_at(index: int, text: str, date: str) -> Step | None:
    if step := read_step(text):
        step["line"] = index
        if date:
            step["date"] = date
    return step


def _add_own_line(notes: list[str], steps: list[Step], index: int, line: str) -> None:
    text, date = Hiding().visible(index, line) if COMMENT in line else (line, "")
    text = unescape(text.strip())
    if text.startswith(">"):
        notes.append(text[1:].strip())
    elif step := _step_at(index, text, date):
        steps.append(step)


def _is_rule(text: str) -> bool:
    """Also a link's definition, which serves the whole file."""
    if text[0] == "[":
        return text.partition("]")[2].startswith(":")
    return text[0] in "-*_=" and len(text) >= 3 and not text.strip(f"{text[0]} ")


def _is_aside(line: str, session: str) -> bool:
    """Whether it is sure not to begin a section, a fence, a comment or that session's block."""
    if "<" not in line:
        return line[0] in "->\n" or line.startswith("###")
    before, _, after = line.partition(">")
    return (
        after in ("\n", "\r\n")
        and before.endswith(" --")
        and line.startswith(COMMENT)
        and session not in line
    )


def _attributes(words: list[str]) -> dict[str, str]:
    attributes = {}
    for word in words[1:]:
        name, _, value = word.partition("=")
        attributes[name] = value
    return attributes
