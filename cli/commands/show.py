"""`agent-board show`: one session's whole last message, and how it stands."""

from __future__ import annotations

import argparse
import sys

from agent_board.board.core.digest import digest
from agent_board.board.sessions.detail import MAX_TURNS, session_detail
from agent_board.board.sessions.lookup import session_of
from agent_board.board.sessions.overlaps import Overlaps
from agent_board.board.store.marks import change_marks
from agent_board.board.views.session_text import detail_lines, painted
from agent_board.cli.options import add_session, whole_number
from agent_board.cli.show import named_session, wants_colour
from agent_board.hooks.agents.shared import past
from agent_board.hooks.agents.shared.registry import inside_agent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.document import DocumentWriter
    from agent_board.board.listing import Cell
    from agent_board.board.model.rows import Row
    from agent_board.board.sessions.detail import SessionDetail
    from agent_board.board.system.paths import Paths

_NAMED_FILES = 20


def configure(parser: argparse.ArgumentParser) -> None:
    add_session(parser)
    parser.add_argument(
        "--turns", type=whole_number(MAX_TURNS), metavar="N", help="show its last N turns"
    )


def run(args: argparse.Namespace, paths: Paths) -> int:
    writer, row = named_session(args, paths)
    Overlaps(past).note(writer.board)
    detail = session_detail(paths, writer, row, past, args.turns or 1)
    print(painted(_lines(writer, row, detail), colour=wants_colour()), flush=True)
    # What went into a pipe may never reach anyone's eyes.
    if row.unread and sys.stdout.isatty() and not inside_agent():
        change_marks(paths, add=[row.review_id])
    return 0


def _lines(writer: DocumentWriter, row: Row, detail: SessionDetail) -> Iterator[Cell]:
    words, session = writer.words, session_of(row)
    yield from detail_lines(detail, words)
    yield "", ""
    for card in (*row.cards, *filter(None, [row.question])):
        text = writer.text((card.kind == "stuck" and card.note) or card.text)
        yield words.say("seeAnswer", text=text, card=digest(card.id)), "yellow"
    edited = past.edited_files(session)
    if files := edited["paths"]:
        names = [writer.text(path.removeprefix(f"{session['cwd']}/")) for path in files]
        more = [words.say("more", n=len(names) - _NAMED_FILES)] * (len(names) > _NAMED_FILES)
        listed = words["listSeparator"].join(names[:_NAMED_FILES] + more)
        yield words.say("editedFiles" if edited["isAll"] else "editedLately", names=listed), ""
    yield words.say("seeDiff", id=detail["id"]), "dim"
    if detail["earlier"]:
        yield words.say("seeEarlier", n=len(detail["turns"]) + 1), "dim"
