"""Whether a folder can be written to."""

import os
import sys

from agent_board.board.system import files


def is_unwritable(folder: str) -> bool:
    """Whether a process outside any sandbox would be refused, or find the disk full."""
    disk = os.statvfs(folder)
    if disk.f_blocks and not (disk.f_bfree if os.geteuid() == 0 else disk.f_bavail):
        return True
    return not (_is_sandboxed(folder) if is_read_only_mount(folder) else os.access(folder, os.W_OK))


def is_read_only_mount(folder: str) -> bool:
    return bool(os.statvfs(folder).f_flag & os.ST_RDONLY)


def _is_sandboxed(folder: str) -> bool:
    """An agent's sandbox mounts the board read-only, which says nothing about hooks.

    It does that to everything from the root down, while the disk beneath stays writable.
    """
    if sys.platform != "linux" or not is_read_only_mount("/"):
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
