"""What each `agent-board lifecycle` command does."""

import argparse
import json
import os
import sys
from collections.abc import Callable

from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.store.settings import read_settings
from agent_board.board.system.files import decode
from agent_board.board.system.paths import Paths
from agent_board.board.system.signals import unwind_when_ended
from agent_board.cli.commands import lifecycle_person as person
from agent_board.hooks.agents.shared.registry import inside_agent, session_from_environment
from agent_board.lifecycle.beads import Beads
from agent_board.lifecycle.callee import PERMISSION_MODES
from agent_board.lifecycle.callee.pack import chosen_provider
from agent_board.lifecycle.callee.program import Callee
from agent_board.lifecycle.callee.runner import Runner
from agent_board.lifecycle.engine import Engine, continuing
from agent_board.lifecycle.posting import Driver
from agent_board.lifecycle.reports import Report, outline
from agent_board.lifecycle.rules.positions import Position, RefusalError


def run(args: argparse.Namespace, paths: Paths) -> int:
    try:
        outcome = _ACTIONS[args.action](args, paths)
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


_ACTIONS: dict[str, Callable[[argparse.Namespace, Paths], Report | list[Report]]] = {
    "start": _start,
    "next": _next,
    "submit": _submit,
    "status": _status,
    "approve": _approve,
    "refine": _refine,
    "withdraw": _withdraw,
    "batch": _batch,
    "run": _run,
}
