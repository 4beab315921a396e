"""`agent-board setup`: connect agents to the board, or disconnect them."""

import argparse
import difflib
import json
import os
import sys
from dataclasses import asdict
from typing import Any

from agent_board.board import hook_log
from agent_board.board.cleaning import redact
from agent_board.board.errors import BoardError
from agent_board.board.installs import hooked_installs
from agent_board.board.paths import Paths
from agent_board.setup_cmds.apply import HalfDoneError, apply, backup_folder, read_only_obstacle
from agent_board.setup_cmds.draft import Change
from agent_board.setup_cmds.launcher import compile_hooks
from agent_board.setup_cmds.plan import Plan, choose, plan_removal, plan_setup
from agent_board.setup_cmds.planner import UNTRUSTED, Planner, planners

_STATUS_WORDS = {
    "connected": "set up",
    "unfinished": "NOT finished",
    "removed": "removed",
    "absent": "nothing to remove",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "agents",
        nargs="*",
        metavar="AGENT",
        help=f"{', '.join(planners())}; by default every agent found",
    )
    parser.add_argument("--dry-run", action="store_true", help="show a diff and change nothing")
    parser.add_argument("--remove", action="store_true", help="undo setup; keep the board's data")
    parser.add_argument("--trust", action="store_true", help="mark our hooks as trusted in Codex")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace, paths: Paths) -> int:
    try:
        report = _report(_carry_out(args, paths), args, paths)
    except BoardError as error:
        text = str(error) if isinstance(error, HalfDoneError) else f"{error}. Nothing was changed."
        if not args.json:
            raise BoardError(text) from None
        report = _report(Plan([], [], [], []), args, paths)
        report |= {"finished": False, "applied": False, "errors": [text]}
    print(json.dumps(report, indent=2) if args.json else "\n".join(_lines(report)))
    return 1 if report["errors"] else 0


def _carry_out(args: argparse.Namespace, paths: Paths) -> Plan:
    chosen = choose(args.agents, paths, recorded=args.remove)
    if not chosen and not args.remove:
        raise BoardError(f"no agent was found; name one of {', '.join(planners())}")

    def make_plan() -> Plan:
        if args.remove:
            return plan_removal(chosen, paths)
        return plan_setup(chosen, paths, _settings(args, paths))

    for planner in chosen:
        planner.trust = args.trust
    if args.dry_run:
        return make_plan()
    if not args.json and sys.stdin.isatty() and sys.stdout.isatty():
        for outcome in make_plan().outcomes:
            if any(problem.code == UNTRUSTED for problem in outcome.problems):
                outcome.planner.trust = _ask_trust(outcome.planner, paths)
    plan = apply(make_plan, paths)
    if any(planner.is_agent for planner in chosen):
        others = {each["agent"] for each in hooked_installs(paths)} - {each.name for each in chosen}
        hook_log.clear(paths, but_for=others)
        if not args.remove:
            compile_hooks()
    return plan


def _settings(args: argparse.Namespace, paths: Paths) -> dict[str, str]:
    """What plain `agent-board` must know, in any shell, to show the board that hooks write."""
    settings = {"lang": args.lang} if args.lang else {}
    if args.progress_file or os.environ.get("AGENT_BOARD_FILE"):
        settings["progress_file"] = paths.progress
    return settings


def _ask_trust(planner: Planner, paths: Paths) -> bool:
    print(f"{planner.title} runs only hooks that you trust. Ours run {paths.launcher}.")
    try:
        return input("Trust agent-board's hooks? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


def _report(plan: Plan, args: argparse.Namespace, paths: Paths) -> dict[str, Any]:
    agents, notes = [], []
    for outcome in plan.outcomes:
        planner = outcome.planner
        if args.remove:
            status = "removed" if outcome.changed else "absent"
        else:
            status = "unfinished" if outcome.problems else "connected"
        restart = outcome.changed and planner.after_change and not args.remove
        agents.append(
            {
                "agent": planner.name,
                "title": planner.title,
                "folder": str(planner.folder),
                "status": status,
                "problems": [asdict(problem) for problem in outcome.problems],
                "notes": [*outcome.notes, *([planner.after_change] if restart else [])],
            }
        )
    blocked = [change for change in plan.changes if args.dry_run and read_only_obstacle(change)]
    notes += [
        f"{path} is read-only. Make the changes shown for it yourself, then run this command "
        "without --dry-run."
        for path in dict.fromkeys(map(read_only_obstacle, blocked))
    ]
    shown = [change for change in plan.changes if change.is_merged or change in blocked]
    if not args.dry_run and any(change.needs_backup for change in plan.changes):
        notes.append(f"Copies of the edited files are in {backup_folder(paths)}.")
    if args.remove:
        notes.append(f"The board is kept: {paths.progress}, and the data in {paths.data}.")
    elif (other := os.environ.get("AGENT_BOARD_FILE")) and args.progress_file not in (None, other):
        notes.append(f"Unset AGENT_BOARD_FILE, or `agent-board` will show {other} instead.")
    problems = [problem for outcome in plan.outcomes for problem in outcome.problems]
    return {
        "version": 1,
        "action": "remove" if args.remove else "setup",
        "applied": not args.dry_run,
        "finished": not problems and not (args.dry_run and plan.changes),
        "agents": agents,
        "changes": [
            {"path": str(change.path), "action": change.action}
            | ({"diff": _diff(change)} if args.dry_run and change in shown else {})
            for change in plan.changes
        ],
        "nextSteps": [problem.mend for problem in problems],
        "notes": notes,
        "errors": [],
    }


def _diff(change: Change) -> str:
    """Redacted, and without context lines: these files may hold the person's keys."""
    old, new = ((data or b"").decode(errors="replace") for data in (change.before, change.after))
    lines = list(
        difflib.unified_diff(
            old.splitlines(),
            new.splitlines(),
            os.devnull if change.before is None else str(change.path),
            os.devnull if change.after is None else str(change.path),
            n=0,
            lineterm="",
        )
    )
    # An added line holds only our text and that of removed lines. Ours may have to be copied.
    has_secret = any(redact(line) != line for line in lines[2:] if line.startswith("-"))
    return "\n".join(map(redact, lines) if has_secret else lines)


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
        lines += [
            "",
            "Setup is not finished. Next:",
            *(f"  {step}" for step in report["nextSteps"]),
        ]
    elif report["action"] == "setup":
        lines += [
            "",
            "Done. `agent-board` shows the board; `agent-board doctor` checks this setup.",
        ]
    return lines
