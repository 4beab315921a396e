"""`agent-board jump`: bring a session's tmux pane to the front."""

import argparse
from contextlib import suppress

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import name_of
from agent_board.board.language import Words
from agent_board.board.replies.live_sessions import LiveSessions
from agent_board.board.system.paths import Paths
from agent_board.board.system.tmux import NoPaneError
from agent_board.cli.commands.directing.naming import read_board, session_named
from agent_board.cli.machines.reaching import visit
from agent_board.cli.options import SESSION_HELP
from agent_board.cli.wiring import sessions_for
from agent_board.cli.wording import words_for


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "session", nargs="?", help=f"{SESSION_HELP}; by default, the one that has waited longest"
    )


def run(args: argparse.Namespace, paths: Paths) -> int:
    words, sessions = words_for(paths, args.lang, "directing"), sessions_for(paths)
    if args.remote:
        if args.session is None:
            raise BoardError("with --remote, jump needs a SESSION")
        with visit(args, paths, words) as far:
            name = far.act("find", word=args.session)
            far.act("jump", key=far.act("session", name=name)["key"])
    elif args.session is None:
        _jump_to_oldest_card(paths, sessions, words)
    elif not (session := sessions.current(session_named(paths, args.session, words))):
        raise BoardError(words["sessionGone"])
    elif session["endedAt"]:
        raise BoardError(words["why.ended"])
    else:
        sessions.jump_to(session)
    return 0


def _jump_to_oldest_card(paths: Paths, sessions: LiveSessions, words: Words) -> None:
    """One session outside tmux must not make the key useless for all the others."""
    cards = sorted(read_board(paths, words).cards, key=lambda card: card.at or 0)
    rows = (card.row for card in cards)
    waiting = {name_of(row.session): row.session for row in rows if row.session and row.is_open}
    for passed, session in enumerate(waiting.values()):
        with suppress(NoPaneError):
            sessions.jump_to(session)
            if passed:
                print(words.say("passedOver", n=passed))
            return
    raise BoardError(words["noCardInTmux" if waiting else "noCardToJumpTo"])
