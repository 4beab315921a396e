import argparse
import time

from agent_board.board.core.errors import BoardError
from agent_board.board.editing.changes import described
from agent_board.board.editing.hand_kept import edit, read_fields
from agent_board.board.markdown.steps import read_step, step_line
from agent_board.board.markdown.task_fields import typed_step
from agent_board.board.system.paths import Paths
from agent_board.cli.commands.tasks.naming import add_words, named, report
from agent_board.cli.wording import words_for


def configure(parser: argparse.ArgumentParser) -> None:
    add_words(parser)
    parser.add_argument("--title", metavar="TEXT", help="the task's new title")
    parser.add_argument("--text", help="new words for the step that you named")
    parser.add_argument("--due", metavar="YYYY-MM-DD", help='its due date; "" for none')
    parser.add_argument("--note", metavar="TEXT", help='takes the place of its notes; "" for none')
    parser.add_argument(
        "--add-step", metavar="TEXT", action="append", default=[], help="one more step, at the end"
    )
    parser.add_argument("--move-to", metavar="PROJECT", help="its new project")


def run(args: argparse.Namespace, paths: Paths) -> int:
    words, now = words_for(paths, args.lang), time.time()
    given = {"title": args.title, "project": args.move_to, "due": args.due}
    if not args.add_step and all(each is None for each in (*given.values(), args.text, args.note)):
        raise BoardError(
            "say what to change: --title, --text, --due, --note, --add-step, --move-to"
        )
    was, index = read_fields(paths, named(args), now)
    new = was.copy()
    new.update({name: text for name, text in given.items() if text is not None})  # type: ignore[typeddict-item]
    new["notes"] = was["notes"] if args.note is None else [args.note]
    new["steps"] = [*was["steps"], *args.add_step]
    if args.text is not None:
        if index is None or not args.text.strip():
            raise BoardError("--text takes new words for one step; name that step, or use --title")
        old, typed = typed_step(was["steps"][index]), typed_step(args.text)
        status = typed["status"] if read_step(args.text) else old["status"]
        new["steps"][index] = step_line({**old, **typed, "status": status})
    return report(described(edit(paths, named(args), was, new, now), words))
