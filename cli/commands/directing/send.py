"""`agent-board send`: give a session its next instruction, list those sent, or take one back."""

import argparse
import gc
import shlex
import sys

from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError
from agent_board.board.core.invisible import visible
from agent_board.board.language import Words
from agent_board.board.replies.deliveries import MAX_TEXT, Reply, followed
from agent_board.board.replies.directing import Directing
from agent_board.board.system.paths import Paths
from agent_board.cli.commands.directing.naming import add_session, refuse_agents, session_named
from agent_board.cli.show import words_for
from agent_board.cli.wiring import sessions_for

_MOST_READ = 100 * MAX_TEXT


def configure(parser: argparse.ArgumentParser) -> None:
    add_session(parser)
    parser.add_argument("text", nargs="*", help="the instruction; without it, standard input")
    parser.add_argument(
        "--steer",
        action="store_true",
        help="have a busy agent read it after its current step, not after its turn",
    )
    parser.add_argument("--list", action="store_true", help="say what became of recent ones")
    parser.add_argument(
        "--take-back",
        nargs="?",
        const="",
        metavar="ID",
        help="withdraw one that has not been read, and print it; without ID, the latest",
    )


def run(args: argparse.Namespace, paths: Paths) -> int:
    gc.disable()  # This process is about to end, and collecting would only delay the instruction.
    words = words_for(paths, args.lang, "directing")
    refuse_agents(words)
    if bool(args.text or args.steer) + args.list + (args.take_back is not None) > 1:
        raise BoardError("--list and --take-back take no instruction, and do not go together")
    directing = Directing(paths, sessions_for(paths), words)
    if args.list:
        _list(directing, session_named(paths, args.session, words), words)
    elif args.take_back is not None:
        _take_back(directing, session_named(paths, args.session, words), args.take_back, words)
    else:
        is_read = args.text in ([], ["-"])
        if is_read and sys.stdin.isatty():
            print(words["typeInstruction"], file=sys.stderr)
        text = _standard_input(words) if is_read else " ".join(args.text)
        try:
            _send(directing, session_named(paths, args.session, words), text, args.steer, words)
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


def _send(directing: Directing, name: str, text: str, steer: bool, words: Words) -> None:
    message_id = Reply().id
    outcome = directing.send(name, text, "steer" if steer else "", message_id=message_id)
    if outcome.soon:
        outcome = followed(lambda: directing.outcome(message_id))
    if outcome.state not in ("sent", "delivered"):
        raise BoardError(outcome.message)
    print(outcome.message)
    if any(each["id"] == message_id and each["canTakeBack"] for each in directing.outbox(name)):
        command = shlex.join(["agent-board", "send", name, "--take-back", digest(message_id)])
        print(words.say("howToTakeBack", command=command))


def _list(directing: Directing, name: str, words: Words) -> None:
    outbox = directing.outbox(name)
    for each in outbox:
        print(f"{digest(each['id'])}  {each['text']}\n    {each['message']}")
    if not outbox:
        print(words["emptyOutbox"])


def _take_back(directing: Directing, name: str, short_id: str, words: Words) -> None:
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
