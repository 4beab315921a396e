"""Reading, locking and replacing files while other processes do the same."""

from __future__ import annotations

import os
import stat
import time

from agent_board.board.core.errors import BoardError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


TEMPORARY_SUFFIX = ".agent-board.tmp"
_COPY_SUFFIX = ".agent-board.bak"
_SMALL = 16_384  # bytes


def read_bytes(path: str) -> bytes:
    """A missing file reads as an empty one."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except FileNotFoundError:
        return b""


def read_small(path: str) -> bytes:
    """For reading thousands: it takes half the system calls of `open`."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        data = os.read(descriptor, _SMALL)
        while len(data) >= _SMALL and (more := os.read(descriptor, len(data))):
            data += more
        return data
    finally:
        os.close(descriptor)


def read_regular(path: str, size: int) -> bytes | None:
    """Its first `size` bytes. None for a folder, a device or a FIFO, which is not even opened."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        return None
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
        return file.read(size) or b""


def read_text(path: str) -> str:
    """The file's text, with its byte-order mark and line ends as they are."""
    return decode(read_bytes(path), path)


def read_loosely(path: str) -> str:
    """As much of the file's text as can be read. It never raises."""
    try:
        return read_bytes(path).decode(errors="replace")
    except OSError:
        return ""


def decode(data: bytes, path: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BoardError(f"{path} is not UTF-8 (line {line}); save it as UTF-8") from None


def read_tail(path: str, size: int) -> list[bytes]:
    """The whole lines among the last `size` bytes; none if the file cannot be read."""
    try:
        with open(path, "rb") as file:
            start = file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            return file.read(size).splitlines()[1 if start else 0 :]
    except OSError:
        return []


def list_folder(folder: str, suffix: str) -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder) if name.endswith(suffix))
    except FileNotFoundError:
        return []


def modified_at(path: str) -> float:
    """0 if it cannot be told."""
    try:
        return os.path.getmtime(path)
    except (OSError, ValueError):
        return 0


def size_of(path: str) -> int:
    """0 if it cannot be told."""
    try:
        return os.path.getsize(path)
    except OSError:
        return 0


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass


def give_to_folder_owner(path: str) -> None:
    """Call it on whatever was just created: if root kept that, the user would be locked out."""
    if os.geteuid() == 0:
        folder = os.stat(os.path.dirname(path) or ".")
        # A sticky folder, like /tmp, is everyone's.
        if folder.st_uid and not folder.st_mode & stat.S_ISVTX:
            _set_owner(path, folder.st_uid, folder.st_gid)


def _set_owner(path: str, user: int, group: int) -> None:
    """As far as we may: only root gives files away, and some file systems have no owners."""
    for owner in (user, -1):
        try:
            os.lchown(path, owner, group)
        except OSError:
            continue
        return


def make_folder(folder: str) -> None:
    """Create a folder, and each missing parent, for the user alone."""
    if not os.path.isdir(folder):
        make_folder(os.path.dirname(folder))
        os.makedirs(folder, 0o700, exist_ok=True)
        give_to_folder_owner(folder)


def open_private(path: str, flags: int) -> int:
    """Open a file, creating it and its folder if need be."""
    try:
        descriptor = os.open(path, flags | os.O_CREAT, 0o600)
    except (FileNotFoundError, PermissionError) as error:
        if isinstance(error, PermissionError):
            time.sleep(0.02)  # Root may have just made it, and be about to give it to us.
        make_folder(os.path.dirname(path))
        descriptor = os.open(path, flags | os.O_CREAT, 0o600)
    if os.geteuid() == 0 and (found := os.fstat(descriptor)).st_uid == found.st_size == 0:
        give_to_folder_owner(path)
    return descriptor


def replace(
    path: str,
    data: bytes,
    *,
    mode: int | None = None,
    durable: bool = False,
    only_if: Callable[[], bool] = lambda: True,
) -> bool:
    """Swap in new content atomically, through a symlink, keeping the owner and the mode.

    A new file is 0600. `durable` also survives a power cut, at the price of a disk flush. `only_if`
    is asked just before the swap; when it says no, nothing changes and the result is False.
    """
    if os.path.islink(path):
        path = os.path.realpath(path)
    temporary = _name_beside(path, TEMPORARY_SUFFIX)
    try:
        _write_like(path, temporary, data, mode, durable)
        if not only_if():
            return False
        try:
            os.replace(temporary, path)
        except OSError as error:
            import errno

            if error.errno != errno.EBUSY:
                raise
            return _overwrite(path, data, only_if)
        return True
    except OSError as error:
        if error.filename and not error.filename.startswith(f"{path}."):
            raise
        raise OSError(error.errno, error.strerror, path) from None  # The name that they know.
    finally:
        _discard(temporary)


def replace_unchanged(path: str, old: bytes, new: bytes) -> bool:
    """False, with nothing done, if the file no longer holds `old`."""
    return new == old or replace(path, new, durable=True, only_if=lambda: read_bytes(path) == old)


def _name_beside(path: str, suffix: str) -> str:
    return f"{path}.{os.urandom(4).hex()}{suffix}"


def _discard(path: str) -> None:
    try:
        os.unlink(path)
    except OSError:
        pass  # A read-only disk refuses even when there is no such file.


def _write_like(model: str, path: str, data: bytes, mode: int | None, durable: bool) -> None:
    """Write a new file, with the owner and the mode of `model` if that exists."""
    with open(path, "wb", opener=open_private) as file:
        file.write(data)
        try:
            old, new = os.stat(model), os.fstat(file.fileno())
        except FileNotFoundError:
            pass
        else:
            mode = stat.S_IMODE(old.st_mode) if mode is None else mode
            if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
                _set_owner(path, old.st_uid, old.st_gid)
        if mode is not None:
            os.fchmod(file.fileno(), mode)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def _overwrite(path: str, data: bytes, only_if: Callable[[], bool]) -> bool:
    """For a file that is a mount point, as in a container: nothing can be renamed over it.

    A power cut can tear such a write, so the old content lies beside it until the new is safe.
    """
    copy, old = _name_beside(path, _COPY_SUFFIX), read_bytes(path)
    is_whole = True
    try:
        _write_like(path, copy, old, None, durable=True)
        with open(path, "r+b", buffering=0) as file:
            if not only_if():
                return False
            is_whole = False
            try:
                _fill(file.fileno(), data)
            except OSError:
                _fill(file.fileno(), old)
                is_whole = True
                raise
            is_whole = True
        return True
    except OSError as error:
        if is_whole:
            raise
        raise BoardError(f"{path}: {error.strerror}; what it held is in {copy}") from None
    finally:
        if is_whole:
            _discard(copy)


def _fill(descriptor: int, data: bytes) -> None:
    """Between any two steps the file holds its old text or `data`, followed by blank lines."""
    size = os.fstat(descriptor).st_size
    # Growing comes first, so that a full disk shows before anything is overwritten.
    for offset, rest in ((size, b"\n" * (len(data) - size)), (0, data.ljust(size, b"\n"))):
        while rest:
            written = os.pwrite(descriptor, rest, offset)
            offset, rest = offset + written, rest[written:]
    os.ftruncate(descriptor, len(data))
    os.fsync(descriptor)


def is_open_at(path: str, descriptor: int) -> bool:
    """Whether the path still names that open file, and it was neither removed nor replaced."""
    try:
        return os.path.samestat(os.stat(path), os.fstat(descriptor))
    except OSError:
        return False


Stamp = tuple[int, int, int] | None


def stamp(path: str) -> Stamp:
    """Differs once the file, or the folder's list of names, has changed."""
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_ino, found.st_ctime_ns, found.st_size
