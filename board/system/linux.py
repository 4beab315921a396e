"""What Linux says of the machine and its processes.

It is asked through /proc, since importing psutil costs more than a whole hook.
"""

from __future__ import annotations

import os

from agent_board.board.system.files import read_bytes

_lasting: dict[str, str] = {}  # what cannot change while this process lives


def machine() -> str:
    """Machines made from one image can share an id, and containers often have none."""
    return f"{_read('/etc/machine-id').strip()!r} {os.uname().nodename}"


def boot() -> str:
    if not _lasting.get("boot"):
        _lasting["boot"] = _read("/proc/sys/kernel/random/boot_id").decode().strip()
    return _lasting["boot"]


def namespace(kind: str) -> str:
    """Such as `pid:[4026531836]`."""
    if not _lasting.get(kind):
        _lasting[kind] = _link(f"/proc/self/ns/{kind}")
    return _lasting[kind]


def started(pid: int) -> str | None:
    """In ticks since the boot, which no clock correction changes."""
    fields = _status_fields(pid)
    return fields[19].decode() if fields and fields[0] != b"Z" else ""


def parent_of(pid: int) -> int:
    fields = _status_fields(pid)
    return int(fields[1]) if fields else 0


def command_line(pid: int) -> list[str]:
    return os.fsdecode(_read(f"/proc/{pid}/cmdline")).split("\0")[:-1]


def standard_input(pid: int) -> str:
    return _link(f"/proc/{pid}/fd/0")


def _status_fields(pid: int) -> list[bytes]:
    return _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()


def _read(path: str) -> bytes:
    try:
        return read_bytes(path)
    except OSError:
        return b""


def _link(path: str) -> str:
    try:
        return os.readlink(path)
    except OSError:
        return ""
