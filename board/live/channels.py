"""The ways in which an alert reaches the person: their desktop, and Apprise URLs."""

import asyncio
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any

from agent_board.board.core.errors import BoardError
from agent_board.board.live.alerts import Alert, Channel
from agent_board.board.system import desktop


def channels_for(settings: Mapping[str, Any]) -> dict[str, Channel]:
    channels: dict[str, Channel] = {}
    if settings.get("desktop_alerts", True) and desktop.can_notify():
        channels["desktop"] = _in_background(lambda alert: desktop.notify(alert.title, alert.body))
    if urls := settings.get("alert_urls"):
        channels["urls"] = _in_background(_apprise(urls, settings.get("alert_text", False)))
    return channels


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
