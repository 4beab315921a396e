"""One search over the board's files and every session in the index."""

from __future__ import annotations

import json
import os

from agent_board.board.core.cleaning import redact
from agent_board.board.core.times import local_date, utc_text
from agent_board.board.index.matching import Match, Query
from agent_board.board.index.task_search import TaskSearch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from sqlite3 import Connection
    from typing import Any

    from agent_board.board.document import DocumentWriter
    from agent_board.board.index.view_types import Hit, SearchResults
    from agent_board.board.model.rows import Row
    from agent_board.board.system.paths import Paths
    from agent_board.board.view_types import Action

DEFAULT_HITS = 20
MOST_HITS = 1000
_UNDATED = float("inf")  # A task without a date is one that is still open.


def search(
    db: Connection,
    paths: Paths,
    writer: DocumentWriter,
    text: str,
    limit: int,
    *,
    agent: str = "",
    listed: Collection[str] = (),
) -> SearchResults:
    """The writer has the catalogue `search`, and its project narrows the hits.

    `listed` are the keys and the sessions' names that a view shows already. They are left out.
    """
    words = writer.words
    query = Query(text, words)
    tasks = TaskSearch(paths, writer, query)
    on_board = writer.board.sessions()
    found = _merged(db, on_board, query, tasks.matches()) if query.words else []
    projects = {writer.project_name(match.project) for match in found}
    agents = {writer.text(match.agent) for match in found} - {""}
    known = set(listed) - {""}
    found = [match for match in found if writer.shows(match.project) and agent in ("", match.agent)]
    found = [match for match in found if known.isdisjoint((match.key, match.session))]
    found.sort(key=lambda match: match.at or _UNDATED, reverse=True)
    key = "someHits" if len(found) > limit else ("noHits", "oneHit", "hits")[min(len(found), 2)]
    return {
        "query": text,
        "hits": [
            _hit(db, writer, query, match, on_board.get(match.session)) for match in found[:limit]
        ],
        "total": len(found),
        "projects": sorted(projects),
        "agents": sorted(agents),
        "summary": words.say(key, n=len(found), shown=limit) if query.words else "",
        "notices": list(map(writer.text, tasks.notices)),
        "indexing": None,
    }


def _merged(
    db: Connection, on_board: dict[str, Row], query: Query, tasks: list[Match]
) -> list[Match]:
    """A session is one hit, under the title of a task that holds the words if it has one."""
    by_session = {t.session: t for t in sorted(tasks, key=lambda task: task.at or 0) if t.session}
    # A scan is quick enough at this size, and unlike a full-text index needs no word boundaries.
    holds = "EXISTS (SELECT 1 FROM passages WHERE session = sessions.id AND instr(folded, ?))"
    rows = db.execute(
        "SELECT name, id, agent, own_id, folder, project, branch, title, at FROM sessions "
        "WHERE transcript != x'' AND (name IN (SELECT value FROM json_each(?)) OR "
        f"({' AND '.join([holds] * len(query.words))}))",
        [json.dumps(list(by_session)), *sorted(query.encoded, key=len, reverse=True)],
    )
    for name, number, agent, own_id, folder, project, branch, title, at in rows:
        if not (match := by_session.get(name)):
            by_session[name] = match = Match("transcript", project, title, at)
            match.session, match.own_id, match.agent = name, own_id, agent
            if row := on_board.get(name):
                match.source, match.key = "board", row.key
                match.title, match.project = row.title, row.project
        match.indexed_as = number
        match.folder, match.branch = match.folder or os.fsdecode(folder), match.branch or branch
    for (name,) in db.execute(
        "SELECT name FROM sessions WHERE transcript = x'' AND began "
        "AND name IN (SELECT value FROM json_each(?))",
        [json.dumps(list(by_session))],
    ):
        by_session[name].is_forgotten = True
    return [*by_session.values(), *(task for task in tasks if not task.session)]


def _quoted(db: Connection, query: Query, match: Match) -> tuple[str, str]:
    """The kind and the text of the passage with most of the words. In a tie, the newest wins."""
    if match.found != "title":
        return match.found, redact(match.text, os.path.expanduser("~"))
    held = " + ".join(["(instr(folded, ?) > 0)"] * len(query.words))
    rows = db.execute(
        f"SELECT kind, text FROM texts JOIN (SELECT id, kind, {held} AS held FROM passages "
        "WHERE session = ? AND kind != 'labels' ORDER BY held DESC, at DESC LIMIT 1) "
        "ON id = passage WHERE held",
        [*query.encoded, match.indexed_as],
    ).fetchall()
    return rows[0] if rows else ("title", "")


def _hit(
    db: Connection, writer: DocumentWriter, query: Query, match: Match, row: Row | None
) -> Hit:
    """`row` is the session's current row, if the session is on the board."""
    words, text = writer.words, writer.text
    kind, quoted = _quoted(db, query, match)
    project, branch = text(match.project) or words["uncategorized"], text(match.branch)
    about = [f"{project} ({branch})" if branch else project, text(match.agent)]
    about += [local_date(match.at) if match.at else "", words[f"source.{match.source}"]]
    actions: dict[Action, object] = {
        "open": match.indexed_as or row,
        "resume": match.session and not (match.is_forgotten or (row and row.is_open)),
    }
    source: Any = match.source
    found: Any = kind
    return {
        "source": source,
        "session": match.session,
        "id": text(match.own_id),
        "key": match.key,
        "filedAs": match.filed_as,
        "agent": text(match.agent),
        "project": project,
        "branch": branch,
        "folder": text(match.folder),
        "title": text(match.title) or words["unnamed"],
        "updatedAt": utc_text(match.at) if match.at else None,
        "found": found,
        "excerpt": query.excerpt(quoted),
        "steps": [(status, text(step)) for status, step in match.steps],
        "notes": list(map(text, match.notes)),
        "actions": [action for action, applies in actions.items() if applies],
        "about": " · ".join(filter(None, about)),
        "whence": about[-1],
        "age": words.age(match.at, writer.board.now, day_only=True) if match.at else "",
        "label": words[f"found.{found}"],
    }
