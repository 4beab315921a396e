"""`agent-board jump`: bring a session's tmux pane to the front."""

import argparse

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import name_of
from agent_board.board.language import Words
from agent_board.board.system.paths import Paths
from agent_board.cli.commands.directing.naming import SESSION_HELP, read_board, session_named
from agent_board.cli.show import words_for
from agent_board.cli.wiring import sessions_for


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("session", nargs="?", help=f"{SESSION_HELP}; without it, the oldest card's")


def run(args: argparse.Namespace, paths: Paths) -> int:
    words, sessions = words_for(paths, args.lang, "directing"), sessions_for(paths)
    is_named = args.session is not None
    name = session_named(paths, args.session, words) if is_named else _longest_waiting(paths, words)
    if not (session := sessions.current(name)):
        raise BoardError(words["sessionGone"])
    if session["endedAt"]:
        raise BoardError(words["why.ended"])
    sessions.jump_to(session)
    return 0


def _longest_waiting(paths: Paths, words: Words) -> str:
    for card in sorted(read_board(paths, words).cards, key=lambda card: card.at or 0):
        if card.row.session and card.row.is_open:
            return name_of(card.row.session)
    raise BoardError(words["noCardToJumpTo"])
