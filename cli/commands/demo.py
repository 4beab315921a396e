"""`demo`: either live view, on a sample board."""

import argparse
from importlib import import_module

from agent_board.board.system.paths import Paths
from agent_board.board.system.signals import unwind_when_ended
from agent_board.cli.options import add_page_options
from agent_board.cli.wording import words_for


def configure(parser: argparse.ArgumentParser) -> None:
    view = parser.add_mutually_exclusive_group()
    for name, summary in (("watch", "in this terminal (the default)"), ("serve", "in a browser")):
        view.add_argument(f"--{name}", dest="view", action="store_const", const=name, help=summary)
    add_page_options(parser)


def run(args: argparse.Namespace, paths: Paths) -> int:
    """`paths` serve only to find the language."""
    from agent_board.cli.demo.board import demo_board

    views = (args.view, *(args.modes or ()))  # The flag may come before the command.
    in_browser = "serve" in views or args.no_open or args.port is not None
    mode = import_module(f"agent_board.cli.commands.{'serve' if in_browser else 'watch'}")
    args.port = args.port or 0  # The real page keeps its usual port.
    unwind_when_ended()  # The sample's folder must go even then.
    with demo_board(words_for(paths, args.lang, "live", *mode.CATALOGUES)) as board:
        status: int = mode.serve(board, args) if in_browser else mode.watch(board, bell=False)
    return status
