"""`agent-board resume`: reopen a closed or archived session in its folder, in this terminal."""

import argparse
import os
import shlex
import shutil
import sys

from agent_board.board.core.errors import BoardError
from agent_board.board.core.invisible import visible
from agent_board.board.core.sessions import name_of
from agent_board.board.language import Words
from agent_board.board.replies.resuming import Reopening, Resuming
from agent_board.board.sessions.lookup import NoSuchSessionError, session_of
from agent_board.board.system.paths import Paths
from agent_board.cli.commands.directing.naming import session_named
from agent_board.cli.machines.reaching import visit
from agent_board.cli.options import add_session
from agent_board.cli.wiring import sessions_for
from agent_board.cli.wording import words_for
from agent_board.hooks.agents.shared.registry import resume_arguments


def configure(parser: argparse.ArgumentParser) -> None:
    add_session(parser)
    parser.add_argument("--print", action="store_true", help="only print the command")


def run(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang, "directing")
    reopening = (_far_reopening if args.remote else _own_reopening)(args, paths, words)
    if args.print or not (sys.stdin.isatty() and sys.stdout.isatty()):
        print(visible(reopening.line))
        return 0
    if not (program := shutil.which(reopening.command[0])):
        raise BoardError(words.say("notInstalled", program=reopening.command[0]))
    program = os.path.abspath(program)
    os.chdir(folder := reopening.folder or os.getcwd())
    return os.execve(program, reopening.command, {**os.environ, "PWD": folder})


def _own_reopening(args: argparse.Namespace, paths: Paths, words: Words) -> Reopening:
    resuming = Resuming(paths, sessions_for(paths), words, resume_arguments)
    try:
        name = session_named(paths, args.session, words, closed=True)
    except NoSuchSessionError:
        from agent_board.cli.indexing import find_past

        name = resuming.find_archived(args.session)
        name = name or name_of(session_of(find_past(paths, args.session, words)))
    return resuming.reopening(name)


def _far_reopening(args: argparse.Namespace, paths: Paths, words: Words) -> Reopening:
    with visit(args, paths, words) as far:
        resumed = far.act("resume", name=far.act("find", word=args.session, closed=True))
    if not resumed["command"]:
        raise BoardError(resumed["message"])
    return Reopening(shlex.split(resumed["command"]), "")
