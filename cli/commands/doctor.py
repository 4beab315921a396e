"""`agent-board doctor`: is every agent really reporting?"""

import argparse
import json
import os
import time
from dataclasses import asdict
from typing import Any

from agent_board.board.core.times import utc_text
from agent_board.board.store.hook_log import adapter_faults
from agent_board.board.system.paths import Paths
from agent_board.setup_cmds.doctor import AgentHealth, examine
from agent_board.setup_cmds.planner import UNTRUSTED

_FAILURES_SHOWN = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace, paths: Paths) -> int:
    health = examine(paths, time.time())
    report = {
        "version": 1,
        "ok": not health.problems and not any(agent.problems for agent in health.agents),
        "board": paths.progress,
        "launcher": {"path": paths.launcher, "works": health.launcher_works},
        "agents": [_agent(agent) for agent in health.agents],
        "hookFailures": [{"time": utc_text(when), "text": text} for when, text in health.failures],
        "adapterFaults": adapter_faults(paths, time.time()),
        "problems": [asdict(problem) for problem in health.problems],
    }
    print(json.dumps(report, indent=2) if args.json else "\n".join(_lines(report)))
    return 0 if report["ok"] else 1


def _agent(agent: AgentHealth) -> dict[str, Any]:
    codes = {problem.code for problem in agent.problems}
    is_known = agent.installed and agent.planner.needs_trust and "unreadable" not in codes
    return {
        "agent": agent.planner.name,
        "title": agent.planner.title,
        "folder": str(agent.planner.folder),
        "hasHooks": agent.planner.is_agent,
        "installed": agent.installed,
        "trusted": UNTRUSTED not in codes if is_known else None,
        "lastEvent": utc_text(agent.last_event) if agent.last_event else None,
        "setupCommand": agent.planner.command(),
        "problems": [asdict(problem) for problem in agent.problems],
    }


def _lines(report: dict[str, Any]) -> list[str]:
    broken = "does not work" if os.path.exists(report["launcher"]["path"]) else "not installed"
    works = "works" if report["launcher"]["works"] else broken
    lines = [f"Board: {report['board']}", f"Launcher: {report['launcher']['path']} ({works})"]
    lines += [
        f"Hook failure at {failure['time']}: {failure['text']}"
        for failure in report["hookFailures"][-_FAILURES_SHOWN:]
    ]
    faults = report["adapterFaults"][-_FAILURES_SHOWN:]
    lines += [f"An agent's own records were not understood: {fault}" for fault in faults]
    lines += _problem_lines(report["problems"])
    for agent in report["agents"]:
        lines += ["", f"{agent['title']} ({agent['folder']}): {_summary(agent)}"]
        lines += _problem_lines(agent["problems"])
    return [*lines, "", "No problem found." if report["ok"] else "There are problems; see above."]


def _summary(agent: dict[str, Any]) -> str:
    if not agent["installed"]:
        return f"not set up; to connect it, run: {agent['setupCommand']}"
    facts = ["installed"]
    if agent["trusted"] is not None:
        facts.append("trusted" if agent["trusted"] else "not trusted")
    if agent["hasHooks"]:
        facts.append(f"last event {agent['lastEvent']}" if agent["lastEvent"] else "no event yet")
    return ", ".join(facts)


def _problem_lines(problems: list[dict[str, str]]) -> list[str]:
    return [f"  Problem: {each['text']}\n  To mend: {each['mend']}" for each in problems]
