"""Checking a setup without changing it."""

import os
import shlex
from dataclasses import asdict
from typing import Any

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.core.times import utc_text
from agent_board.board.language import Words
from agent_board.board.store import hook_log
from agent_board.board.store.sidecars import read_sessions
from agent_board.board.system.disks import is_read_only_mount
from agent_board.board.system.paths import Paths
from agent_board.board.system.programs import output_of
from agent_board.hooks.adoption import first_prompts, missing_sessions, untied_processes
from agent_board.hooks.agents.shared.catching_up import observe
from agent_board.setup_cmds import prism_names
from agent_board.setup_cmds.alerts import examine_alerts
from agent_board.setup_cmds.editing.draft import Draft, Problem
from agent_board.setup_cmds.ownership import ownership_problems
from agent_board.setup_cmds.parts.launcher import launcher_values, read_launcher, render_launcher
from agent_board.setup_cmds.plan import choose, find_install, install
from agent_board.setup_cmds.planner import UNTRUSTED, Planner


def examine(paths: Paths, now: float, test_alert_in: Words | None = None) -> dict[str, Any]:
    """The result is what `doctor --json` prints."""
    alerts = None
    foreign = ownership_problems(paths)
    try:
        failures = hook_log.recent_failures(paths, now)
        agents, launcher_works, problems = _examine(paths, now)
        alerts, about_alerts = examine_alerts(paths, test_alert_in)
        problems += about_alerts
    except (BoardError, OSError) as error:
        failures, agents, launcher_works = [], [], False
        problems = [Problem("unreadable", f"{reason_of(error)}.", "agent-board setup")]
    return {
        "version": 1,
        "ok": not (foreign or problems or any(agent["problems"] for agent in agents)),
        "board": paths.progress,
        "launcher": {"path": paths.launcher, "works": launcher_works},
        "alerts": alerts,
        "agents": agents,
        "hookFailures": [{"time": utc_text(when), "text": text} for when, text in failures],
        "adapterFaults": hook_log.adapter_faults(paths, now),
        "problems": [asdict(problem) for problem in foreign + problems],
    }


def _examine(paths: Paths, now: float) -> tuple[list[dict[str, Any]], bool, list[Problem]]:
    """Each agent's report, whether the launcher works, and the problems of no one agent."""
    board_problems = _board_problems(paths)
    sessions = [] if board_problems else read_sessions(paths)[0]
    sessions.sort(key=lambda session: session["updated"])
    for session in sessions:
        if not session["endedAt"]:
            observe(session, log_in=paths)  # `--json` writes nothing, so it logged no fault.
    last_events = {session["agent"]: session["updated"] for session in sessions}
    agents = [
        _agent_report(planner, last_events.get(planner.name))
        for planner in choose([], paths, recorded=True)
    ]
    hooked = [agent for agent in agents if agent["installed"] and agent["hasHooks"]]
    if not hooked:
        return agents, False, [Problem("not_set_up", "No agent is set up.", "agent-board setup")]
    mend = hooked[0]["setupCommand"]
    works = output_of([paths.launcher, "--check"], 60).strip() == "ok"
    problems = [*_launcher_problems(paths, works, mend), *board_problems]
    lasting = hook_log.lasting_failures(paths, sessions, now)
    commands = {agent["agent"]: agent["setupCommand"] for agent in hooked}
    for agent, reason in {hook_log.agent_of(reason): reason for _, reason in lasting}.items():
        text = f"A hook failed, and has not worked since: {reason}"
        problems.append(Problem("hook_failures", text, commands.get(agent, mend)))
    return agents, works, problems


