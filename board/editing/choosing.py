"""Which hand-kept task, and which of its steps, a command's words or a view's key mean."""

from __future__ import annotations

from agent_board.board.core.errors import BoardError
from agent_board.board.core.spelling import folded
from agent_board.board.model.entry_rows import entry_keys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from agent_board.board.core.shapes import Step
    from agent_board.board.markdown.entries import Entry

    T = TypeVar("T")
    # Gives the steps of a task that an action can take; None if it cannot take that task.
    Usable = Callable[[Entry], list[Step] | None]
    Choice = tuple[Entry, list[Step]]
    Chooser = Callable[[list[Entry], Usable], Choice | None]

_NAMED = 5  # in an error


def by_words(words: str, step_words: str = "", project: str | None = None) -> Chooser:
    """Any part of a title or of a step."""

    def choose(entries: list[Entry], usable: Usable) -> Choice | None:
        tasks = [
            (entry.title, _path(entry), (entry, steps))
            for entry in entries
            if entry.is_hand_kept and (not project or folded(entry.project) == folded(project))
            if (steps := usable(entry)) is not None
        ]
        if step_words:
            task = only_match(words, tasks)
            return task and only_match(step_words, _steps_of(task))
        steps_apart = [
            each for title, _, task in tasks for each in _steps_of(task) if each[0] != title
        ]
        return only_match(words, tasks + steps_apart)

    return choose


def by_key(key: str, step: Step | None = None) -> Chooser:
    """A row that a view showed, and one step of it or all."""

    def choose(entries: list[Entry], usable: Usable) -> Choice:
        alike = [entry for entry in entries if not entry.key and entry.title in key]
        entry = dict(zip(entry_keys(alike), alike, strict=True)).get(key)
        if entry and entry.is_hand_kept and (steps := usable(entry)) is not None:
            if step is None:
                return entry, steps
            if step in steps:  # Its note and its line count too, since steps may share their text.
                return entry, [step]
        raise BoardError("that task has changed or is gone; nothing was done")

    return choose


def only_match(words: str, choices: list[tuple[str, str, T]]) -> T | None:
    """Each choice is a text to match, its full name, and what it stands for."""
    wanted = folded(words)
    matches = [each for each in choices if each[0] == words.strip()]
    matches = matches or [each for each in choices if folded(each[0]) == wanted]
    matches = matches or [each for each in choices if wanted and wanted in folded(each[0])]
    # Of twins that no words could tell apart, the first is meant.
    if len({folded(name) for _, name, _ in matches}) <= 1:
        return matches[0][2] if matches else None
    names = "; ".join(name for _, name, _ in matches[:_NAMED])
    raise BoardError(
        f'"{words}" matches {len(matches)}, so say more of it, or give --project: {names}'
    )


def _steps_of(task: Choice) -> list[tuple[str, str, Choice]]:
    entry, steps = task
    return [(step["text"], f"{_path(entry)} / {step['text']}", (entry, [step])) for step in steps]


def _path(entry: Entry) -> str:
    return f"{entry.project} / {entry.title}"
