"""A hand-kept task as the fields of a form. Saving it touches only the lines that differ."""

from __future__ import annotations

import re
from datetime import date
from difflib import SequenceMatcher

from agent_board.board.markdown.due import due_date, is_only_due
from agent_board.board.markdown.hiding import Hiding, comment_spans
from agent_board.board.markdown.progress import Progress
from agent_board.board.markdown.steps import find_box, is_complete, read_step, step_body, step_line
from agent_board.board.markdown.syntax import escape, without_stamps
from agent_board.board.markdown.ticks import marked, stamped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from agent_board.board.core.shapes import Step, TaskFields
    from agent_board.board.markdown.entries import Entry

_BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+(?=\S)")


def typed_step(line: str) -> Step:
    """A line of a pasted checklist keeps its mark, and one of a plain list loses its bullet."""
    bullet = _BULLET.match(line)
    text = line[bullet.end() if bullet else 0 :].strip()
    return read_step(line) or read_step(f"- [ ] {text}") or {"status": "todo", "text": text}


def fields_of(entry: Entry, today: str) -> TaskFields:
    dated = list(filter(is_only_due, entry.notes))
    return {
        "title": entry.title,
        "project": entry.project,
        "due": str(due_date(dated, date.fromisoformat(today)) or ""),
        "notes": [note for note in entry.notes if note and note not in dated],
        "steps": list(map(step_line, entry.steps)),
    }


def task_in(lines: list[str]) -> Entry:
    """What those lines say, with a heading or without. Its steps count their lines from 1."""
    return Progress("\n".join(["### ?", *lines])).entries[-1]


def edited_lines(
    progress: Progress, entry: Entry, new: TaskFields, today: str, ticked_on: str | None
) -> list[str]:
    """The task's lines once it says `new`. `ticked_on` is the day if an editor finished it."""
    old, written = fields_of(entry, today), progress.numbered_lines(entry)
    steps = {step["line"]: step_line(step) for step in entry.steps}
    is_dated_anew, finished_on = new["steps"] != old["steps"] or bool(ticked_on), today
    if is_dated_anew and is_complete(entry.steps):
        last, finished_on = entry.steps[-1]["line"], ticked_on or entry.steps[-1].get("date", today)
        written[last] = without_stamps(written[last], "done")
    top = entry.start - entry.headless
    lines = {top: list[str]()} | {index: [line] for index, line in written.items()}
    # Without a heading, nothing but steps can be told from the task above.
    is_only_steps = new["steps"] and {**new, "steps": old["steps"]} == old
    if new["title"] != old["title"] or (entry.headless and not is_only_steps):
        title = new["title"] or entry.steps[0]["text"]
        lines[top] = [f"### {escape(title)}{_parts(written.get(top, ''))[1]}"]
    notes = _note_lines(entry, written)
    dated = {index: note for index, note in notes.items() if is_only_due(note)}
    plain = {index: note for index, note in notes.items() if note and index not in dated}
    _revise(lines, plain, new["notes"], top, _note_line, str)
    if new["due"] != old["due"]:
        _revise(lines, dated, [f"due {new['due']}"] * bool(new["due"]), top, _note_line, str)
    _revise(lines, steps, new["steps"], max(written), _step_line, _body)
    result = [line for group in lines.values() for line in group]
    if is_dated_anew and is_complete(listed := task_in(result).steps):
        result[listed[-1]["line"] - 1] = stamped(result[listed[-1]["line"] - 1], finished_on)
    return result


def _note_lines(entry: Entry, written: dict[int, str]) -> dict[int, str]:
    hiding, steps = Hiding(), {step["line"] for step in entry.steps}
    shown = [(index, hiding.visible(index, line)[0].strip()) for index, line in written.items()]
    indexes = [index for index, text in shown if text.startswith(">") and index not in steps]
    return dict(zip(indexes, entry.notes, strict=True))


def _revise(
    lines: dict[int, list[str]],
    old: dict[int, str],
    new: list[str],
    first_after: int,
    render: Callable[[str, str], str],
    identity: Callable[[str], str],
) -> None:
    """Make the lines of `old` say `new`. One that moves takes its bullet and comments along."""
    indexes, was, now = list(old), list(map(identity, old.values())), list(map(identity, new))
    written = {index: lines[index][0] for index in old}
    changes = SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
    moved = {
        was[n]: indexes[n]
        for kind, start, end, _, _ in changes
        for n in range(start, end)
        if kind != "equal" and was[n] in now
    }

    def line_for(text: str, index: int | None) -> str:
        if index is None:
            return render(text, "")
        return written[index] if old[index] == text else render(text, written[index])

    for kind, start, end, new_start, new_end in changes:
        places = indexes[start:end]
        free = [index for index in places if kind == "equal" or identity(old[index]) not in now]
        made = []
        for text in new[new_start:new_end]:
            source = None if kind == "equal" else moved.pop(identity(text), None)
            made.append(line_for(text, free.pop(0) if source is None and free else source))
        for index in places:
            lines[index][:1], made = made[:1], made[1:]
        if end < len(indexes):
            # Above the next one, so that what stands under the last stays with it.
            above = max(index for index in lines if index < indexes[end])
            lines[above] += made
        else:
            lines[max([first_after, *indexes])] += made


def _body(line: str) -> str:
    return step_body(typed_step(line))


def _step_line(text: str, written: str) -> str:
    step, (shown, comments) = typed_step(text), _parts(written)
    if not (box := find_box(shown)):
        return escape(text)
    line = marked(f"{shown[: box[2]]} {escape(step_body(step))}{comments}", step["status"])
    return line if step["status"] == "done" else without_stamps(line, "done")


def _note_line(text: str, written: str) -> str:
    shown, comments = _parts(written)
    return f"{shown.partition('>')[0]}> {escape(text)}{comments}"


def _parts(line: str) -> tuple[str, str]:
    """What shows of a line, and its comments."""
    comments = ""
    for start, end in reversed(comment_spans(line)[0]):
        line, comments = line[:start] + line[end:], f" {line[start:end]}{comments}"
    return line, comments
