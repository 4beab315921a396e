"""`agent-board sessions`: the sessions on the board, with the ids that other commands take."""

from __future__ import annotations

import argparse
import time

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import name_of
from agent_board.board.core.times import utc_text
from agent_board.board.meters.reading import percent_full, warning_for
from agent_board.board.reader import Reading
from agent_board.board.sessions.lookup import session_of, state_of
from agent_board.board.views.text import table
from agent_board.cli.machines.reaching import list_each
from agent_board.cli.options import add_project
from agent_board.cli.wording import print_json, words_for
from agent_board.hooks.agents.shared.catching_up import observe
from agent_board.hooks.agents.shared.gauges import gauge_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from agent_board.board.document import DocumentWriter
    from agent_board.board.index.view_types import Figures
    from agent_board.board.language import Words
    from agent_board.board.live.machines.visits import Visit
    from agent_board.board.model.rows import Row
    from agent_board.board.system.paths import Paths
    from agent_board.board.view_types import Listing

_ORDER = ("needs", "working", "waiting", "stopped", "done")


def configure(parser: argparse.ArgumentParser) -> None:
    add_project(parser)
    parser.add_argument("--json", action="store_true", help="print them as JSON")


def run(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang, "sessions")
    if args.json and args.remote:
        raise BoardError("--json covers this machine only")
    writer = Reading(paths, words, observe, time.time(), args.only_project).writer
    rows = [row for row in writer.board.sessions().values() if writer.shows(row.project)]
    rows.sort(key=lambda row: _ORDER.index(state_of(row)))
    if args.json:
        from agent_board.cli.indexing import session_totals

        totals = session_totals(paths, words.lang, [name_of(session_of(row)) for row in rows])
        print_json(sessions=[_described(writer, row, totals) for row in rows])
        return 0

    def list_own() -> None:
        notices = map(writer.text, writer.board.notices)
        _print(notices, [_columns(writer, row) for row in rows], words["noSessions"])

    def list_far(far: Visit) -> None:
        otherwise = words["noSessions"] if far.is_connected else ""
        _print(far.listing["notices"], _far_columns(far.listing, words), otherwise)

    list_each(args, paths, words, list_own, list_far)
    return 0


def _print(notices: Iterable[str], rows: list[tuple[str, ...]], otherwise: str) -> None:
    lines = [*(f"⚠ {notice}" for notice in notices), table(rows) or otherwise]
    print(*filter(None, lines), sep="\n")


def _far_columns(listing: Listing, words: Words) -> list[tuple[str, ...]]:
    """Open tasks are listed before finished ones, so a session's first is its current one."""
    lists: dict[str, list[Any]] = {"needs": listing["needs"], **listing["shelves"]}
    found: dict[str, tuple[str, ...]] = {}
    for state, listed in lists.items():
        for each in listed:
            if name := each["session"]:
                title = each["task" if state == "needs" else "title"]
                columns = _label(state, words), each["agent"], each["place"], title
                found.setdefault(name, (name.partition(".")[2] or name, *columns))
    return list(found.values())


def _label(state: str, words: Words) -> str:
    return words["doneRecently" if state == "done" else state]


def _described(writer: DocumentWriter, row: Row, totals: dict[str, Figures]) -> dict[str, object]:
    session, listed = session_of(row), writer.done_row(row)
    gauge = gauge_of(session)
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
        "model": writer.text(gauge.get("model", "")) or None,
        "context": {
            "tokens": gauge.get("context"),
            "window": gauge.get("window") or None,
            "percent": percent_full(gauge),
            "nearlyFull": row.is_open and bool(warning_for(gauge)),
        },
        "usage": totals.get(name_of(session)),
    }


def _columns(writer: DocumentWriter, row: Row) -> tuple[str, ...]:
    state, listed = state_of(row), writer.done_row(row)
    return (
        writer.text(session_of(row)["id"]),
        _label(state, writer.words),
        listed["agent"],
        writer.place(row),
        listed["title"],
    )
