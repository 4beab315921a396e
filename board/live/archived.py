"""The sessions that have left the board for the archive, which a view can still resume."""

from typing import TypedDict

from agent_board.board.core.spelling import folded
from agent_board.board.document import DocumentWriter
from agent_board.board.replies.resuming import archived
from agent_board.board.system.paths import Paths


class ArchivedTask(TypedDict):
    session: str
    agent: str
    project: str
    title: str
    folder: str


def archived_tasks(paths: Paths, writer: DocumentWriter, project: str | None) -> list[ArchivedTask]:
    """The latest first."""
    on_board, text = writer.board.sessions(), writer.text
    return [
        {
            "session": task.name,
            "agent": text(task.name.partition(".")[0]),
            "project": text(task.project),
            "title": text(task.title),
            "folder": text(task.folder),
        }
        for task in dict.fromkeys(archived(paths))
        if task.name not in on_board and (not project or folded(project) == folded(task.project))
    ]
