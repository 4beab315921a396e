"""A whole setup or removal, and its result."""

import difflib
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from agent_board.board.core.cleaning import redact
from agent_board.board.core.errors import BoardError
from agent_board.board.store import hook_log
from agent_board.board.store.installs import hooked_installs
from agent_board.board.store.watchers import end_watcher
from agent_board.board.system.paths import Paths
from agent_board.hooks.adoption import adopt
from agent_board.hooks.watching import start_from_command
from agent_board.setup_cmds.alerts import setup_notes
from agent_board.setup_cmds.apply import HalfDoneError, apply, backup_folder, read_only_obstacle
from agent_board.setup_cmds.doctor import missing_processes
from agent_board.setup_cmds.editing.draft import Draft, FileChange
from agent_board.setup_cmds.parts.launcher import compile_hooks
from agent_board.setup_cmds.plan import Plan, choose, obsolete, plan_removal, plan_setup
from agent_board.setup_cmds.planner import UNTRUSTED, Planner, planners

AskTrust = Callable[[Planner, Paths], bool]


@dataclass(frozen=True)
class SetupOptions:
    agents: list[str]
    remove: bool
    dry_run: bool
    trust: bool
    lang: str | None
    progress_file: str | None


def set_up(options: SetupOptions, paths: Paths, ask_trust: AskTrust | None) -> dict[str, Any]:
    """The result is what `setup --json` prints."""
    try:
        plan = _carry_out(options, paths, ask_trust)
        if not (options.remove or options.dry_run):
            _start_programs(plan)
        return _report(plan, options, paths)
    except BoardError as error:
        text = str(error) if isinstance(error, HalfDoneError) else f"{error}. Nothing was changed."
        nothing = _report(Plan([], [], [], []), options, paths)
        return nothing | {"finished": False, "applied": False, "errors": [text]}


def _carry_out(options: SetupOptions, paths: Paths, ask_trust: AskTrust | None) -> Plan:
    chosen = choose(options.agents, paths, recorded=options.remove)
    if not (chosen or options.remove or obsolete(Draft(paths).record, paths)):
        raise BoardError(f"no agent was found; name one of {', '.join(planners())}")

    def make_plan() -> Plan:
        if options.remove:
            return plan_removal(chosen, paths)
        return plan_setup(chosen, paths, _settings(options, paths))

    for planner in chosen:
        planner.trust = options.trust
    if options.dry_run:
        return make_plan()
    if ask_trust:
        for outcome in make_plan().outcomes:
            if any(problem.code == UNTRUSTED for problem in outcome.problems):
                outcome.planner.trust = ask_trust(outcome.planner, paths)
    plan = apply(make_plan, paths, removing=options.remove)
    if any(planner.is_agent for planner in chosen):
        others = {each["agent"] for each in hooked_installs(paths)} - {each.name for each in chosen}
        hook_log.clear(paths, but_for=others)
        if not os.path.exists(paths.launcher):
            end_watcher(paths)
        if not options.remove:
            compile_hooks()
            _adopt_open_sessions(plan, paths)
    return plan


def _adopt_open_sessions(plan: Plan, paths: Paths) -> None:
    for outcome in plan.outcomes:
        if count := adopt(paths, outcome.planner.name, str(outcome.planner.folder)):
            outcome.notes.append(f"Open sessions that are now on the board: {count}.")
            start_from_command(paths)
        for missing in missing_processes(outcome.planner):
            outcome.notes.append(f"{missing.text} {missing.mend}")


def _start_programs(plan: Plan) -> None:
    for outcome in plan.outcomes:
        problems, notes = outcome.planner.start()
        outcome.problems.extend(problems)
        outcome.notes.extend(notes)


def _settings(options: SetupOptions, paths: Paths) -> dict[str, str]:
    """What plain `agent-board` must know, in any shell, to show the board that hooks write."""
    settings = {"lang": options.lang} if options.lang else {}
    if options.progress_file or os.environ.get("AGENT_BOARD_FILE"):
        settings["progress_file"] = paths.progress
    return settings


def _report(plan: Plan, options: SetupOptions, paths: Paths) -> dict[str, Any]:
    agents = []
    for outcome in plan.outcomes:
        planner = outcome.planner
        is_removed = options.remove or bool(planner.why_obsolete())
        if is_removed:
            status = "removed" if outcome.changed else "absent"
        else:
            status = "unfinished" if outcome.problems else "connected"
        restart = outcome.changed and planner.after_change and not is_removed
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
    blocked = [change for change in plan.changes if options.dry_run and read_only_obstacle(change)]
    notes = [
        f"{path} is read-only. Make the changes shown for it yourself, then run this command "
        "without --dry-run."
        for path in dict.fromkeys(map(read_only_obstacle, blocked))
    ]
    shown = [change for change in plan.changes if change.is_merged or change in blocked]
    if not options.dry_run and any(change.needs_backup for change in plan.changes):
        notes.append(f"Copies of the edited files are in {backup_folder(paths)}.")
    if not (options.remove or options.dry_run) and any(o.planner.is_agent for o in plan.outcomes):
        notes += setup_notes(paths)
    other = os.environ.get("AGENT_BOARD_FILE")
    if options.remove:
        notes.append(f"The board is kept: {paths.progress}, and the data in {paths.data}.")
    elif other and options.progress_file not in (None, other):
        notes.append(f"Unset AGENT_BOARD_FILE, or `agent-board` will show {other} instead.")
    problems = [problem for outcome in plan.outcomes for problem in outcome.problems]
    return {
        "version": 1,
        "action": "remove" if options.remove else "setup",
        "applied": not options.dry_run,
        "finished": not problems and not (options.dry_run and plan.changes),
        "agents": agents,
        "changes": [
            {"path": str(change.path), "action": change.action}
            | ({"diff": _diff(change)} if options.dry_run and change in shown else {})
            for change in plan.changes
        ],
        "nextSteps": [problem.mend for problem in problems],
        "notes": notes,
        "errors": [],
    }


def _diff(change: FileChange) -> str:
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
