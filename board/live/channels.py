"""The ways in which an alert reaches the person: their desktop, and Apprise URLs."""

import json
import sys
from collections.abc import Mapping
from functools import partial
from typing import Any

from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.core.page_links import page_link
from agent_board.board.live import apprise_sender
from agent_board.board.live.alerts import Channel
from agent_board.board.live.news import Alert
from agent_board.board.store import watchers
from agent_board.board.store.settings import usable_settings
from agent_board.board.system import desktop, programs
from agent_board.board.system.paths import Paths

_SECONDS = 30


def alert_settings(paths: Paths) -> tuple[dict[str, Any], str]:
    """With their first mistake, or "". A typo silences no more than it must."""
    try:
        return usable_settings(paths.settings)
    except (BoardError, OSError) as error:
        lines = watchers.setting_lines(paths)
        return {"desktop_alerts": "desktop_alerts=false" not in lines}, reason_of(error)


def channels_for(settings: Mapping[str, Any]) -> dict[str, Channel]:
    channels = {}
    if settings.get("desktop_alerts", True) and (program := desktop.notifier()):
        channels["desktop"] = Channel(partial(_show, program))
    # One for each URL, so that an alert is sent again only where it failed.
    for number, url in enumerate(settings.get("alert_urls", ()), 1):
        name = f"urls {number}" if number > 1 else "urls"
        channels[name] = Channel(partial(_post, settings, {number: url}), is_far=True)
    return channels


def kind_of(channel: str) -> str:
    """All the URLs are one kind, "urls"."""
    return channel.partition(" ")[0]


def fault_in_urls(settings: Mapping[str, Any]) -> str:
    """Why `alert_urls` cannot work, or "". This loads Apprise, and sends nothing."""
    urls = dict(enumerate(settings.get("alert_urls", ()), 1))
    return apprise_sender.send(urls, None) if urls else ""


def _show(program: str, alert: Alert) -> None:
    desktop.notify(program, alert.title, alert.body, quiet=alert.quiet)


def _post(settings: Mapping[str, Any], urls: dict[int, str], alert: Alert) -> None:
    """These leave the machine, and no redactor is complete, so an agent's words are opt-in."""
    body = alert.body if settings.get("alert_text") else alert.plain_body
    if page_url := settings.get("page_url"):
        body += f"\n{page_link(page_url, session=alert.session, card=alert.card)}"
    message = {
        "title": alert.title,
        "body": body,
        "notify_type": "info" if alert.quiet else "warning",
    }
    # On standard input, since other users can read a command line, and the URLs hold tokens.
    given = json.dumps({"path": sys.path, "urls": urls, "message": message})
    command = [sys.executable, "-I", "-S", "-X", "utf8", apprise_sender.__file__]
    try:
        done = programs.run(command, _SECONDS, given=given, detached=True)
    except programs.TimedOutError:
        raise BoardError("alert_urls: a service did not answer") from None
    if done.returncode:
        raise BoardError(done.stderr.strip().rpartition("\n")[2] or "Apprise was stopped")
