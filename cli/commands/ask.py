import argparse
import math
import time

from agent_board.board.core.errors import BoardError
from agent_board.board.replies.inbox_answers import answer_file, await_answer
from agent_board.board.store.inbox import checked_question, put_question
from agent_board.board.store.settings import replies_are_on
from agent_board.board.system.git import current_project
from agent_board.board.system.paths import Paths
from agent_board.board.system.signals import unwind_when_ended
from agent_board.cli.wording import words_for
from agent_board.hooks.watching import start_from_command


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", help="what to ask")
    parser.add_argument("options", nargs="*", metavar="OPTION", help="an answer to offer")
    parser.add_argument(
        "--note", metavar="TEXT", default="", help="details to show with the question"
    )
    parser.add_argument("--project", metavar="NAME", help="by default, this folder's repository")
    parser.add_argument("--agent", metavar="NAME", default="", help="who is asking")
    parser.add_argument("--wait", action="store_true", help="print the answer; exit 1 without one")
    parser.add_argument(
        "--timeout", metavar="SECONDS", type=_seconds, help="with --wait, give up after this long"
    )


def run(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang, "replies")
    question = checked_question(args.question, args.note, args.options)
    if args.timeout and not args.wait:
        raise BoardError("--timeout goes with --wait")
    if args.wait and not replies_are_on(paths.settings):
        raise BoardError(f"no answer could come, since replies is false in {paths.settings}")
    project = args.project or args.only_project or current_project()
    if args.wait:
        unwind_when_ended()  # The card must go even then.
    question_id = put_question(paths, question, args.agent, project, time.time())
    start_from_command(paths)
    if not args.wait:
        print(words["asked"])
        print(words.say("answerGoesTo", path=answer_file(paths, question_id)))
        return 0
    answer = await_answer(paths, question_id, args.timeout or math.inf)
    if answer is None:
        raise BoardError(words["noAnswer"])
    print(answer)
    return 0


def _seconds(text: str) -> float:
    try:
        if (seconds := float(text)) > 0:
            return seconds
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("SECONDS must be a number above 0")
