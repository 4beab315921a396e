"""Every flag and subcommand. A subcommand's module is imported only when it is named."""

import argparse
import time
from importlib import import_module
from types import ModuleType

from agent_board.board.core.errors import BoardError
from agent_board.board.core.release import VERSION
from agent_board.board.core.times import DEFAULT_DAYS, MAX_DAYS
from agent_board.board.store.settings import locate
from agent_board.cli.options import (
    CommandParser,
    Parser,
    add_page_options,
    add_shared,
    whole_number,
)
from agent_board.cli.wording import print_document, translated, words_for

# Each has a module `cli/commands/NAME.py`, with `configure(parser)` and `run(args, paths)`.
COMMANDS = {
    "setup": "connect coding agents to the board, or disconnect them",
    "doctor": "check that each agent's hooks work",
    "add": "add a task of your own",
    "tick": "mark one of your tasks, or one of its steps, done",
    "untick": "open one of your tasks, or one of its steps, again",
    "edit": "change the title, steps, note, due date or project of a task of yours",
    "remove": "remove one of your tasks, or one of its steps",
    "restore": "list the archived and removed tasks, or bring one back",
    "undo": "take back the latest change to a task",
    "ask": "put a question on the board",
    "answer": "list the cards, or answer one",
    "sessions": "list the sessions, with their ids",
    "show": "print a session's whole last message, and how it stands",
    "diff": "print what a session changed",
    "search": "find words in tasks and in every past session",
    "usage": "print tokens and cost, by day, project, model or session",
    "send": "give a session its next instruction",
    "stop": "end a session's running turn",
    "jump": "go to a session's tmux pane",
    "resume": "reopen a closed or archived session",
    "pair": "let a phone use the page, with a QR code",
    "devices": "list the paired devices, or revoke one",
    "demo": "try the live board, on made-up sessions",
    "lifecycle": "take a Story or an Epic from plan to delivery, on Beads",
    "completion": "print a shell's completion script",
}
_DIRECTING = ("send", "stop", "jump", "resume")  # Their modules have a folder of their own.
_TASKS = ("add", "tick", "untick", "edit", "remove", "restore", "undo")  # So have these.
_ON_ANY_MACHINE = ("answer", "sessions", "show", "diff", *_DIRECTING)
_FOR_ONE_PROJECT = {"answer", "ask", "sessions", "search", "usage", "demo", *_TASKS} - {"undo"}
IN_ENGLISH = ("setup", "doctor", "lifecycle")  # All that they print is.
_USAGE = """agent-board [--json | --status] [--days [N]] [--project NAME]
       agent-board --watch | --serve [--port N] [--no-open]
       agent-board --tidy | --mcp | --stdio
       agent-board COMMAND [--help]"""


def run_command(argv: list[str]) -> int:
    if argv[0] == "help":
        argv = [*(word for word in argv if word != "help"), "--help"]
    parser = parser_for(argv, only=argv[0] if argv[0] in COMMANDS else "")
    defaults = argparse.Namespace(lang=None, progress_file=None, command=None)
    args, unknown = parser.parse_known_args(argv, defaults)
    parser.refuse_unknown(unknown)
    try:
        return _run(parser, args)
    except (BoardError, OSError) as error:
        if args.command in IN_ENGLISH:
            raise
        raise translated(error, args.lang) from None


def _run(parser: Parser, args: argparse.Namespace) -> int:
    if args.command:
        args.remote = [*(args.remote or ()), *(getattr(args, "remote_after", None) or ())]
        if args.read_only:
            if not hasattr(args, "json"):
                parser.error(f"--json does not go with {args.command}")
            args.json = True
        if args.remote and (args.command not in _ON_ANY_MACHINE or len(set(args.remote)) > 1):
            parser.error(f"--remote names one host, and goes with {', '.join(_ON_ANY_MACHINE)}")
        _refuse_unused_flags(parser, args)
        return _run_subcommand(args)
    if not args.read_only:
        _refuse_conflicts(parser, args)
    args.mode = args.modes[0] if args.modes else "text"
    from agent_board.cli.show import Query, show  # `usage` has no need of the board.

    query = Query()
    query.progress_file, query.lang = args.progress_file, args.lang
    query.project, query.days, query.remotes = args.only_project, args.days, args.remote
    if args.read_only or args.mode in ("text", "status"):
        return show("json" if args.read_only else args.mode, query)
    return _run_mode(args)


def _refuse_unused_flags(parser: Parser, args: argparse.Namespace) -> None:
    """The board's own flags can stand before any command, but few commands heed them."""
    flags = [
        ("--days", args.days, ("usage",)),
        ("--project", args.only_project, _FOR_ONE_PROJECT),
        ("--port", args.port is not None, ("demo",)),
        ("--no-open", args.no_open, ("demo",)),
        *((f"--{mode}", True, ("demo",)) for mode in args.modes or ()),
    ]
    for flag, is_given, commands in flags:
        if is_given and args.command not in commands:
            parser.error(f"{flag} does not go with {args.command}")


