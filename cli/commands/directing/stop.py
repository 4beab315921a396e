"""`agent-board stop`: end a session's running turn."""

import argparse

from agent_board.board.system.paths import Paths
from agent_board.cli.commands.directing.naming import refuse_agents
from agent_board.cli.commands.directing.targets import directing_of
from agent_board.cli.options import add_session
from agent_board.cli.wording import words_for


def configure(parser: argparse.ArgumentParser) -> None:
    add_session(parser)


def run(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang, "directing")
    refuse_agents(words)
    with directing_of(args, paths, words) as (directing, name):
        print(directing.stop(name).message)
    return 0
