"""`agent-board sessions`: the sessions on the board, with the ids that other commands take."""

from __future__ import annotations

import argparse
import json
import time

from agent_board.board.core.times import utc_text
from agent_board.board.reader import Reading
from agent_board.board.sessions.lookup import session_of, state_of
from agent_board.board.views.text import table
from agent_board.cli.show import words_for
from agent_board.hooks.agents.shared.catching_up import observe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.document import DocumentWriter
    from agent_board.board.model.rows import Row
    from agent_board.board.system.paths import Paths

_ORDER = ("needs", "working", "waiting", "stopped", "done")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print them as JSON")


def run(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang, "sessions")
    writer = Reading(paths, words, observe, time.time(), args.only_project).writer
    rows = [row for row in writer.board.sessions().values() if writer.shows(row.project)]
    rows.sort(key=lambda row: _ORDER.index(state_of(row)))
    if args.json:
        document = {"schemaVersion": 1, "sessions": [_described(writer, row) for row in rows]}
        print(json.dumps(document, ensure_ascii=False, separators=(",", ":")))
        return 0
    for notice in writer.board.notices:
        print(f"⚠ {writer.text(notice)}")
    print(table([_columns(writer, row) for row in rows]) or words["noSessions"])
    return 0


def _described(writer: DocumentWriter, row: Row) -> dict[str, object]:
    session, listed = session_of(row), writer.done_row(row)
    return {
        "id": session["id"],
        "agent": listed["agent"],
        "project": listed["project"],
        "branch": writer.text(row.branch),
        "title": listed["title"],
        "state": state_of(row),
        "open": row.is_open,
        "unread": row.unread,
        "folder": session["cwd"],
        "updatedAt": utc_text(row.at or session["updated"]),
    }


def _columns(writer: DocumentWriter, row: Row) -> tuple[str, ...]:
    state, listed = state_of(row), writer.done_row(row)
    return (
        writer.text(session_of(row)["id"]),
        writer.words["doneRecently" if state == "done" else state],
        listed["agent"],
        writer.place(row),
        listed["title"],
    )
