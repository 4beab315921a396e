"""`agent-board doctor`: is every agent really reporting?"""

import argparse
import json
import os
import time
from typing import Any

from agent_board.board.system.paths import Paths
from agent_board.cli.wording import words_for

_FAILURES_SHOWN = 5
_WATCHER = {
    "running": "running",
    "idle": "not running; the next turn starts it",
    "view": "not running, since a live view sends the alerts",
    "off": "turned off, so only a live view sends alerts",
    "unavailable": "not started until an agent is set up and an alert can reach you",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--alert", action="store_true", help="send a test alert on each channel")


def run(args: argparse.Namespace, paths: Paths) -> int:
    from agent_board.setup_cmds.doctor import examine

    report = examine(
        paths, time.time(), words_for(paths, args.lang, "alerts") if args.alert else None
    )
    print(json.dumps(report, indent=2) if args.json else "\n".join(_lines(report)))
    return 0 if report["ok"] else 1


def _lines(report: dict[str, Any]) -> list[str]:
    broken = "does not work" if os.path.exists(report["launcher"]["path"]) else "not installed"
    works = "works" if report["launcher"]["works"] else broken
    lines = [f"Board: {report['board']}", f"Launcher: {report['launcher']['path']} ({works})"]
    lines += _alert_lines(report["alerts"]) if report["alerts"] else []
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
        lines += [f"  Note: {note}" for note in agent["notes"]]
    return [*lines, "", "No problem found." if report["ok"] else "There are problems; see above."]


def _alert_lines(alerts: dict[str, Any]) -> list[str]:
    from agent_board.setup_cmds.alerts import TITLES

    where = " and ".join(TITLES[name] for name in alerts["channels"])
    lines = [f"Alerts: {f'to {where}' if where else 'none can reach you'}"]
    for test in alerts["tests"]:
        outcome = "FAILED" if test["error"] else "sent"
        lines.append(f"  Test alert to {TITLES[test['channel']]}: {outcome}")
    lines += [f"  Note: {note}" for note in alerts["notes"]]
    pid = f" (pid {alerts['pid']})" if alerts["pid"] else ""
    return [*lines, f"Watcher: {_WATCHER[alerts['watcher']]}{pid}"]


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
