"""`agent-board lifecycle`: Stories and Epics, from a terminal or an agent's shell."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from typing import get_args

from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.store.settings import read_settings
from agent_board.board.system.files import decode
from agent_board.board.system.paths import Paths
from agent_board.board.system.signals import unwind_when_ended
from agent_board.cli.commands import lifecycle_person as person
from agent_board.cli.options import add_shared
from agent_board.hooks.agents.shared.registry import inside_agent, session_from_environment
from agent_board.lifecycle.beads import Beads
from agent_board.lifecycle.callee.pack import chosen_provider
from agent_board.lifecycle.callee.program import PERMISSION_MODES, Callee
from agent_board.lifecycle.callee.runner import Runner
from agent_board.lifecycle.engine import Engine, continuing
from agent_board.lifecycle.posting import Driver
from agent_board.lifecycle.reports import Report, outline
from agent_board.lifecycle.rules.positions import Position, RefusalError
from agent_board.lifecycle.rules.targeting.intents import Intent

Action = Callable[[argparse.Namespace, Paths], Report | list[Report]]


def configure(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    def command(name: str, action: Action, summary: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.add_argument("--json", action="store_true", help="print the result as JSON")
        sub.set_defaults(action=action)
        add_shared(sub)
        return sub

    start = command("start", _start, "start or resume the item that a request is about")
    _add_request(start)
    _add_take_over(start)

    go_on = command("next", _next, "get the next step")
    go_on.add_argument("item", nargs="?", default="", metavar="ID", help="an item or a batch")
    _add_reply(go_on)
    _add_take_over(go_on)

    submit = command("submit", _submit, "hand back a step's result, as JSON on stdin")
    submit.add_argument("ticket", metavar="TICKET", help="as it came with the work")

    status = command("status", _status, "see where one item, or every open item, stands")
    status.add_argument("item", nargs="?", default="", metavar="ID", help="a Story or an Epic")
    status.add_argument("--acceptance", action="store_true", help="print its acceptance too")

    approve = command("approve", _approve, "read an approval request and answer it")
    approve.add_argument("item", metavar="ID", help="a Story or an Epic")

    refine = command("refine", _refine, "send an item back to be redesigned, at any phase")
    refine.add_argument("item", metavar="ID", help="a Story or an Epic")
    refine.add_argument("reason", nargs="+", metavar="WHAT", help="what should change")

    withdraw = command("withdraw", _withdraw, "take an approval back: the item returns to its gate")
    withdraw.add_argument("item", metavar="ID", help="a Story or an Epic")

    command("batch", _batch, "advance each open Epic once")

    through = command("run", _run, "do the phases through Callee, up to the next gate")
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
    try:
        outcome: Report | list[Report] = args.action(args, paths)
    except (BoardError, OSError) as error:
        if not args.json:
            raise
        other = Position("failed", reason_of(error), "Mend that, and try again.")
        outcome = Report(
            **outline(None, error.position if isinstance(error, RefusalError) else other)
        )
    if isinstance(outcome, list):
        if args.json:
            print(json.dumps({"items": [each.as_json() for each in outcome]}, indent=2))
        else:
            person.show("\n\n".join(each.as_text() for each in outcome) or "No item is open.")
        return 0
    if args.json:
        print(json.dumps(outcome.as_json(), indent=2))
    else:
        person.show(outcome.as_text())
    return 1 if outcome.state in ("failed", "blocked", "refused") else 0


def _engine(paths: Paths) -> Engine:
    session = session_from_environment()
    return Engine(paths, Beads(os.getcwd()), Driver(*session) if session else None)


def _stdin() -> str:
    return decode(sys.stdin.buffer.read(), "stdin").removeprefix("\ufeff")


def _request(args: argparse.Namespace) -> str:
    return _stdin().replace("\r\n", "\n") if args.request == ["-"] else " ".join(args.request)


def _start(args: argparse.Namespace, paths: Paths) -> Report:
    return _engine(paths).start(
        _request(args), args.intent, args.item, args.title, take_over=args.take_over
    )


def _next(args: argparse.Namespace, paths: Paths) -> Report:
    return _engine(paths).next(args.item, args.reply, take_over=args.take_over)


def _submit(args: argparse.Namespace, paths: Paths) -> Report:
    return _engine(paths).submit(args.ticket, _stdin())


def _status(args: argparse.Namespace, paths: Paths) -> list[Report]:
    return [*_engine(paths).status(args.item, acceptance=args.acceptance)]


def _batch(args: argparse.Namespace, paths: Paths) -> Report:
    return _engine(paths).batch()


def _approve(args: argparse.Namespace, paths: Paths) -> Report:
    if not person.is_present():
        raise RefusalError(
            f"Only the person can approve {args.item}, and this is not their own terminal.",
            f"They answer on the board, send the whole prompt `approve {args.item}`, "
            "or run this themselves.",
        )
    engine = _engine(paths)
    gate = engine.open_gate(args.item)
    if not person.ask_at_gate(engine, gate):
        raise RefusalError(f"{gate.item} was not approved, and stays at its gate.", "None.")
    return Report(
        state="answered",
        item=gate.item,
        phase=gate.phase,
        message="The answer is recorded.",
        next_action=continuing(gate.item),
    )


def _refine(args: argparse.Namespace, paths: Paths) -> Report:
    if not (reason := " ".join(args.reason).strip()):
        raise RefusalError("A refinement needs a reason.", "Say what should change.")
    return _send_back(paths, args.item, reason)


def _withdraw(args: argparse.Namespace, paths: Paths) -> Report:
    return _send_back(paths, args.item, "")


def _send_back(paths: Paths, item: str, reason: str) -> Report:
    # Without a driver, since the item must not move to the session whose shell this may be.
    return Engine(paths, Beads(os.getcwd())).send_back(item, reason, relayed=inside_agent())


def _run(args: argparse.Namespace, paths: Paths) -> Report:
    agent, session = session_from_environment() or ("callee", "")
    engine = Engine(paths, Beads(os.getcwd()), Driver(agent, session, through_callee=True))
    callee = Callee(os.getcwd(), chosen_provider(paths), _permissions(args, paths), _has_terminal())
    callee.check_prerequisites()
    unwind_when_ended(as_ctrl_c=True)  # so that Callee is stopped too
    runner = Runner(engine, callee, args.check, lambda line: person.show(line, sys.stderr))
    report = engine.start(
        _request(args), args.intent, args.item, args.title, args.reply, take_over=args.take_over
    )
    if args.json or not person.is_present():
        return runner.drive(report)
    return runner.drive_with_person(report, person.ask_at_gate, person.ask_for_input)


def _permissions(args: argparse.Namespace, paths: Paths) -> str | None:
    if args.permissions and inside_agent():
        raise RefusalError(
            "An agent cannot choose Callee's permission mode.",
            f"The person sets callee_permissions in {paths.settings}.",
        )
    mode: str | None = args.permissions or read_settings(paths.settings).get("callee_permissions")
    if mode not in (None, *PERMISSION_MODES):
        raise BoardError(f'{paths.settings}: callee_permissions must be "allow" or "deny"')
    return mode


def _has_terminal() -> bool:
    """Callee asks on /dev/tty, which inside an agent belongs to the agent."""
    try:
        with open("/dev/tty", "rb"):
            return not inside_agent()
    except OSError:
        return False
