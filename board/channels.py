"""The ways in which an alert reaches the person: their desktop, and Apprise URLs."""

import asyncio
import html
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any

from agent_board.board.alerts import Alert, Channel
from agent_board.board.errors import BoardError

_APPLESCRIPT = (
    "on run argv",
    "display notification (item 2 of argv) with title (item 1 of argv)",
    "end run",
)
_PATIENCE = 20


def channels_for(settings: Mapping[str, Any]) -> dict[str, Channel]:
    channels: dict[str, Channel] = {}
    if settings.get("desktop_alerts", True) and shutil.which(desktop_command(Alert("", ""))[0]):
        channels["desktop"] = _in_background(_notify_desktop)
    if urls := settings.get("alert_urls"):
        channels["urls"] = _in_background(_apprise(urls, settings.get("alert_text", False)))
    return channels


def desktop_command(alert: Alert, platform: str = sys.platform) -> list[str]:
    """The alert's words are arguments after `--`: never an option, and never part of a script."""
    if platform == "darwin":
        script = [word for line in _APPLESCRIPT for word in ("-e", line)]
        return ["osascript", *script, "--", alert.title, alert.body]
    # notify-send expands backslash escapes in the body, and the desktop then reads it as markup.
    body = html.escape(alert.body, quote=False).replace("\\", "\\\\")
    return ["notify-send", "--app-name=agent-board", "--", alert.title, body]


def _notify_desktop(alert: Alert) -> None:
    """A machine reached over ssh has no desktop, so a refusal is no news."""
    try:
        command = desktop_command(alert)
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE)
    except subprocess.TimeoutExpired:
        pass


def _apprise(urls: list[str], with_text: bool) -> Callable[[Alert], None]:
    """These leave the machine, and no redactor is complete, so an agent's words are opt-in."""
    try:
        import apprise
    except ImportError:
        raise BoardError(
            "alert_urls needs Apprise: install agent-board with its extra, as agent-board[alerts]"
        ) from None
    services = apprise.Apprise()
    for number, url in enumerate(urls, 1):
        if not services.add(url):
            # The URL holds a token, so it is named by its place.
            raise BoardError(f"alert_urls: Apprise does not accept URL number {number}")

    def send(alert: Alert) -> None:
        body = alert.body if with_text else alert.plain_body
        if not services.notify(body, alert.title, body_format=apprise.NotifyFormat.TEXT):
            raise BoardError("one of alert_urls did not take it")

    return send


def _in_background(send: Callable[[Alert], None]) -> Channel:
    """On a daemon thread, so that a slow service holds up neither the board nor its exit."""

    def deliver(alert: Alert, done: Future[None]) -> None:
        try:
            send(alert)
            done.set_result(None)
        except Exception as error:
            done.set_exception(BoardError(str(error)))

    async def channel(alert: Alert) -> None:
        done: Future[None] = Future()
        done.set_running_or_notify_cancel()
        threading.Thread(target=deliver, args=(alert, done), daemon=True).start()
        await asyncio.wrap_future(done)

    return channel
