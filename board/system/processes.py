"""Other processes: whether one still runs, and what can be seen of it.

Linux is asked through /proc, since importing psutil costs more than a whole hook.
"""

from __future__ import annotations

import os
import sys

from agent_board.board.system.files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Process


def describe(pid: int) -> Process:
    return {"pid": pid, "started": _started(pid) or "gone", "space": _pid_space()}


def host_name() -> str:
    return os.uname().nodename


def this_machine() -> str:
    return host_name()


def is_this_machine(stored: str) -> bool:
    return stored in (this_machine(), host_name())


def is_alive(process: Process | None) -> bool | None:
    """None when it cannot be known from here: another host, a container or a sandbox."""
    if not process or process["space"] != _pid_space():
        return None
    return _started(process["pid"]) == process["started"]


if sys.platform == "linux":

    def _pid_space() -> str:
        return f"{host_name()} {os.readlink('/proc/self/ns/pid')}"

    def _proc(pid: int, name: str) -> bytes:
        try:
            return read_bytes(f"/proc/{pid}/{name}")
        except OSError:
            return b""

    def _status_fields(pid: int) -> list[bytes]:
        return _proc(pid, "stat").rpartition(b")")[2].split()

    def _started(pid: int) -> str:
        fields = _status_fields(pid)
        return fields[19].decode() if fields and fields[0] != b"Z" else ""

    def parent_of(pid: int) -> int:
        fields = _status_fields(pid)
        return int(fields[1]) if fields else 0

    def command_line(pid: int) -> list[str]:
        return os.fsdecode(_proc(pid, "cmdline")).split("\0")[:-1]

    def reads_terminal(pid: int) -> bool:
        """False too once the terminal's window has closed."""
        try:
            source = os.readlink(f"/proc/{pid}/fd/0")
        except OSError:
            return False
        return source.startswith(("/dev/pts/", "/dev/tty")) and not source.endswith("(deleted)")

else:
    import psutil

    def _pid_space() -> str:
        return host_name()

    def _started(pid: int) -> str:
        try:
            process = psutil.Process(pid)
            return "" if process.status() == psutil.STATUS_ZOMBIE else str(process.create_time())
        except psutil.Error:
            return ""

    def parent_of(pid: int) -> int:
        try:
            return psutil.Process(pid).ppid()
        except psutil.Error:
            return 0

    def command_line(pid: int) -> list[str]:
        try:
            return psutil.Process(pid).cmdline()
        except psutil.Error:
            return []

    def reads_terminal(pid: int) -> bool:
        try:
            return bool(psutil.Process(pid).terminal())
        except psutil.Error:
            return False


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
