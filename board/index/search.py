"""One search over the board's files and every session in the index."""

from __future__ import annotations

import os

from agent_board.board.core.cleaning import redact
from agent_board.board.core.times import local_date, utc_text
from agent_board.board.index.matching import Match, Query
from agent_board.board.index.task_search import TaskSearch
from agent_board.board.store.settings import ignored_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection
    from typing import Any

    from agent_board.board.document import DocumentWriter
    from agent_board.board.index.view_types import Hit, SearchResults
    from agent_board.board.system.paths import Paths
    from agent_board.board.view_types import Action

DEFAULT_HITS = 20
MOST_HITS = 1000
_UNDATED = float("inf")  # A task without a date is one that is still open.


def search(
    db: Connection, paths: Paths, writer: DocumentWriter, text: str, limit: int
) -> SearchResults:
    """The writer has the catalogue `search`, and its project narrows the hits."""
    words = writer.words
    query = Query(text, words)
    tasks = TaskSearch(paths, writer, query, ignored_folders(paths))
    found = _merged(db, writer, query, tasks.matches()) if query.words else []
    found = [match for match in found if writer.shows(match.project)]
    found.sort(key=lambda match: match.at or _UNDATED, reverse=True)
    key = "someHits" if len(found) > limit else ("noHits", "oneHit", "hits")[min(len(found), 2)]
    return {
        "query": text,
        "hits": [_hit(db, writer, query, match) for match in found[:limit]],
        "total": len(found),
        "summary": words.say(key, n=len(found), shown=limit) if query.words else "",
        "notices": list(map(writer.text, tasks.notices)),
        "indexing": None,
    }


def _merged(
    db: Connection, writer: DocumentWriter, query: Query, tasks: list[Match]
) -> list[Match]:
    """A session is one hit, under the title of a task that holds the words if it has one."""
    rows = db.execute(
        "SELECT id, name, agent, own_id, folder, project, branch, title, at FROM sessions "
        "WHERE transcript != x''"
    )
    known = {row[1]: row for row in rows}
    by_session: dict[str, Match] = {}
    for task in sorted(tasks, key=lambda task: task.at or 0):
        if task.session:
            by_session[task.session] = task
    held, best = _passages(db, query)
    on_board = writer.board.sessions()
    for name, (number, _, agent, own_id, folder, project, branch, title, at) in known.items():
        if not (match := by_session.get(name)):
            labels = f"{title}\n{project}\n{branch}\n{agent}"
            bits = held.get(number, 0)
            if bits != query.all and bits | query.held_by(labels) != query.all:
                continue
            by_session[name] = match = Match("transcript", project, title, at)
            match.session, match.own_id, match.agent = name, own_id, agent
            if row := on_board.get(name):
                match.source, match.key, match.is_open = "board", row.key, row.is_open
                match.title, match.project = row.title, row.project
        match.has_transcript = True
        match.folder, match.branch = match.folder or os.fsdecode(folder), match.branch or branch
        if match.found == "title" and number in best:
            _, _, match.passage, match.found = best[number]
    return [*by_session.values(), *(task for task in tasks if not task.session)]


def _passages(db: Connection, query: Query) -> tuple[dict[int, int], dict[int, Any]]:
    """By session: the words that it holds, and its newest passage with the most of them."""
    places = range(len(query.words))
    bits = " | ".join(f"((instr(folded, ?{n + 1}) > 0) << {n})" for n in places)
    held: dict[int, int] = {}
    best: dict[int, Any] = {}
    # Reading it all is as quick as an index of words at this size, and needs no word boundaries.
    for session, found, at, passage, kind in db.execute(
        f"SELECT session, {bits} AS found, at, id, kind FROM passages WHERE found",
        [word.encode() for word in query.words],
    ):
        held[session] = held.get(session, 0) | found
        rank = found.bit_count(), at, passage, kind
        best[session] = max(rank, best.get(session, rank))
    return held, best


def _hit(db: Connection, writer: DocumentWriter, query: Query, match: Match) -> Hit:
    words, text = writer.words, writer.text
    if match.passage:
        rows = db.execute("SELECT text FROM texts WHERE passage = ?", (match.passage,))
        quoted = "".join(each for (each,) in rows)
    else:
        quoted = redact(match.text, os.path.expanduser("~")) if match.found != "title" else ""
    project, branch = text(match.project) or words["uncategorized"], text(match.branch)
    about = [f"{project} ({branch})" if branch else project, text(match.agent)]
    about += [local_date(match.at) if match.at else "", words[f"source.{match.source}"]]
    actions: dict[Action, object] = {
        "open": match.has_transcript or (match.key and match.session in writer.board.sessions()),
        "resume": match.session and not match.is_open,
    }
    source: Any = match.source
    found: Any = match.found
    return {
        "source": source,
        "session": match.session,
        "id": text(match.own_id),
        "key": match.key,
        "agent": text(match.agent),
        "project": project,
        "branch": branch,
        "folder": text(match.folder),
        "title": text(match.title) or words["unnamed"],
        "updatedAt": utc_text(match.at) if match.at else None,
        "found": found,
        "excerpt": query.excerpt(quoted),
        "actions": [action for action, applies in actions.items() if applies],
        "about": " · ".join(filter(None, about)),
        "label": words[f"found.{found}"],
    }