def _agent_report(planner: Planner, last_event: float | None) -> dict[str, Any]:
    draft = Draft(planner.paths)
    installed = find_install(draft.record, planner) is not None
    problems, notes = _problems_and_notes(draft, planner) if installed else ([], [])
    problems += _missing_sessions(planner) if installed else []
    codes = {problem.code for problem in problems}
    knows_trust = installed and planner.needs_trust and "unreadable" not in codes
    return {
        "agent": planner.name,
        "title": planner.title,
        "folder": str(planner.folder),
        "hasHooks": planner.is_agent,
        "installed": installed,
        "trusted": UNTRUSTED not in codes if knows_trust else None,
        "lastEvent": utc_text(last_event) if last_event else None,
        "setupCommand": planner.command(),
        "problems": [asdict(problem) for problem in problems],
        "notes": notes,
    }


def _problems_and_notes(draft: Draft, planner: Planner) -> tuple[list[Problem], list[str]]:
    """An agent is in order when setup would change nothing and have nothing to add."""
    if reason := planner.why_obsolete():
        return [Problem("out_of_date", reason, planner.command())], []
    try:
        outcome = install(draft, planner)
    except BoardError as error:
        mend = f"Correct that file, then run: {planner.command()}"
        return [Problem("unreadable", f"{error}.", mend)], []
    if outcome.changed:
        text = f"Our entries are missing or out of date in {', '.join(map(str, outcome.changed))}."
        stale = Problem("out_of_date", text, planner.command())
        causes = [
            *planner.explain_changes(),
            *prism_names.shadowing(draft, planner, outcome.changed),
        ]
        return [*(causes or [stale]), *outcome.problems], outcome.notes
    problems, notes = planner.check()
    return outcome.problems + problems, outcome.notes + notes


def _missing_sessions(planner: Planner) -> list[Problem]:
    problems = []
    for found in missing_sessions(planner.paths, planner.name, str(planner.folder)):
        for prompt in first_prompts(planner.name, found["transcript"])[:1]:
            title = clean(found.get("name") or prompt["text"], limit=60)
            text = f"The open session “{title}” in {clean(found['cwd'])} is not on the board."
            problems.append(Problem("missing_session", text, planner.command()))
    return problems + missing_processes(planner)


def missing_processes(planner: Planner) -> list[Problem]:
    return [
        Problem(
            "missing_process",
            f"{planner.title} is running in {clean(process['cwd'])} (pid {process['pid']}), "
            "but the board cannot tell which session it has open.",
            "Restart it, and resume the session.",
        )
        for process in untied_processes(planner.paths, planner.name, str(planner.folder))
    ]


def _launcher_problems(paths: Paths, works: bool, mend: str) -> list[Problem]:
    text = (Draft(paths).read(paths.launcher) or b"").decode(errors="replace")
    found, wanted = read_launcher(text), launcher_values(paths)
    python, board = found.get("python"), found.get("progress")
    problems = []
    if python and not os.path.exists(python):
        problems.append(Problem("launcher_broken", f"The hooks' Python, {python}, is gone.", mend))
    elif not works or not python:
        problems.append(Problem("launcher_broken", f"{paths.launcher} does not run.", mend))
    elif text != render_launcher({**wanted, "python": python, "progress": board or ""}).decode():
        text = f"Hooks run another install or release of agent-board, with {python}."
        problems.append(Problem("launcher_stale", text, mend))
    if board and os.path.realpath(board) != os.path.realpath(paths.progress):
        text = f"Hooks write {board}, but this command reads {paths.progress}."
        switch = f"{mend} --progress-file {shlex.quote(paths.progress)}"
        problems.append(Problem("other_board", text, switch))
    return problems


def _board_problems(paths: Paths) -> list[Problem]:
    """A hook that cannot write cannot log that either."""
    folder = paths.sessions
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    # Unlike the board's notice, this also counts a sandbox's read-only mount.
    if os.path.isdir(folder) and os.access(folder, os.W_OK):
        folder = hook_log.unwritable_folder(paths)
    if not folder:
        return []
    mend = f"Free some disk space, or run: chmod u+w {shlex.quote(folder)}"
    if is_read_only_mount(folder):
        mend = "Mount it writable. If this shell is in an agent's sandbox, run doctor outside it."
    return [Problem("board_read_only", f"Hooks cannot write in {folder}.", mend)]
