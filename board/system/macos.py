"""What macOS says of the machine and its processes. It has the functions of `linux.py`."""

from __future__ import annotations

import ctypes
import os
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LIBC = ctypes.CDLL(None)
_LSOF = "/usr/sbin/lsof"
_LSOF_SECONDS = 2
# From <sys/sysctl.h> and <sys/proc.h>, and the same on Intel and Apple silicon.
_PROCESS_BY_PID = (1, 14, 1)  # CTL_KERN, KERN_PROC, KERN_PROC_PID
_KINFO_PROC_SIZE = 648
_START_AND_STATE = "=qi24xb"  # p_starttime's seconds and microseconds; p_stat
_ZOMBIE = 5


def machine() -> str:
    """The hardware's id, from gethostuuid(2). A Mac's host name follows the network."""
    uuid, wait = ctypes.create_string_buffer(16), (ctypes.c_long * 2)(1, 0)
    return os.uname().nodename if _LIBC.gethostuuid(uuid, wait) else uuid.raw.hex()


def boot() -> str:
    """None is needed: a start time is a date, so no process of a later boot has the same."""
    return ""


def namespace(kind: str) -> str:
    return ""


def started(pid: int) -> str | None:
    """As the kernel noted it at the fork. None if a sandbox forbids asking.

    psutil's `create_time()` is this same number until the clock is corrected, when it shifts.
    """
    name = (ctypes.c_int * 4)(*_PROCESS_BY_PID, pid)
    found = ctypes.create_string_buffer(_KINFO_PROC_SIZE)
    size = ctypes.pointer(ctypes.c_size_t(_KINFO_PROC_SIZE))
    if _LIBC.sysctl(name, len(name), found, size, None, ctypes.c_size_t(0)):
        return None
    seconds, microseconds, state = struct.unpack_from(_START_AND_STATE, found.raw)
    return str(seconds + microseconds / 1e6) if size[0] and state != _ZOMBIE else ""


def parent_of(pid: int) -> int:
    return int(_ask_psutil(pid, "ppid") or 0)


def command_line(pid: int) -> list[str]:
    return list(_ask_psutil(pid, "cmdline") or ())


def standard_input(pid: int) -> str:
    """psutil lists no pipes or terminals, and Apple calls the library that does private."""
    from agent_board.board.system.programs import output_of

    # -b, -n and -P keep it from asking any file system or name server.
    options = ("-b", "-n", "-P", "-w", "-a", "-p", str(pid), "-d", "0", "-F", "n")
    if listed := output_of([_LSOF, *options], _LSOF_SECONDS):
        return listed.partition("\nn")[2].rstrip("\n")
    return str(_ask_psutil(pid, "terminal") or "")  # The next best: its controlling terminal.


def _ask_psutil(pid: int, what: str) -> Any:
    import psutil

    try:
        return getattr(psutil.Process(pid), what)()
    except psutil.Error:
        return None
