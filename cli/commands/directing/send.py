"""`agent-board send`: give a session its next instruction, list those sent, or take one back."""

import argparse
import gc
import shlex
import sys
from contextlib import suppress

from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError
from agent_board.board.core.invisible import visible
from agent_board.board.language import Words
from agent_board.board.replies.deliveries import MAX_TEXT, followed, new_reply_id
from agent_board.board.system.paths import Paths
from agent_board.cli.commands.directing.naming import refuse_agents
from agent_board.cli.commands.directing.targets import AnyDirecting, directing_of
from agent_board.cli.machines.reaching import command_on
from agent_board.cli.options import add_session
from agent_board.cli.wording import words_for

_MOST_READ = 100 * MAX_TEXT


def configure(parser: argparse.ArgumentParser) -> None:
    add_session(parser)
    parser.add_argument("text", nargs="*", help="the instruction; without it, standard input")
    parser.add_argument(
        "--steer",
        action="store_true",
        help="have a busy agent read it after its current step, not after its turn",
    )
    parser.add_argument(
        "--list", action="store_true", help="say what became of your recent instructions"
    )
    parser.add_argument(
        "--take-back",
        nargs="?",
        const="",
        metavar="ID",
        help="withdraw an instruction that has not been read, and print it; without ID, the latest",
    )


def run(args: argparse.Namespace, paths: Paths) -> int:
    gc.disable()  # This process is about to end, and collecting would only delay the instruction.
    words = words_for(paths, args.lang, "directing")
    refuse_agents(words)
    if bool(args.text or args.steer) + args.list + (args.take_back is not None) > 1:
        raise BoardError("--list and --take-back take no instruction, and do not go together")
    if args.list:
        with directing_of(args, paths, words) as (directing, name):
            _list(directing, name, words)
    elif args.take_back is not None:
        with directing_of(args, paths, words) as (directing, name):
            _take_back(directing, name, args.take_back, words)
    else:
        is_read = args.text in ([], ["-"])
        if is_read and sys.stdin.isatty():
            print(words["typeInstruction"], file=sys.stderr)
        text = _standard_input(words) if is_read else " ".join(args.text)
        try:
            with directing_of(args, paths, words) as (directing, name):
                _send(directing, name, text, args, words)
        except (BoardError, OSError):
            if is_read and text.strip():
                _print_whole(text)  # The shell's history does not have it.
            raise
    return 0


def _standard_input(words: Words) -> str:
    try:
        return sys.stdin.buffer.read(_MOST_READ).decode()
    except UnicodeDecodeError:
        raise BoardError(words["notText"]) from None


def _send(
    directing: AnyDirecting, name: str, text: str, args: argparse.Namespace, words: Words
) -> None:
    message_id = new_reply_id()
    outcome = directing.send(name, text, "steer" if args.steer else "", message_id=message_id)
    if outcome.soon:
        outcome = followed(lambda: directing.outcome(message_id))
    if outcome.state not in ("sent", "delivered"):
        raise BoardError(outcome.message)
    print(outcome.message)
    outbox = []
    with suppress(BoardError):  # Another machine may be gone by now, and it has still been sent.
        outbox = directing.outbox(name)
    if any(each["id"] == message_id and each["canTakeBack"] for each in outbox):
        taking_back = shlex.join(["send", name, "--take-back", digest(message_id)])
        command = f"{command_on(args.remote[0] if args.remote else '')} {taking_back}"
        print(words.say("howToTakeBack", command=command))


def _list(directing: AnyDirecting, name: str, words: Words) -> None:
    outbox = directing.outbox(name)
    for each in outbox:
        print(f"{digest(each['id'])}  {each['text']}\n    {each['message']}")
    if not outbox:
        print(words["emptyOutbox"])


def _take_back(directing: AnyDirecting, name: str, short_id: str, words: Words) -> None:
    found = [
        each["id"]
        for each in directing.outbox(name, settled=None)
        if (digest(each["id"]) == short_id if short_id else each["canTakeBack"])
    ]
    if not found:
        raise BoardError(words["noSuchInstruction" if short_id else "nothingToTakeBack"])
    text = directing.take_back(found[-1])
    print(words["state.taken-back"], file=sys.stderr)
    _print_whole(text)


def _print_whole(text: str) -> None:
    print(visible(text.strip()) if sys.stdout.isatty() else text.strip())
