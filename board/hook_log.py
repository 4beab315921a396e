"""Where hooks record their failures, since they must not show them to the agent."""

from __future__ import annotations

import os
import sys

from agent_board.board import files, installs
from agent_board.board.cleaning import clean
from agent_board.board.times import DAY, MINUTE, parse_time, utc_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from agent_board.board.paths import Paths
    from agent_board.board.shapes import Session

    Failure = tuple[float, str]

_KEPT_LINES = 50
_TAIL_BYTES = 65536


def record_failure(paths: Paths, reason: str, now: float) -> None:
    """A `reason` that starts with "AGENT: " is that agent's."""
    # Rounded up, so that the event that failed never passes for a later one that worked.
    seconds, milliseconds = divmod(int(now * 1000) + 1, 1000)
    when = f"{utc_text(seconds)[:-1]}.{milliseconds:03}Z"
    lines = [*_lines(paths.hook_log), f"{when} {clean(reason, os.path.expanduser('~'))}"]
    # One agent's many failures must not push out another's last.
    last = {agent_of(line.partition(" ")[2]): line for line in lines}.values()
    older = [line for line in last if line not in lines[-_KEPT_LINES:]]
    _write(paths, older[-_KEPT_LINES:] + lines[-_KEPT_LINES:])


def agent_of(reason: str) -> str:
    """Whose failure it was; "" if that is not known."""
    first = reason.partition(" ")[0]
    return first[:-1] if first.endswith(":") else ""


def recent_failures(paths: Paths, now: float) -> list[Failure]:
    """The last day's failures, the launcher's included, oldest first."""
    failures = []
    for line in _lines(paths.hook_log):
        when, _, reason = line.partition(" ")
        # A time in whole seconds was rounded down.
        failures.append(((parse_time(when) or 0) + ("." not in when), reason))
    for line in _lines(paths.launcher_log)[-1:]:
        failures.append((os.path.getmtime(paths.launcher_log), line))
    return sorted(failure for failure in failures if now - failure[0] < DAY)


def lasting_failures(paths: Paths, sessions: list[Session], now: float) -> list[Failure]:
    """The recent failures after which no hook of the same agent has worked.

    A hook that works saves the time in its sidecar, so it need not look at the log.
    """
    if not (failures := recent_failures(paths, now)):
        return []
    hooked = {install["agent"] for install in installs.hooked_installs(paths)}
    worked: dict[str, float] = {}
    for session in sorted(sessions, key=lambda session: session["updated"]):
        agent, at = session["agent"], session["updated"]
        if at < now + MINUTE and (session["hooked"] or agent not in hooked):
            worked[agent] = at
            if agent in hooked or not hooked:
                worked[""] = at
    return [
        (at, reason)
        for at, reason in failures
        if worked.get(agent_of(reason), 0) <= at or _is_unpublished(paths, agent_of(reason), at)
    ]


def hook_trouble(paths: Paths, sessions: list[Session], now: float) -> str:
    """Why hooks may be missing events, without any session's id; "" when all is well."""
    hooked = installs.hooked_installs(paths)
    if os.path.exists(paths.launcher):
        if folder := unwritable_folder(paths):
            return f"{folder} is read-only, or its disk is full"
    elif hooked:
        return f"{paths.launcher} is gone"
    unhooked = {install["agent"] for install in hooked if installs.has_lost_hooks(install)}
    # Someone who disconnects one agent of several needs telling only while its rows can be wrong.
    unhooked.update(
        session["agent"]
        for session in installs.cut_off(paths, sessions)
        if not hooked or installs.may_be_running(session, now)
    )
    if unhooked:
        return f"hooks were removed from {', '.join(sorted(unhooked))}"
    for _, reason in lasting_failures(paths, sessions, now)[-1:]:
        return " ".join(map(_without_sidecar_name, reason.split(" ")))
    return ""


def unwritable_folder(paths: Paths) -> str:
    """A hook can leave no word of this failure, so readers look for themselves."""
    folders = (os.path.dirname(paths.progress), paths.sessions, paths.requests, paths.data)
    for folder in filter(os.path.isdir, dict.fromkeys(folders)):
        disk = os.statvfs(folder)
        free = disk.f_bfree if os.geteuid() == 0 else disk.f_bavail
        if disk.f_flag & os.ST_RDONLY:
            refused = not _is_sandboxed(folder)
        else:
            refused = not os.access(folder, os.W_OK)
        if refused or (disk.f_blocks and not free):
            return folder
    return ""


def _is_sandboxed(folder: str) -> bool:
    """An agent's sandbox mounts the board read-only, which says nothing about hooks.

    It does that to everything from the root down, while the disk beneath stays writable.
    """
    if sys.platform != "linux" or not os.statvfs("/").f_flag & os.ST_RDONLY:
        return False
    descriptor = os.open(folder, os.O_PATH)
    try:
        about = files.read_bytes(f"/proc/self/fdinfo/{descriptor}")
    finally:
        os.close(descriptor)
    mount = about.partition(b"mnt_id:")[2].split()[:1]
    mounts = map(bytes.split, files.read_bytes("/proc/self/mountinfo").splitlines())
    # The last field has the options of the disk itself.
    return not any(fields[:1] == mount and fields[-1].startswith(b"ro") for fields in mounts)


def _is_unpublished(paths: Paths, agent: str, since: float) -> bool:
    """A tool call's hook can work while the write to the progress file that failed is still due."""
    try:
        names = [name for name in os.listdir(paths.unpublished) if name.startswith(f"{agent}.")]
        return any(os.path.getmtime(f"{paths.unpublished}/{name}") <= since for name in names)
    except OSError:
        return False


def _without_sidecar_name(word: str) -> str:
    folder, found, _ = word.partition("-sessions/")
    return f"{folder}{found}…" if found else word


def clear(paths: Paths, but_for: Container[str] = ()) -> None:
    """Forget the failures, except those of the agents in `but_for`."""
    lines = _lines(paths.hook_log)
    _write(paths, [line for line in lines if agent_of(line.partition(" ")[2]) in but_for])
    files.remove(paths.launcher_log)


def _lines(log: str) -> list[str]:
    return [line.decode(errors="replace") for line in files.read_tail(log, _TAIL_BYTES)]


def _write(paths: Paths, lines: list[str]) -> None:
    if lines:
        files.replace(paths.hook_log, "".join(f"{line}\n" for line in lines).encode())
    else:
        files.remove(paths.hook_log)
