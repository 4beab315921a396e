"""Where hooks record their failures, since they must not show them to the agent."""

from __future__ import annotations

import os
import time

from agent_board.board.core.cleaning import clean
from agent_board.board.core.times import DAY, MINUTE, parse_time, utc_text
from agent_board.board.store import installs
from agent_board.board.system import files
from agent_board.board.system.disks import is_unwritable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from agent_board.board.core.shapes import Session
    from agent_board.board.system.paths import Paths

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
    _write(paths.hook_log, older[-_KEPT_LINES:] + lines[-_KEPT_LINES:])


def record_adapter_fault(paths: Paths, fault: str) -> None:
    """Unlike a hook's failure it raises no notice, since hooks carry on. `doctor` shows it."""
    line = f"{utc_text(time.time())} {clean(fault, os.path.expanduser('~'))}"
    try:
        _write(paths.adapter_log, [*_lines(paths.adapter_log), line][-_KEPT_LINES:])
    except OSError:
        pass


def adapter_faults(paths: Paths, now: float) -> list[str]:
    """The last day's, each once."""
    lines = (line.partition(" ") for line in _lines(paths.adapter_log))
    return list({fault: 0 for when, _, fault in lines if now - (parse_time(when) or 0) < DAY})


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
    return next(filter(is_unwritable, filter(os.path.isdir, dict.fromkeys(folders))), "")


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
    _write(paths.hook_log, [line for line in lines if agent_of(line.partition(" ")[2]) in but_for])
    files.remove(paths.launcher_log)


def _lines(log: str) -> list[str]:
    return [line.decode(errors="replace") for line in files.read_tail(log, _TAIL_BYTES)]


def _write(log: str, lines: list[str]) -> None:
    if lines:
        files.replace(log, "".join(f"{line}\n" for line in lines).encode())
    else:
        files.remove(log)
