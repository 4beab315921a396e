"""The JSON document. Pure: it reads no clock, environment or file."""

from __future__ import annotations

import os
import time

from agent_board.board.core.cleaning import clean, clean_options, shared_length
from agent_board.board.core.spelling import folded
from agent_board.board.core.times import date_before, local_date
from agent_board.board.history import done_today, finished_tasks
from agent_board.board.language import CLOCK_TOLERANCE
from agent_board.board.markdown.steps import summarise
from agent_board.board.model.board import Board
from agent_board.board.snapshot import Group

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from agent_board.board.core.shapes import InboxQuestion
    from agent_board.board.language import Words
    from agent_board.board.markdown.journal_lines import JournalLine
    from agent_board.board.model.rows import Card, Row
    from agent_board.board.schema import (
        Counts,
        Document,
        DoneRow,
        ErrorDocument,
        FinishedTask,
        NeedsCard,
        OpenRow,
    )
    from agent_board.board.snapshot import Snapshot

SCHEMA_VERSION: Any = 1


def board_document(
    view: Snapshot,
    pending: list[InboxQuestion],
    done: list[JournalLine],
    s: Words,
    home: str,
    is_windows: bool,
    now: float,
    group: Group | None = None,
) -> Document:
    """The whole board, from its files' content, the inbox and the journal.

    Without `group` no evidence counts, and projects keep the names that the files give them.
    """
    board = Board(view, pending, group or Group(), s, now)
    if not is_windows:
        return DocumentWriter(board, s, home).document(done)
    home, backslashed = home.replace("\\", "/"), home.replace("/", "\\")  # Either may be written.
    writer = DocumentWriter(board, s, home)
    writer.text = lambda text: clean(text.replace(backslashed or "~", "~"), home)
    return writer.document(done)


def error_document(reason: str, words: Words, home: str) -> ErrorDocument:
    return {
        "schemaVersion": SCHEMA_VERSION,
        "error": clean(words.say("readFailed", reason=reason), home),
    }