def _refuse_conflicts(parser: Parser, args: argparse.Namespace) -> None:
    mode, *others = dict.fromkeys(args.modes or ["text"])
    if others:
        parser.error(f"--{mode} and --{others[0]} do not go together")
    if mode != "serve" and (args.port is not None or args.no_open):
        parser.error("--port and --no-open go with --serve")
    if mode in ("tidy", "mcp", "stdio") and (args.only_project or args.days or args.remote):
        parser.error(f"--{mode} covers this machine's whole board, and takes no filter")
    if mode == "status" and args.remote:
        parser.error("--status covers only this machine; try: ssh HOST agent-board --status")


def _run_subcommand(args: argparse.Namespace) -> int:
    try:
        paths = locate(args.progress_file)
    except BoardError as error:
        if not getattr(args, "json", False):
            raise
        print_document({"version": 1, "errors": [str(error)]})
        return 1
    status = int(_module(args.command).run(args, paths))
    if args.command in ("answer", "send", "lifecycle"):  # A lost reply or a gate fires no hook.
        from agent_board.hooks.watching import start_from_command

        start_from_command(paths)
    return status


def _run_mode(args: argparse.Namespace) -> int:
    paths = locate(args.progress_file)
    if args.mode == "mcp":
        from agent_board.cli.mcp_server import serve

        serve(paths, args.caller, args.lang)
    elif args.mode == "stdio":
        from agent_board.cli.machines import stdio

        return stdio.run(args, paths)
    elif args.mode in ("serve", "watch", "keys"):
        return int(_module(args.mode).run(args, paths))
    else:
        from agent_board.board.editing.publishing import publish_leftovers
        from agent_board.board.editing.tidy import tidy
        from agent_board.hooks.agents.shared.catching_up import observe

        words = words_for(paths, args.lang)
        publish_leftovers(paths)
        print(words.say("tidied", n=tidy(paths, time.time(), hand_kept=True, observe=observe)))
    return 0


def parser_for(argv: list[str], only: str = "") -> Parser:
    """With `only`, it has no other command: each takes half a millisecond to add."""
    parser = Parser(
        prog="agent-board",
        usage=_USAGE,
        description="See which of your coding agents needs you, which is working and what "
        "finished. The board has a row for each task, and a card for each thing that needs you.",
    )
    parser.commands = COMMANDS
    _add_flags(parser)
    add_shared(parser)
    commands = parser.add_subparsers(
        dest="command",
        # Help lists them in groups, but a completion script needs them from here.
        help=argparse.SUPPRESS if {"-h", "--help"}.intersection(argv) else None,
        metavar="COMMAND",
        prog="agent-board",
        parser_class=CommandParser,
    )
    for name, summary in [(only, COMMANDS[only])] if only else COMMANDS.items():
        if name in argv or "--json" not in argv:
            command = commands.add_parser(name, help=summary, description=summary)
        if name in argv:
            _module(name).configure(command)
            if name in _ON_ANY_MACHINE:
                # A list of its own, so that one given before the command's name is not lost.
                command.add_argument(
                    "--remote",
                    dest="remote_after",
                    action="append",
                    metavar="HOST",
                    help="do it on that machine, through ssh",
                )
            add_shared(command)
    return parser


def _add_flags(parser: Parser) -> None:
    parser.add_argument(
        "--version", action="version", version=f"agent-board {VERSION}", help="print the version"
    )

    def mode(flag: str, summary: str) -> None:
        group.add_argument(flag, dest="modes", action="append_const", const=flag[2:], help=summary)

    group = parser.add_argument_group("options for looking at the board")
    mode("--watch", "open the live board in this terminal")
    mode("--keys", "print the keys of --watch")
    mode("--serve", "open the live board as a page in a browser")
    add_page_options(group)
    mode("--status", "print one line, for tmux or a prompt")
    group.add_argument(
        "--json",
        dest="read_only",
        action="store_true",
        help="print the board as JSON, and do nothing else",
    )
    group.add_argument(
        "--days",
        type=whole_number(MAX_DAYS),
        nargs="?",
        const=DEFAULT_DAYS,
        metavar="N",
        help=f"add what finished in the last N days (1 to {MAX_DAYS}; {DEFAULT_DAYS} without N)",
    )
    group.add_argument("--project", dest="only_project", metavar="NAME", help="show one project")
    group.add_argument(
        "--remote",
        action="append",
        metavar="HOST",
        help="also show that machine's board, through ssh",
    )
    mode("--tidy", "archive work that finished or stopped over 7 days ago")

    group = parser.add_argument_group("options for programs, which talk to us on standard input")
    mode("--mcp", "serve the board's MCP tools")
    mode("--stdio", "serve this board to another machine's --remote")
    mode("--codex-event", "record a Codex hook's event, given as JSON")
    mode("--codex-report", "record a plan, or a title and steps, given as JSON")
    mode("--agent-status", "record another agent's event, or a script's state")
    group.add_argument("--agent", dest="caller", metavar="NAME", help="whose event or report it is")
    group.add_argument(
        "--session", dest="caller_session", metavar="ID", help="the session that a report is about"
    )


def _module(command: str) -> ModuleType:
    folder = "directing." if command in _DIRECTING else "tasks." if command in _TASKS else ""
    return import_module(f"agent_board.cli.commands.{folder}{command}")
