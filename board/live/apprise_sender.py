"""Sends one alert through Apprise. It runs as a script, since Apprise would double the watcher's
memory, and so it imports nothing of ours.
"""

import json
import sys
from typing import Any


def send(urls: dict[int, str], message: dict[str, Any] | None) -> str:
    """What went wrong, or "". With no message it only checks the URLs.

    A URL holds a token, so it is named by its number, and Apprise's own log is not passed on.
    """
    try:
        import apprise
    except ImportError:
        return "alert_urls needs Apprise, which comes with the extra agent-board[alerts]"
    faults = []
    for number, url in urls.items():
        service = apprise.Apprise()
        if not service.add(url):
            faults.append(f"Apprise does not accept URL number {number}")
        elif message and not service.notify(**message, body_format=apprise.NotifyFormat.TEXT):
            faults.append(f"URL number {number} could not be reached, or refused the alert")
    return f"alert_urls: {'; '.join(faults)}" if faults else ""


if __name__ == "__main__":
    given = json.load(sys.stdin)
    sys.path[:] = given["path"]
    sys.exit(send(given["urls"], given["message"]) or 0)
