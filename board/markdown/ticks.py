"""Ticking and unticking a hand-kept task's steps, and dating it once it is finished."""

from __future__ import annotations

from agent_board.board.core.errors import BoardError
from agent_board.board.markdown.hiding import comment_spans
from agent_board.board.markdown.steps import MARKS, NOTE_SEPARATOR, find_box, is_complete, step_line
from agent_board.board.markdown.syntax import done_stamp, escape, with_suffix, without_stamps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Step
    from agent_board.board.markdown.entries import Entry
    from agent_board.board.markdown.progress import Progress


def stamp(progress: Progress, entry: Entry, date: str) -> None:
    """Date a finished task, on its last step."""
    index = entry.steps[-1]["line"]
    progress.replace(index, [stamped(progress.line(index), date)])
    progress.remove_copies(entry)  # They would no longer be known for copies.


def stamped(line: str, date: str) -> str:
    return with_suffix(without_stamps(line, "done"), done_stamp(date))


def ticked_lines(
    progress: Progress, entry: Entry, steps: list[Step], answer: str, date: str
) -> list[str]:
    """The task's lines, with those steps done and `answer` noted beside each."""
    lines = progress.numbered_lines(entry)
    if not entry.steps:
        line = escape(step_line({"status": "done", "text": entry.title}))
        return [*lines.values(), stamped(line, date)]
    for step in steps:
        suffix = f"{' → ' if 'note' in step else NOTE_SEPARATOR}{escape(answer)}" if answer else ""
        lines[step["line"]] = with_suffix(marked(lines[step["line"]], "done"), suffix)
    if is_complete([step for step in entry.steps if step not in steps]) or steps == entry.steps:
        last = entry.steps[-1]["line"]
        lines[last] = stamped(lines[last], date)
    return list(lines.values())


def unticked_lines(progress: Progress, entry: Entry, steps: list[Step]) -> list[str]:
    """The task's lines, with those steps to do again and without the day that it was finished."""
    lines = progress.numbered_lines(entry)
    for step in steps:
        lines[step["line"]] = marked(lines[step["line"]], "todo")
    for step in [*steps, *entry.steps[-1:] * is_complete(entry.steps)]:
        lines[step["line"]] = without_stamps(lines[step["line"]], "done")
    return list(lines.values())


def marked(line: str, status: str) -> str:
    shown = line
    for start, end in comment_spans(line)[0]:
        shown = shown[:start].ljust(end) + shown[end:]
    if not (box := find_box(shown)):
        raise BoardError("that step has a comment inside its box; change it in an editor")
    _, start, end = box
    gap = " " if line[end : end + 1].strip() else ""
    return f"{line[:start]}[{MARKS[status]}]{gap}{line[end:]}"
