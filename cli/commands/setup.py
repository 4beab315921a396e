"""`agent-board setup`: connect agents to the board, or disconnect them."""

from __future__ import annotations

import argparse
import json
import pkgutil
import sys
from typing import TYPE_CHECKING, Any

from agent_board.board.core.errors import BoardError
from agent_board.board.system.paths import Paths
from agent_board.setup_cmds import agents

if TYPE_CHECKING:
    from agent_board.setup_cmds.planner import Planner

_STATUS_WORDS = {
    "connected": "set up",
    "unfinished": "NOT finished",
    "removed": "removed",
    "absent": "nothing to remove",
}
_DONE = "Done. `agent-board` shows the board; `agent-board doctor` checks this setup."


def configure(parser: argparse.ArgumentParser) -> None:
    # By their modules' names, since help and completion should not wait for them to import.
    names = [each.name for each in pkgutil.iter_modules(agents.__path__) if each.name[0] != "_"]
    parser.add_argument(
        "agents",
        nargs="*",
        metavar="AGENT",
        help=f"{', '.join(names)}; by default every agent found",
    )
    parser.add_argument("--dry-run", action="store_true", help="show a diff and change nothing")
    parser.add_argument("--remove", action="store_true", help="undo setup; keep the board's data")
    parser.add_argument("--trust", action="store_true", help="mark our hooks as trusted in Codex")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace, paths: Paths) -> int:
    from agent_board.setup_cmds.setup import SetupOptions, set_up

    is_attended = not args.json and sys.stdin.isatty() and sys.stdout.isatty()
    options = SetupOptions(
        args.agents, args.remove, args.dry_run, args.trust, args.lang, args.progress_file
    )
    report = set_up(options, paths, _ask_trust if is_attended else None)
    if report["errors"] and not args.json:
        raise BoardError(report["errors"][0])
    print(json.dumps(report, indent=2) if args.json else "\n".join(_lines(report)))
    return 1 if report["errors"] else 0


def _ask_trust(planner: Planner, paths: Paths) -> bool:
    print(f"{planner.title} runs only hooks that you trust. Ours run {paths.launcher}.")
    try:
        return input("Trust agent-board's hooks? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


def _lines(report: dict[str, Any]) -> list[str]:
    lines = [
        change.get("diff") or f"{change['action']:6} {change['path']}"
        for change in report["changes"]
    ] or ["No file needs to change."]
    when = "" if report["applied"] else ", after this"
    for agent in report["agents"]:
        status = _STATUS_WORDS[agent["status"]]
        lines += ["", f"{agent['title']} ({agent['folder']}){when}: {status}"]
        lines += [f"  {problem['text']}" for problem in agent["problems"]]
        lines += [f"  {note}" for note in agent["notes"]]
    if report["notes"]:
        lines += ["", *report["notes"]]
    if not report["applied"]:
        lines += ["", "Dry run: nothing was changed."]
    elif report["nextSteps"]:
        lines += ["", "Setup is not finished. Next:"]
        lines += [f"  {step}" for step in report["nextSteps"]]
    elif report["action"] == "setup":
        lines += ["", _DONE]
    return lines
