"""`agent-board stop`: end a session's running turn."""

import argparse

from agent_board.board.replies.directing import Directing
from agent_board.board.system.paths import Paths
from agent_board.cli.commands.directing.naming import add_session, refuse_agents, session_named
from agent_board.cli.show import words_for
from agent_board.cli.wiring import sessions_for


def configure(parser: argparse.ArgumentParser) -> None:
    add_session(parser)


def run(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang, "directing")
    refuse_agents(words)
    name = session_named(paths, args.session, words)
    print(Directing(paths, sessions_for(paths), words).stop(name).message)
    return 0
