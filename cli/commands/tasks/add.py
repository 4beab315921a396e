import argparse
import time

from agent_board.board.core.cleaning import clean
from agent_board.board.editing.hand_kept import add_task
from agent_board.board.system.git import current_project
from agent_board.board.system.paths import Paths
from agent_board.cli.wording import words_for


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("title", help="what the task is; quote it if it has spaces")
    parser.add_argument("steps", nargs="*", metavar="STEP", help="one step, or a whole checklist")
    parser.add_argument("--project", metavar="NAME", help="by default, this folder's repository")
    parser.add_argument("--due", metavar="YYYY-MM-DD", default="", help="its due date")
    parser.add_argument("--note", metavar="TEXT", default="", help="a note to show with it")


def run(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang)
    project = args.project or args.only_project or current_project()
    title = add_task(
        paths, project, args.title, time.time(), steps=args.steps, due=args.due, note=args.note
    )
    print(words.say("added", title=clean(title), project=clean(project)))
    return 0
