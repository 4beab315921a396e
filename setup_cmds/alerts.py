"""What setup and doctor do and say about alerts."""

import time
from collections.abc import Mapping
from typing import Any

from agent_board.board.language import Words
from agent_board.board.live.alerts import deliver
from agent_board.board.live.channels import alert_settings, channels_for, fault_in_urls, kind_of
from agent_board.board.live.news import Alert
from agent_board.board.store import watchers
from agent_board.board.store.announcements import Announcements
from agent_board.board.store.settings import read_settings
from agent_board.board.system import desktop
from agent_board.board.system.paths import Paths
from agent_board.setup_cmds.editing.draft import Problem

TEST_COMMAND = "agent-board doctor --alert"
TITLES = {"desktop": "the desktop", "urls": "alert_urls"}
_MENDS = {
    "desktop": "Start a notification service, or set desktop_alerts = false. "
    f"Then run: {TEST_COMMAND}",
    "urls": f"Check alert_urls and the network, then run: {TEST_COMMAND}",
    "watcher": "Mend that cause. The next turn starts a new watcher, which tries again.",
}


def setup_notes(paths: Paths) -> list[str]:
    settings, mistake = alert_settings(paths)
    notes = _where_alerts_go(paths, settings)
    if mistake:  # The files are written by now, so this is no refusal.
        notes.append(f"{mistake}. Until you correct that, some alerts may not be sent.")
    return notes


def _where_alerts_go(paths: Paths, settings: Mapping[str, Any]) -> list[str]:
    if not (channels := channels_for(settings)):
        return [f"No alert can reach you yet. {_how_to_get_a_channel(paths, settings)}"]
    where = " and ".join(TITLES[kind] for kind in _kinds(channels))
    if watchers.is_turned_off(paths):
        return [f"Alerts go to {where} only while a live view is open: the watcher is turned off."]
    notes = [
        f"Alerts are on: they go to {where}, with no view open. `{TEST_COMMAND}` sends a test; "
        f"`watcher = false` in {paths.settings} turns this off."
    ]
    return [*notes, *filter(None, (fault_in_urls(settings), _advice(channels)))]


def examine_alerts(paths: Paths, test_in: Words | None) -> tuple[dict[str, Any], list[Problem]]:
    """With `test_in`, it first sends a test alert in that language on each channel."""
    settings = read_settings(paths.settings)
    channels, tests, problems = channels_for(settings), dict[str, str](), []
    if test_in:
        need = test_in["alertNeed.test"]
        alert = Alert(test_in["alert.test"], need, need)
        for name, channel in channels.items():
            error = deliver(paths, name, channel, alert)
            tests[kind_of(name)] = tests.get(kind_of(name)) or error
    if test_in and not channels:
        mend = _how_to_get_a_channel(paths, settings)
        problems.append(Problem("no_alerts", "There is nowhere to send an alert.", mend))
    failures = Announcements(paths).failures(time.time())
    if "urls" not in map(kind_of, channels.keys() & failures) and (
        fault := fault_in_urls(settings)
    ):
        failures["urls"] = fault
    for name in (*channels, "watcher"):
        if name in failures:
            text = f"An alert was not sent: {failures[name]}"
            problems.append(Problem("alert_failed", text, _MENDS[kind_of(name)]))
    pid = watchers.watcher_pid(paths)
    report = {
        "channels": _kinds(channels),
        "watcher": "running" if pid is not None else _why_no_watcher(paths),
        "pid": pid or None,
        "tests": [{"channel": name, "error": error or None} for name, error in tests.items()],
        "notes": list(filter(None, [_advice(channels)])),
    }
    if not channels and not test_in:
        report["notes"] = [_how_to_get_a_channel(paths, settings)]
    return report, problems


def _kinds(channels: Mapping[str, object]) -> list[str]:
    return list(dict.fromkeys(map(kind_of, channels)))


def _why_no_watcher(paths: Paths) -> str:
    if watchers.is_turned_off(paths):
        return "off"
    if not watchers.is_wanted(paths):
        return "unavailable"
    return "view" if watchers.is_viewed(paths) else "idle"


def _advice(channels: Mapping[str, object]) -> str:
    return desktop.advice() if "desktop" in channels else ""


def _how_to_get_a_channel(paths: Paths, settings: Mapping[str, Any]) -> str:
    phone = f"For a phone or a chat, set alert_urls in {paths.settings}."
    if not settings.get("desktop_alerts", True):
        return f"desktop_alerts is false. {phone}"
    if not desktop.has_desktop():
        return f"This shell has no desktop. {phone}"
    return f"For the desktop, install notify-send (libnotify-bin on Debian and Ubuntu). {phone}"
