"""Who is sending the board's alerts: a live view, the watcher or nobody. Hooks load this."""

from __future__ import annotations

import os
import time

from agent_board.board.core.digest import digest
from agent_board.board.system import desktop, files
from agent_board.board.system.locks import Lease, is_leased

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.system.paths import Paths

RUN, START = "--watcher", "--start-watcher"  # the launcher's arguments
_SILENT_VIEW = 10  # seconds, after which a view is taken to be suspended
_NO_DESKTOP = "no-desktop"
# A launcher of a release that has no watcher would take `START` for a hook, and log a failure.
_NO_HOOK = {"AGENT_BOARD_DISABLE": "1"}


def is_wanted(paths: Paths) -> bool:
    """Whether a watcher that started here could tell anyone.

    A TOML parser would double a hook's time, so this goes by the lines. The watcher reads them
    properly.
    """
    if paths.is_sandboxed or is_turned_off(paths) or not os.path.exists(paths.launcher):
        return False
    lines = setting_lines(paths)
    has_urls = any(line.startswith("alert_urls=") and line != "alert_urls=[]" for line in lines)
    return has_urls or ("desktop_alerts=false" not in lines and bool(desktop.notifier()))


def is_turned_off(paths: Paths) -> bool:
    return os.environ.get("AGENT_BOARD_WATCHER") == "0" or "watcher=false" in setting_lines(paths)


def setting_lines(paths: Paths) -> set[str]:
    """Without their spaces, quotes and comments."""
    text = files.read_loosely(paths.settings)
    bare = text.translate(dict.fromkeys(map(ord, " \t\"'\ufeff")))
    return {line.partition("#")[0] for line in bare.splitlines()}


def start_watcher(paths: Paths, command: list[str]) -> None:
    """Unless something is watching, or nobody could be told. It does not wait for the watcher."""
    if is_leased(paths.watcher_lock):
        if not (_would_reach_further(paths) and is_wanted(paths)):
            return
        files.remove(paths.watcher_lock)
    if is_wanted(paths) and not is_viewed(paths) and (lease := Lease.take(paths.watcher_lock)):
        from agent_board.board.system.detaching import detach

        try:
            detach(command, lease.descriptor)
        finally:
            os.close(lease.descriptor)  # The watcher's copy keeps the lock.
    elif is_leased(paths.watcher_lock) is False:
        files.remove(paths.watcher_lock)  # Or every tool call would try again.


def summon_watcher(paths: Paths) -> None:
    """For anything but a hook. The launcher starts it, so that it is of the hooks' own install."""
    if is_wanted(paths):
        from agent_board.board.system.programs import output_of

        output_of([paths.launcher, START], 10, _NO_HOOK)


def summon_watcher_on_exit(paths: Paths) -> int:
    """The same, once the returned descriptor is closed, which even `kill -9` does."""
    from agent_board.board.system.detaching import HANDED_OVER, detach

    reading, writing = os.pipe()
    script = f'read -r nothing <&{HANDED_OVER}; exec "$0" {START} {HANDED_OVER}<&-'
    try:
        os.waitpid(detach(["/bin/sh", "-c", script, paths.launcher], reading, _NO_HOOK), 0)
    finally:
        os.close(reading)
    return writing


def sign(lease: Lease) -> None:
    os.write(lease.descriptor, f"{os.getpid()} {_reach()}\n".encode())


def watcher_pid(paths: Paths) -> int | None:
    """None if none runs; 0 while it is starting."""
    if not is_leased(paths.watcher_lock):
        return None
    return next((int(word) for word in _holder(paths) if word.isdecimal()), 0)


def end_watcher(paths: Paths, seconds: float = 10) -> None:
    """Wait until it has gone. A signal could reach another process, from another container."""
    ending = f"{paths.watcher_lock}.{os.getpid()}"
    try:
        os.rename(paths.watcher_lock, ending)
    except FileNotFoundError:
        return
    deadline = time.monotonic() + seconds
    while is_leased(ending) and time.monotonic() < deadline:
        time.sleep(0.05)
    files.remove(ending)


def view_file(paths: Paths) -> str:
    """A view holds a lease on this, and touches it, for as long as it does the watcher's job."""
    return f"{paths.views}/{os.urandom(4).hex()}.{digest(paths.progress)}.{_reach()}"


def is_viewed(paths: Paths) -> bool:
    """Whether a live view sends all the alerts that a watcher started here would."""
    board = digest(paths.progress)
    for name in files.list_folder(paths.views, ""):
        path = f"{paths.views}/{name}"
        is_silent = abs(time.time() - files.modified_at(path)) > _SILENT_VIEW
        reaches_as_far = _reach() in (name.rpartition(".")[2], _NO_DESKTOP)
        if is_silent and not is_leased(path):
            files.remove(path)
        elif board in name and reaches_as_far and not is_silent and is_leased(path):
            return True
    return False


def _would_reach_further(paths: Paths) -> bool:
    """Than the running watcher, which may have been started over ssh or in an earlier login."""
    theirs, ours = _holder(paths)[1:], _reach()
    if theirs in ([], [ours]) or ours == _NO_DESKTOP:
        return False
    from agent_board.board.store.announcements import Announcements

    return theirs == [_NO_DESKTOP] or "desktop" in Announcements(paths).failures(time.time())


def _reach() -> str:
    return f"desktop-{digest(address)}" if (address := desktop.address()) else _NO_DESKTOP


def _holder(paths: Paths) -> list[str]:
    return files.read_loosely(paths.watcher_lock).split()
