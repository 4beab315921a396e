"""How a session's tasks are written into the progress file, around what the person wrote there."""

from __future__ import annotations

from agent_board.board.core.digest import digest
from agent_board.board.core.sessions import current_task, name_of, project_of, title_of
from agent_board.board.core.spelling import folded
from agent_board.board.core.times import local_date, utc_text
from agent_board.board.markdown.hiding import COMMENT
from agent_board.board.markdown.journal_lines import task_key
from agent_board.board.markdown.own_lines import Line, OwnLines, description
from agent_board.board.markdown.steps import MARKS, read_step, step_line
from agent_board.board.markdown.syntax import block_key, done_stamp, escape, heading_text, own_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from agent_board.board.core.shapes import Session, SessionTask
    from agent_board.board.markdown.entries import Entry
    from agent_board.board.markdown.progress import Progress


def render_session(progress: Progress, session: Session) -> None:
    name = name_of(session)
    entries = {entry.key: entry for entry in progress.entries}
    for task in session["tasks"]:
        lines = render_block(session, task, _state(session, task))
        project = heading_text(project_of(session, task))
        if not (entry := entries.get(block_key(name, task["number"]))):
            progress.add(project, lines)
            continue
        block = Block(progress, entry)
        if entry.pinned or folded(entry.project) == folded(project):
            block.rewrite(lines)
        else:
            progress.add(project, block.rewritten(lines))
            progress.remove(entry)


def render_block(
    session: Session, task: SessionTask, state: str, *, dated: bool = False
) -> list[str]:
    """`dated` stamps each finished step, for the archive."""
    title, own = body_of(task, dated=dated)
    finished = task["finishedAt"]
    at = finished or session["updated"]
    is_named_for_good = dated or task is not current_task(session)
    names = task["journaledAs"]
    if dated and not (task["steps"] or task["journaled"]):  # Tidying is about to journal it.
        names = [task_key(project_of(session, task), title_of(task))]
    attributes = {
        "session": name_of(session),
        "agent": session["agent"],
        "state": state,
        "updated": utc_text(at),
        "ms": str(int(at % 1 * 1000)) if finished or dated else "",  # A script can be that quick.
        "task": str(task["number"]),
        **description(title, own),
        "sum": digest("\n".join((title, *own, ""))),
        "journal": ",".join(names) if is_named_for_good else "",
        "dir": _quoted(session["cwd"]) if dated else "",  # Its sidecar goes, and it may be resumed.
        "branch": _quoted(session["branch"]) if dated else "",
    }
    marker = " ".join(f"{name}={value}" for name, value in attributes.items() if value)
    return [f"<!-- auto {marker} -->", title, *own, f"<!-- /auto session={name_of(session)} -->"]


class Block:
    """A block of ours in the file."""

    def __init__(self, progress: Progress, entry: Entry) -> None:
        self._progress = progress
        self._entry = entry

    def rewrite(self, lines: list[str]) -> None:
        """Put a newly rendered block in the place of our lines. The person's do not move."""
        for index, replacement in self._changes(lines).items():
            self._progress.replace(index, replacement)
        self._progress.remove_copies(self._entry)

    def rewritten(self, lines: list[str]) -> list[str]:
        """A newly rendered block with the person's notes, to stand somewhere else."""
        changes, line = self._changes(lines), self._progress.line
        return [text for i in self._entry.indexes() for text in changes.get(i, [line(i)])]

    def persons_lines(self) -> list[str]:
        """All that would be lost with the block, with each of their edits as a note."""
        own, line = self._own_lines(), self._progress.line
        lines = [line(index) for index in self._entry.indexes() if index not in own.indexes]
        lines += [_mark_note(each) for each in own.found.values() if each.remarked]
        if own.retitled and own.title:
            lines.append(f"> Your title: {line(own.title).strip().lstrip('#').strip()}")
        return lines if "".join(lines).strip() else []

    def _own_lines(self) -> OwnLines:
        entry = self._entry
        return entry.own or OwnLines(self._progress.lines_as_read, entry.start, entry.marker or {})

    def _changes(self, lines: list[str]) -> dict[int, list[str]]:
        """What takes the place of each line of ours."""
        entry = self._entry
        if entry.intact and not entry.copies:
            count = own_count(entry.marker or {}) + 3  # with the title and both markers
            return {entry.start + n: [] for n in range(count)} | {entry.start: lines}
        marker, title, *body, end_marker = lines
        own = self._own_lines()
        changes: dict[int, list[str]] = {index: [] for index in own.indexes}
        changes[entry.start].append(marker)
        top = own.title or entry.start
        changes[top].append(self._progress.line(top) if own.retitled else title)
        last = max(own.found, default=top)
        unplaced = _place(body, own.found, changes)
        changes[last] += unplaced
        said = set(self._progress.content_of(entry))
        for index, line in own.found.items():
            if line.remarked and not _is_among(line, body):
                changes[index] += _unsaid([_mark_note(line)], said)
        for copy in entry.copies:
            changes[last] += _unsaid(Block(self._progress, copy).persons_lines(), said)
        changes[own.end_marker or max(own.indexes)].append(end_marker)
        return changes


def _place(new: list[str], old: dict[int, Line], changes: dict[int, list[str]]) -> list[str]:
    """A step keeps its place, and so the note under it. Returns the lines after the last such."""
    places: dict[str, list[int]] = {}
    for index, line in old.items():
        places.setdefault(line.fingerprint, []).append(index)
    waiting: list[str] = []
    reached = 0
    for text in new:
        waiting.append(text)
        unstamped = Line(text.partition(COMMENT)[0])
        if place := next((i for i in places.get(unstamped.fingerprint, ()) if i > reached), 0):
            changes[place], waiting, reached = waiting, [], place
    return waiting


def _is_among(line: Line, lines: Sequence[str]) -> bool:
    return any(
        (each.fingerprint, each.letter) == (line.fingerprint, line.letter)
        for each in map(Line, lines)
    )


def _unsaid(lines: list[str], said: set[str]) -> list[str]:
    """All of them or none, since one of them may close another's fence."""
    words = set(filter(None, map(str.strip, lines)))
    if words <= said:
        return []
    said |= words
    return lines


def _mark_note(line: Line) -> str:
    step = read_step(line.text)
    return f"  > Your mark: [{MARKS[step['status']]}] {line.body}" if step else line.text


def body_of(task: SessionTask, *, dated: bool = False) -> tuple[str, list[str]]:
    """The heading, and the lines below it."""
    own = [escape(f"> Context: {task['context']}")] if task["context"] else []
    for step in task["steps"]:
        stamp = done_stamp(local_date(step["at"])) if dated and step["status"] == "done" else ""
        own.append(escape(step_line(step)) + stamp)
    return f"### {escape(title_of(task))}", own


def _quoted(folder: str) -> str:
    from urllib.parse import quote

    return quote(folder, errors="surrogateescape").replace("--", "-%2D")


def _state(session: Session, task: SessionTask) -> str:
    if task["finishedAt"]:
        return "done"
    if session["endedAt"]:
        return "ended"
    return "working" if session["turn"] == "running" else "waiting"
