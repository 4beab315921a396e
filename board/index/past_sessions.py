"""A session that only the index knows, in the shape of one on the board."""

from __future__ import annotations

import os

from agent_board.board.core.sessions import new_task
from agent_board.board.index.database import index_file, with_database
from agent_board.board.index.surveying import Exclusions
from agent_board.board.store.sidecars import new_session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from agent_board.board.core.shapes import Session
    from agent_board.board.system.paths import Paths


def past_session(paths: Paths, name: str) -> Session | None:
    """As the index last saw it. This starts no indexing."""
    if not (name.isprintable() and os.path.exists(path := index_file(paths))):
        return None
    return next(iter(with_database(path, lambda db: past_sessions(db, paths, name))), None)


def past_sessions(db: Connection, paths: Paths, only: str | None = None) -> list[Session]:
    """Newest first. Each counts as closed, since no hook says otherwise."""
    exclusions, sessions = Exclusions(paths), []
    rows = db.execute(
        "SELECT name, agent, own_id, folder, project, branch, title, transcript, began, at "
        "FROM sessions WHERE transcript != x'' AND name = coalesce(?, name) ORDER BY at DESC",
        (only,),
    )
    for name, agent, own_id, folder, project, branch, title, transcript, began, at in rows:
        if not exclusions.hold(name, folder):
            session = new_session(agent, own_id, at)
            session["cwd"], session["transcript"] = os.fsdecode(folder), os.fsdecode(transcript)
            session["project"], session["branch"] = project, branch
            session["turn"], session["beganAt"], session["endedAt"] = "ended", began, at or 1.0
            session["tasks"] = [{**new_task(1), "title": title}]
            sessions.append(session)
    return sessions
