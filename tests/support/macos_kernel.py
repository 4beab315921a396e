"""The two calls that `macos.py` makes to the C library, answered from Linux's /proc.

Hooks load a copy of this file, so it imports nothing of the tests.
"""

import ctypes

from agent_board.board.system import macos

BOOTED = 1_700_000_000
TICKS_A_SECOND = 100


class KinfoProc(ctypes.Structure):
    """Its first fields, as <sys/proc.h> declares them."""

    _fields_ = (
        *(("tv_sec", ctypes.c_long), ("tv_usec", ctypes.c_int32)),
        *(("p_vmspace", ctypes.c_void_p), ("p_sigacts", ctypes.c_void_p)),
        *(("p_flag", ctypes.c_int), ("p_stat", ctypes.c_byte)),
    )


class Libc:
    uuid = bytes(range(16))

    def gethostuuid(self, uuid, wait):
        uuid.raw = self.uuid
        return 0

    def sysctl(self, name, length, found, size, new, new_size):
        assert (name[:3], length, size[0]) == ([1, 14, 1], 4, 648)
        try:
            with open(f"/proc/{name[3]}/stat", "rb") as file:
                fields = file.read().rpartition(b")")[2].split()
        except OSError:
            size[0] = 0  # No such process is no error.
            return 0
        seconds, ticks = divmod(int(fields[19]), TICKS_A_SECOND)
        process = KinfoProc.from_buffer(found)
        process.tv_sec, process.tv_usec = BOOTED + seconds, ticks * 1_000_000 // TICKS_A_SECOND
        process.p_stat = 5 if fields[0] == b"Z" else 2
        return 0


def plug_in(assign=setattr):
    assign(macos, "_LIBC", Libc())
    assign(macos, "_LSOF", "/usr/bin/lsof")
