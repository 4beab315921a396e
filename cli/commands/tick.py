import argparse
import time

from agent_board.board.core.cleaning import clean
from agent_board.board.editing.hand_kept import tick_by_words
from agent_board.board.system.paths import Paths
from agent_board.cli.show import words_for


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", help="part of a task's title (ticks all its steps) or of a step")
    parser.add_argument("step", nargs="?", default="", help="part of one step of that task")
    parser.add_argument("--project", metavar="NAME", help="look in this project only")


def run(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang)
    project = args.project or args.only_project
    for text in tick_by_words(paths, args.words, args.step, project, time.time()):
        print(words.say("ticked", text=clean(text)))
    return 0
