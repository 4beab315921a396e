import argparse

import shtab

from agent_board.board.system.paths import Paths
from agent_board.cli.parser import COMMANDS, parser_for


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS, help="your shell")


def run(args: argparse.Namespace, paths: Paths) -> int:
    print(shtab.complete(parser_for(list(COMMANDS)), args.shell))
    return 0
