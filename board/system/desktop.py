"""The desktop, where there is one. Hooks ask whether there is, so the imports are kept light."""

import os
import sys

from agent_board.board.core.errors import BoardError, reason_of

_SECONDS = 20
_APPLESCRIPT = "display notification (item 2 of argv) with title (item 1 of argv)"
_ADVICE = {
    "osascript": "macOS shows these only if you allow Script Editor under System Settings, "
    "Notifications, and never asks for that. `brew install terminal-notifier` avoids the need.",
    "terminal-notifier": "If none shows, allow terminal-notifier under System Settings, "
    "Notifications.",
}


def has_display() -> bool:
    return sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def has_desktop() -> bool:
    """A user's service has a bus and perhaps no display. A login over ssh has a bus and no desk."""
    has_bus = os.environ.get("DBUS_SESSION_BUS_ADDRESS") and "SSH_CONNECTION" not in os.environ
    return has_display() or bool(has_bus)


def notifier() -> str:
    """The name of the program that shows notifications here; "" if none could be shown."""
    names = ("terminal-notifier", "osascript") if sys.platform == "darwin" else ("notify-send",)
    folders = os.environ.get("PATH", os.defpath).split(":") if has_desktop() else []
    for name in names:
        if any(os.access(f"{folder}/{name}", os.X_OK) for folder in folders):
            return name
    return ""


def address() -> str:
    """Where notifications go from here; "" if nowhere. A service's bus may not be the desktop's."""
    usual = f"unix:path={os.environ.get('XDG_RUNTIME_DIR', '')}/bus"
    bus = os.environ.get("DBUS_SESSION_BUS_ADDRESS") or usual
    return bus.partition(",guid=")[0] if notifier() else ""


def advice() -> str:
    """What the person may have to do before a notification shows. No exit status tells that."""
    return _ADVICE.get(notifier(), "")


def notify(program: str, title: str, body: str, *, quiet: bool = False) -> None:
    from agent_board.board.system.programs import TimedOutError, run

    try:
        done = run(notify_command(program, title, body, quiet=quiet), _SECONDS)
    except (OSError, TimedOutError) as error:
        raise BoardError(reason_of(error)) from None
    if done.returncode:
        said = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise BoardError(f"{program} failed: {said}")


def notify_command(program: str, title: str, body: str, *, quiet: bool = False) -> list[str]:
    """The alert's words are never an option, markup or part of a script."""
    if program == "terminal-notifier":
        # It reads a value as an option or a property list, unless that starts with a backslash.
        sound = [] if quiet else ["-sound", "default"]
        return [program, "-title", f"\\{title}", "-message", f"\\{body}", *sound]
    if program == "osascript":
        show = _APPLESCRIPT if quiet else f'{_APPLESCRIPT} sound name "default"'
        return [program, "-e", "on run argv", "-e", show, "-e", "end run", "--", title, body]
    import html

    # notify-send expands backslash escapes in the body, and the desktop then reads it as markup.
    body = html.escape(body, quote=False).replace("\\", "\\\\")
    urgency = f"--urgency={'low' if quiet else 'normal'}"
    return [program, "--app-name=agent-board", urgency, "--", title, body]
