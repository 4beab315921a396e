"""The tasks that have left the board: archived, whether finished or stopped, and removed."""

from typing import Literal

from typing_extensions import TypedDict

from agent_board.board.core.times import local_date
from agent_board.board.document import DocumentWriter
from agent_board.board.language import Words
from agent_board.board.model.entry_rows import entry_rows, notes_of
from agent_board.board.snapshot import Group, block_folder
from agent_board.board.store.archive import Month
from agent_board.board.store.journal import month_files
from agent_board.board.system.paths import Paths

State = Literal["done", "stopped", "removed"]


class ArchivedTask(TypedDict):
    key: str  # for `restore`
    session: str  # "" unless it can be resumed from here
    agent: str
    project: str
    title: str
    folder: str
    date: str
    state: State
    label: str  # the state in words
    steps: list[tuple[str, str]]
    notes: list[str]


def archived_tasks(paths: Paths, writer: DocumentWriter) -> list[ArchivedTask]:
    """The latest first."""
    words, on_board = Words(writer.words.lang, "tasks"), set(writer.board.sessions())
    found: list[ArchivedTask] = []
    originals: set[str] = set()
    for kind in ("archive", "removed"):
        # By length, so that a sync tool's conflict copy comes after its original.
        for month in map(Month, sorted(month_files(paths, kind), key=len)):
            tasks = _tasks_in(month, writer, words, on_board)
            found += [task for content, task in tasks if content not in originals]
            originals.update(content for content, _ in tasks)
    return sorted(found, key=lambda task: task["date"])[::-1]


def _tasks_in(
    month: Month, writer: DocumentWriter, words: Words, on_board: set[str]
) -> list[tuple[str, ArchivedTask]]:
    tasks, text = [], writer.text
    for row in entry_rows(month.archive.every_entry, Group(), words, writer.board.now):
        if not (entry := row.entry) or not writer.shows(row.project):
            continue
        state: State = "done" if row.shelf == "done" else "stopped"
        state = "removed" if month.kind == "removed" else state
        session = entry.marker["session"] if entry.marker else ""
        date = local_date(month.filed_on[entry]) if entry in month.filed_on else ""
        fingerprint = month.fingerprint_of(entry)
        task: ArchivedTask = {
            "key": month.key_for(fingerprint),
            "session": session if "." in session and session not in on_board else "",
            "agent": text(row.agent),
            "project": writer.project_name(row.project),
            "title": text(row.title),
            "folder": text(block_folder(entry.marker)),
            "date": date,
            "state": state,
            "label": words[f"filed.{state}"],
            "steps": [(step["status"], text(step["text"])) for step in row.steps],
            "notes": list(map(text, notes_of(row))),
        }
        tasks.append((f"{month.kind} {date} {fingerprint}", task))
    return tasks
