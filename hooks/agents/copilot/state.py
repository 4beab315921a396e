"""The name, the project and the todo list in a Copilot CLI session's folder."""

from __future__ import annotations

from agent_board.board.system.files import read_bytes
from agent_board.hooks.agents.shared.payloads import step_status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Step


def session_title(folder: str) -> str:
    """Only a name from `/rename`: until then the file holds the first prompt, whatever it is."""
    return _field(folder, "name") if _field(folder, "user_named") == "true" else ""


def working_folder(folder: str) -> str:
    return _field(folder, "cwd")


def _field(folder: str, key: str) -> str:
    lines = read_bytes(f"{folder}/workspace.yaml").decode(errors="replace").splitlines()
    value = next((line.partition(": ")[2] for line in lines if line.startswith(f"{key}: ")), "")
    if value.startswith("'"):
        return value[1:-1].replace("''", "'")
    return "" if value.startswith(("|", ">")) else value.strip('"')


def todos(folder: str) -> list[Step]:
    """There is no todo tool: the model writes this table with SQL, and may even drop it."""
    import sqlite3
    from contextlib import closing
    from urllib.parse import quote

    uri = f"file:{quote(folder)}/session.db?mode=ro"
    try:
        with closing(sqlite3.connect(uri, timeout=1, uri=True)) as db:
            rows = db.execute("SELECT title, status FROM todos ORDER BY rowid").fetchall()
    except sqlite3.Error:
        return []
    return [
        {
            "text": str(title),
            "status": "done" if status == "done" else step_status(status) or "todo",
        }
        for title, status in rows
    ]
