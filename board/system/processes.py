"""This machine and its other processes: whether one still runs, and what can be seen of it."""

from __future__ import annotations

import os
import sys

from agent_board.board.core.digest import digest

if sys.platform == "linux":
    from agent_board.board.system import linux as _system
else:
    from agent_board.board.system import macos as _system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Process, Running

_HIDDEN = "hidden"  # A sandbox kept the hook from asking when its agent started.


def host_name() -> str:
    return os.uname().nodename


def this_machine() -> str:
    """A value to store. Only `is_this_machine` can compare it, since its parts may change."""
    # A digest, because the id itself is confidential and a board's files get shared.
    return f"{digest(_system.machine())}/{_running()}"


def _running() -> str:
    return f"{_system.boot()}/{_system.namespace('uts')}"


def is_this_machine(stored: str) -> bool:
    """Also for the plain host name that version 0.1 stored."""
    if "/" not in stored:
        return stored == host_name()
    machine, _, running = stored.partition("/")
    # Linux is known by its boot after a rename, and by its id and name after a reboot.
    is_this_boot = running == _running() and bool(_boot_of(stored))
    return is_this_boot or machine == this_machine().partition("/")[0]


def describe(pid: int) -> Process:
    space = f"{this_machine()} {_system.namespace('pid')}".rstrip()
    started = _system.started(pid)
    return {
        "pid": pid,
        "started": _HIDDEN if started is None else started or "gone",
        "space": space,
    }


def is_alive(process: Process | None) -> bool | None:
    """None when it cannot be known from here: another host, a container or a sandbox."""
    if not process:
        return None
    machine = process["space"].partition(" pid:")[0]
    if not is_this_machine(machine):
        return None
    then, now = _boot_of(machine), _system.boot()
    if then and now and then != now:
        return False
    if process["space"].removeprefix(machine).strip() != _system.namespace("pid"):
        return None
    started = _system.started(process["pid"])
    if started is None or (started and process["started"] == _HIDDEN):
        return None
    return started == process["started"]


def _boot_of(machine: str) -> str:
    return machine.partition("/")[2].partition("/")[0]


def parent_of(pid: int) -> int:
    return _system.parent_of(pid)


def command_line(pid: int) -> list[str]:
    return _system.command_line(pid)


def reads_terminal(pid: int) -> bool:
    return bool(terminal_of(pid))


def terminal_of(pid: int) -> str:
    """The terminal that it reads; "" too once the window has closed. On macOS this runs lsof."""
    source = _system.standard_input(pid)
    is_open = source.startswith(("/dev/pts/", "/dev/tty")) and not source.endswith("(deleted)")
    return source if is_open else ""


def children_since(pid: int, at: float, variable: str) -> list[list[str]]:
    """The command lines of the children that started after `at`, and have that variable set."""
    import psutil

    try:
        return [
            child.cmdline()
            for child in psutil.Process(pid).children()
            if child.create_time() > at - 1  # Linux gives it to within a second.
            and variable in child.environ()
        ]
    except psutil.Error:
        return []


def environment_of(pid: int) -> dict[str, str] | None:
    """The environment that it started with. None where that cannot be read."""
    import psutil

    try:
        # macOS gives an empty one, and no error, for a process that it protects.
        return psutil.Process(pid).environ() or None
    except (psutil.Error, OSError):
        return None


def holders_of(program: str, suffix: str) -> dict[str, int]:
    """The files ending in `suffix` that this user's `program` has open, each with the pid."""
    import psutil

    held: dict[str, int] = {}
    for pid in psutil.pids():
        try:
            process = psutil.Process(pid)
            if process.name().startswith(program) and process.uids().real == os.getuid():
                held |= {f.path: pid for f in process.open_files() if f.path.endswith(suffix)}
        except (psutil.Error, OSError):
            continue
    return held


def own_processes() -> list[Running]:
    """This user's live processes, less those that the system will say nothing about."""
    import psutil

    found: list[Running] = []
    for pid in psutil.pids():
        try:
            process = psutil.Process(pid)
            if process.uids().real == os.getuid() and (words := process.cmdline()):
                parent, cwd, at = process.ppid(), process.cwd(), process.create_time()
                found.append({"pid": pid, "parent": parent, "cwd": cwd, "at": at, "words": words})
        except (psutil.Error, OSError):
            continue
    return found
