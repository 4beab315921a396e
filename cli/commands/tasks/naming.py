"""How these commands name a task or a step, and say what they did."""

import argparse

from agent_board.board.core.cleaning import clean
from agent_board.board.editing.choosing import by_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.editing.choosing import Chooser


def add_words(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", help="part of a task's title, to mean the whole task, or of one step"
    )
    parser.add_argument("step", nargs="?", default="", help="part of one step of that task")
    parser.add_argument("--project", metavar="NAME", help="look in this project only")


def named(args: argparse.Namespace) -> "Chooser":
    return by_words(args.words, args.step, args.project or args.only_project)


def report(lines: list[str]) -> int:
    print("\n".join(map(clean, lines)))
    return 0