class DocumentWriter:
    """Turns a board's rows and cards into clean text. `project` narrows every list."""

    def __init__(self, board: Board, words: Words, home: str, project: str | None = None) -> None:
        self.board = board
        self.words = words
        self.text: Callable[[str], str] = lambda text: clean(text, home)
        self._home = home
        self._wanted = project and folded(project)
        self._names: dict[str, str] = {}
        self._projects: dict[str, str] = {}
        self._spellings = {folded(name): name for name in reversed(board.projects)}
        self._places: dict[tuple[str, str, str], str] = {}
        self._folders: dict[tuple[str, str], set[str]] | None = None

    def document(
        self, journal: list[JournalLine], archived: Callable[[], list[Row]] = list
    ) -> Document:
        """The archive is asked for only if it has to say whose one of today's lines is."""
        working, waiting, stopped = (
            list(map(self.open_row, self.shelf(name))) for name in ("working", "waiting", "stopped")
        )
        lang: Any = self.words.lang
        return {
            "schemaVersion": SCHEMA_VERSION,
            "generatedAt": _time(self.board.now),
            "lang": lang,
            "counts": self.counts(),
            "needs": list(map(self.card, self.cards())),
            "working": working,
            "waiting": waiting,
            "stopped": stopped,
            "doneRecently": list(map(self.done_row, self.shelf("done"))),
            "doneToday": self._done_today(journal, archived),
            "notices": list(map(self.text, self.board.notices)),
        }

    def counts(self) -> Counts:
        kinds = [card.kind for card in self.cards()]
        return {
            "needs": len(kinds),
            "questions": kinds.count("question"),
            "stuck": kinds.count("stuck"),
            "working": len(self.shelf("working")),
            "waiting": len(self.shelf("waiting")),
            "stopped": len(self.shelf("stopped")),
            "doneRecently": len(self.shelf("done")),
        }

    def finished(
        self, journal: list[JournalLine], archived: list[Row], hand_kept: set[str], days: int
    ) -> list[FinishedTask]:
        now = self.board.now
        since, today = date_before(now, days - 1), local_date(now)
        tasks = finished_tasks(self.board, archived, journal, hand_kept, since, today)
        tasks = [task for task in tasks if self.shows(task["project"])]
        for task in tasks:
            task["project"] = self.project_name(task["project"])
            task["agent"] = self._name(task["agent"])
            task["title"] = self.text(task["title"])
            for step in task["steps"]:
                step["text"] = self.text(step["text"])
        return tasks

    def card(self, card: Card) -> NeedsCard:
        return {
            "kind": "stuck" if card.kind == "stuck" else "question",
            "agent": self._name(card.row.agent),
            "project": self.project_name(card.row.project),
            "task": self.text(card.row.title),
            "text": self.text(card.text),
            "note": self.text(card.note) or None,
            "options": clean_options(card.options, self.text),
            "askedAt": None if card.at is None else _time(card.at),
            "age": self.words.age(card.at, self.board.now),
        }

    def open_row(self, row: Row) -> OpenRow:
        step, done, total = summarise(row.steps)
        return {
            "agent": self._name(row.agent),
            "project": self.project_name(row.project),
            "title": self.text(row.title),
            "step": self.text(step["text"]) if step else None,
            "done": done,
            "total": total,
            "updatedAt": None if row.at is None else _time(row.at),
            "age": self.age(row),
            "isUnsure": row.at is None or row.at - self.board.now > CLOCK_TOLERANCE,
        }

    def done_row(self, row: Row) -> DoneRow:
        return {
            "project": self.project_name(row.project),
            "title": self.text(row.title),
            "agent": self._name(row.agent),
            "age": self.age(row),
        }

    def age(self, row: Row) -> str:
        return self.words.age(row.at, self.board.now, day_only=row.day_only)

    def place(self, row: Row) -> str:
        """Such as `api (main)`, or `api (main, api-copy)` if `main` is open in two folders."""
        where = row.project, row.branch, row.session["cwd"] if row.session else ""
        if where not in self._places:
            self._places[where] = self._place(*where)
        return self._places[where]

    def _place(self, project: str, branch: str, folder: str) -> str:
        if self._folders is None:
            self._folders = {}
            for each in self.board.rows:
                if each.session and (each.is_open or each.cards):
                    key = each.project, each.branch
                    self._folders.setdefault(key, set()).add(each.session["cwd"])
        alike = self._folders.get((project, branch), set())
        own = _what_differs(folder, alike) if folder in alike else ""
        within = ", ".join(map(self._name, filter(None, (branch, own))))
        return self.project_name(project) + (f" ({within})" if within else "")

    def shows(self, project: str) -> bool:
        return not self._wanted or self._wanted in map(
            folded, (project, self.project_name(project))
        )

    def cards(self) -> list[Card]:
        return [card for card in self.board.cards if self.shows(card.row.project)]

    def shelf(self, name: str) -> list[Row]:
        rows = self.board.shelves[name]
        return [row for row in rows if self.shows(row.project)] if self._wanted else rows

    def _name(self, name: str) -> str:
        """Clean text that many rows repeat."""
        if name not in self._names:
            self._names[name] = self.text(name)
        return self._names[name]

    def project_name(self, name: str) -> str:
        """Names that differ only in case are one project, spelled as its first heading is."""
        if name not in self._projects:
            self._projects[name] = self._shown(self._spellings.setdefault(folded(name), name))
        return self._projects[name]

    def _shown(self, name: str) -> str:
        if name and name == os.path.basename(self._home):
            return "~"
        return self._name(name) or self.words["uncategorized"]

    def _done_today(
        self, journal: list[JournalLine], archived: Callable[[], list[Row]]
    ) -> list[str]:
        words, today, lines = self.words, local_date(self.board.now), []
        for project, task, steps in done_today(self.board, archived, journal, today):
            if self.shows(project):
                names = {"project": self.project_name(project), "task": task or words["unnamed"]}
                line = words.say("doneLine", **names, steps=words["listSeparator"].join(steps))
                if not steps:
                    line = " · ".join(names.values())
                lines.append(self.text(line))
        return lines


def _what_differs(folder: str, folders: set[str]) -> str:
    """The folder's first name below the one that holds them all."""
    names = folder.split("/")
    shared = shared_length([each.split("/") for each in folders])
    return names[shared] if shared < len(names) else ""


def _time(at: float) -> str:
    parts = *time.gmtime(at)[:6], at % 1 * 1000
    return "%d-%02d-%02dT%02d:%02d:%02d.%03dZ" % parts  # noqa: UP031 - twice as fast as strftime
