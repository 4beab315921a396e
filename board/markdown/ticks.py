"""Ticking a hand-kept task's steps, and dating it once it is finished."""

from __future__ import annotations

from agent_board.board.core.errors import BoardError
from agent_board.board.markdown.hiding import comment_spans
from agent_board.board.markdown.steps import (
    NOTE_SEPARATOR,
    find_box,
    is_complete,
    step_line,
)
from agent_board.board.markdown.syntax import done_stamp, escape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Step
    from agent_board.board.markdown.entries import Entry
    from agent_board.board.markdown.progress import Progress


def stamp(progress: Progress, entry: Entry, date: str) -> None:
    """Date a finished task, on its last step."""
    index = entry.steps[-1]["line"]
    progress.replace(index, [_with_suffix(progress.line(index), done_stamp(date))])
    progress.remove_copies(entry)  # They would no longer be known for copies.


def _tick_entry(
    progress: Progress, entry: Entry, steps: list[Step], answer: str, date: str
) -> None:
    progress.remove_copies(entry)
    for step in steps:
        index = step["line"]
        suffix = f"{' → ' if 'note' in step else NOTE_SEPARATOR}{escape(answer)}" if answer else ""
        progress.replace(index, [_with_suffix(_ticked(progress.line(index)), suffix)])
        step["status"] = "done"
    if not entry.steps:
        line = escape(step_line({"status": "done", "text": entry.title}))
        progress.insert(entry.end, [line + done_stamp(date)])
    elif is_complete(entry.steps):
        stamp(progress, entry, date)


def _ticked(line: str) -> str:
    shown = line
    for start, end in comment_spans(line)[0]:
        shown = shown[:start].ljust(end) + shown[end:]
    if not (box := find_box(shown)):
        raise BoardError("that step has a comment inside its box; tick it in an editor")
    _, start, end = box
    return f"{line[:start]}[x]{' ' if line[end : end + 1].strip() else ''}{line[end:]}"


def _with_suffix(line: str, suffix: str) -> str:
    """Trailing spaces stay last."""
    head = line.rstrip()
    return head + suffix + line[len(head) :]
