"""`agent-board show`: one session's whole last message, and how it stands."""

from __future__ import annotations

import argparse
import sys

from agent_board.board.core.digest import digest
from agent_board.board.core.sessions import name_of
from agent_board.board.index.updating import FarBehindError
from agent_board.board.listing import cards_in, gist_of, listed_card
from agent_board.board.meters.reading import warning_for
from agent_board.board.meters.wording import session_meters
from agent_board.board.sessions.detail import MAX_TURNS, edited_line, session_detail
from agent_board.board.sessions.lookup import session_of
from agent_board.board.sessions.overlaps import Overlaps
from agent_board.board.store.marks import change_marks
from agent_board.board.views.session_text import detail_lines, painted
from agent_board.cli.indexing import session_totals
from agent_board.cli.machines.reaching import visit, words_on
from agent_board.cli.options import add_session, whole_number
from agent_board.cli.show import named_session
from agent_board.cli.wording import wants_colour, words_for
from agent_board.hooks.agents.shared import gauges, past
from agent_board.hooks.agents.shared.registry import inside_agent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.language import Words
    from agent_board.board.system.paths import Paths
    from agent_board.board.view_types import Cell, ListedCard, SessionDetail, SessionMeters


def configure(parser: argparse.ArgumentParser) -> None:
    add_session(parser)
    parser.add_argument(
        "--turns", type=whole_number(MAX_TURNS), metavar="N", help="show its last N turns"
    )


def run(args: argparse.Namespace, paths: Paths) -> int:
    if args.remote:
        return _run_far(args, paths)
    writer, row = named_session(args, paths)
    Overlaps(past).note(writer.board)
    gauge, name = gauges.gauge_of(session_of(row)), name_of(session_of(row))
    row.nearly_full = warning_for(gauge) if row.is_open else 0

    def meters(*, at_once: bool) -> SessionMeters:
        totals = session_totals(paths, writer.words.lang, [name], at_once=at_once)
        return session_meters(writer, gauge, totals.get(name))

    try:
        first, is_counted = meters(at_once=True), True
    except FarBehindError:
        first, is_counted = session_meters(writer, gauge, None), False
    detail = session_detail(paths, writer, row, past, first, args.turns or 1)
    cards = [listed_card(writer, card) for card in (*row.cards, row.question) if card]
    if _print(detail, cards, edited_line(writer, row, past), writer.words):
        change_marks(paths, add=[row.review_id])
    # The person reads the message while the index catches up.
    if not is_counted and (spent := meters(at_once=False)["spent"]):
        print(painted(iter([(spent, "dim")]), colour=wants_colour()))
    return 0


def _run_far(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang, "sessions")
    with visit(args, paths, words) as far:
        name = far.act("find", word=args.session)
        detail = far.act("session", name=name, turns=args.turns or 1)
        cards = [card for card in cards_in(far.listing) if card["session"] == name]
        if _print(detail, cards, far.act("edited", name=name), words_on(far.host, words)):
            far.act("mark_read", review_id=detail["reviewId"])
    return 0


def _print(detail: SessionDetail, cards: list[ListedCard], edited: str, words: Words) -> bool:
    """Returns whether it is now to be marked read."""
    print(painted(_lines(detail, cards, edited, words), colour=wants_colour()), flush=True)
    # What went into a pipe may never reach anyone's eyes.
    return detail["unread"] and sys.stdout.isatty() and not inside_agent()


def _lines(
    detail: SessionDetail, cards: list[ListedCard], edited: str, words: Words
) -> Iterator[Cell]:
    yield from detail_lines(detail, words)
    yield "", ""
    for card in cards:
        yield words.say("seeAnswer", text=gist_of(card), card=digest(card["id"])), "yellow"
    if edited:
        yield edited, ""
    yield words.say("seeDiff", id=detail["id"]), "dim"
    if detail["earlier"]:
        yield words.say("seeEarlier", n=len(detail["turns"]) + 1), "dim"
