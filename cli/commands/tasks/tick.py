import argparse
import time

from agent_board.board.editing.changes import described
from agent_board.board.editing.hand_kept import tick
from agent_board.board.system.paths import Paths
from agent_board.cli.commands.tasks.naming import add_words, named, report
from agent_board.cli.wording import words_for

configure = add_words


def run(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang)
    return report(described(tick(paths, named(args), time.time()), words))
