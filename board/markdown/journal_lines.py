"""A journal's lines: `- YYYY-MM-DD HH:MM · project · task · step`, one for each finished step."""

from __future__ import annotations

import time

from agent_board.board.core.digest import digest
from agent_board.board.core.spelling import same_form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    JournalLine = tuple[str, str, str, str]  # date, project, task, step

_SEPARATOR = " · "
_WRAP_WIDTH = 80
_BULLETS = ("- ", "* ", "+ ", "-\xa0")


def field(text: str) -> str:
    """Text as a line holds it."""
    return f" {text} ".replace(_SEPARATOR, "・").strip() if "·" in text else text


def task_key(project: str, title: str) -> str:
    """Pairs a task with its journal lines."""
    return exact_task_key(same_form(field(project)), same_form(field(title)))


def exact_task_key(project: str, title: str) -> str:
    """The key that version 0.1 stored, which changes with the spelling."""
    return digest(f"{project}{_SEPARATOR}{title}".casefold())


def journal_line(at: float, project: str, title: str, step: str) -> str:
    when = time.strftime("- %Y-%m-%d %H:%M", time.localtime(at))
    return _SEPARATOR.join((when, field(project), field(title), field(step)))


def parse_journal(lines: Iterable[str], since: str) -> list[JournalLine]:
    found = []
    for line in lines:
        if line[2:12] >= since and line.startswith(_BULLETS):
            parts = line.rstrip().replace("\xa0", " ").split(_SEPARATOR, 3)
            when = parts[0]
            if len(parts) == 4 and len(when) == 18 and when[2:12].replace("-", "").isdecimal():
                found.append((when[2:12], parts[1], parts[2], parts[3]))
    return found


def unwrapped(lines: list[str]) -> list[str]:
    """A formatter that wraps prose indents the rest of a line, from the word that did not fit."""
    whole: list[str] = []
    for above, line in zip(["", *lines], lines, strict=False):
        word = "".join(line.split()[:1])
        is_rest = line.startswith("  ") and word not in ("", "-", "*", "+", ">")
        if is_rest and whole and len(f"{above} {word}") > _WRAP_WIDTH:
            whole[-1] += f" {line.strip()}"
        else:
            whole.append(line)
    return whole
