"""`agent-board diff`: what one session changed."""

import argparse

from agent_board.board.sessions.changes import changes_of
from agent_board.board.system.paths import Paths
from agent_board.board.views.session_text import change_lines, painted
from agent_board.cli.machines.reaching import visit
from agent_board.cli.options import add_session
from agent_board.cli.show import named_session
from agent_board.cli.wording import wants_colour, words_for
from agent_board.hooks.agents.shared import past


def configure(parser: argparse.ArgumentParser) -> None:
    add_session(parser)
    parser.add_argument("--stat", action="store_true", help="list the files without their lines")
    parser.add_argument("--color", action="store_true", help="colour it in a pipe too, for less -R")


def run(args: argparse.Namespace, paths: Paths) -> int:
    if args.remote:
        with visit(args, paths, words := words_for(paths, args.lang, "sessions")) as far:
            changes = far.act("diff", name=far.act("find", word=args.session))
    else:
        writer, row = named_session(args, paths)
        changes, words = changes_of(writer, row, past), writer.words
    lines = change_lines(changes, words, patches=not args.stat)
    print(painted(lines, colour=args.color or wants_colour()))
    return 0
