"""`--keys`: the keys of the terminal board."""

import argparse

from agent_board.board.system.paths import Paths
from agent_board.board.views.terminal.keys import key_list
from agent_board.cli.wording import words_for


def run(args: argparse.Namespace, paths: Paths) -> int:
    for line in key_list(words_for(paths, args.lang, "terminal")):
        print("".join(text for text, _ in line))
    return 0
