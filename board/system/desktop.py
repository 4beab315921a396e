"""The desktop, where there is one."""

import html
import os
import shutil
import sys

from agent_board.board.system.programs import output_of

_APPLESCRIPT = (
    "on run argv",
    "display notification (item 2 of argv) with title (item 1 of argv)",
    "end run",
)


def has_display() -> bool:
    return sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def can_notify() -> bool:
    return bool(shutil.which(notify_command("", "")[0]))


def notify(title: str, body: str) -> None:
    """A machine reached over ssh has no desktop, so a refusal is no news."""
    output_of(notify_command(title, body), 20)


def notify_command(title: str, body: str, platform: str = sys.platform) -> list[str]:
    """The alert's words are arguments after `--`: never an option, and never part of a script."""
    if platform == "darwin":
        script = [word for line in _APPLESCRIPT for word in ("-e", line)]
        return ["osascript", *script, "--", title, body]
    # notify-send expands backslash escapes in the body, and the desktop then reads it as markup.
    body = html.escape(body, quote=False).replace("\\", "\\\\")
    return ["notify-send", "--app-name=agent-board", "--", title, body]
