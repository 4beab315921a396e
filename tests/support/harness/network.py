"""Cuts the test run off from every network but its own loopback, where the system allows it."""

import ctypes
import fcntl
import os
import socket
import struct
import sys
from pathlib import Path

CLONE_NEWUSER = 0x10000000
CLONE_NEWNET = 0x40000000
SIOCSIFFLAGS = 0x8914
IFF_UP = 1


def isolate():
    """Move this process, and all that it starts later, to a new namespace. False if it cannot."""
    if sys.platform != "linux" or not _works_in_a_child():
        return False
    _enter()
    return True


def reserve_port():
    """A bound socket. While it is open, Linux gives its port only to a server that asks for it."""
    reserved = socket.socket()
    reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reserved.bind(("127.0.0.1", 0))
    return reserved


def _works_in_a_child():
    # There is no way back, and Ubuntu lets a user make the namespace but not raise its loopback.
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    status = 1
    try:
        _enter()
        status = 0
    finally:
        os._exit(status)


def _enter():
    user, group = os.geteuid(), os.getegid()
    flags = CLONE_NEWNET | (CLONE_NEWUSER if user else 0)
    if ctypes.CDLL(None, use_errno=True).unshare(flags):  # os.unshare needs Python 3.12.
        raise OSError(ctypes.get_errno(), "unshare failed")
    if user:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
