"""`agent-board lifecycle`: Stories and Epics, from a terminal or an agent's shell."""

import argparse
from typing import get_args

from agent_board.board.system.paths import Paths
from agent_board.cli.options import add_shared
from agent_board.lifecycle.callee import PERMISSION_MODES
from agent_board.lifecycle.rules.targeting.intents import Intent


def configure(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.add_argument("--json", action="store_true", help="print the result as JSON")
        sub.set_defaults(action=name)
        add_shared(sub)
        return sub

    start = command("start", "start or resume the item that a request is about")
    _add_request(start)
    _add_take_over(start)

    go_on = command("next", "get the next step")
    go_on.add_argument("item", nargs="?", default="", metavar="ID", help="an item or a batch")
    _add_reply(go_on)
    _add_take_over(go_on)

    submit = command("submit", "hand back a step's result, as JSON on stdin")
    submit.add_argument("ticket", metavar="TICKET", help="as it came with the work")

    status = command("status", "see where one item, or every open item, stands")
    status.add_argument("item", nargs="?", default="", metavar="ID", help="a Story or an Epic")
    status.add_argument("--acceptance", action="store_true", help="print its acceptance too")

    approve = command("approve", "read an approval request and answer it")
    approve.add_argument("item", metavar="ID", help="a Story or an Epic")

    refine = command("refine", "send an item back to be redesigned, at any phase")
    refine.add_argument("item", metavar="ID", help="a Story or an Epic")
    refine.add_argument("reason", nargs="+", metavar="WHAT", help="what should change")

    withdraw = command("withdraw", "take an approval back: the item returns to its gate")
    withdraw.add_argument("item", metavar="ID", help="a Story or an Epic")

    command("batch", "advance each open Epic once")

    through = command("run", "do the phases through Callee, up to the next gate")
    _add_request(through)
    _add_reply(through)
    _add_take_over(through)
    through.add_argument(
        "--permissions",
        choices=PERMISSION_MODES,
        help="give this answer whenever an agent asks for permission",
    )
    through.add_argument(
        "--check",
        action="append",
        default=[],
        metavar="COMMAND",
        help="a shell command that must pass before each review; may be repeated",
    )


def _add_request(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("request", nargs="*", metavar="REQUEST", help="free text; - reads stdin")
    parser.add_argument("--item", default="", metavar="ID", help="the item to work on")
    parser.add_argument(
        "--intent",
        choices=get_args(Intent),
        help="what the request is for, if its words do not say",
    )
    parser.add_argument("--title", default="", help="the title, if the request makes a new item")


def _add_reply(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--reply", default="", metavar="TEXT", help="the missing input, or guidance after a failure"
    )


def _add_take_over(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--take-over", action="store_true", help="take its Task from the session that holds it"
    )


def run(args: argparse.Namespace, paths: Paths) -> int:
    # The engine is slow to import, and help and completion need only the arguments.
    from agent_board.cli.commands import lifecycle_actions

    return lifecycle_actions.run(args, paths)
