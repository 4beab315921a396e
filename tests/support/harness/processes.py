"""Keeps track of the processes that one test starts, so that none outlives it."""

import ctypes
import sys
from contextlib import suppress

import psutil

PR_SET_CHILD_SUBREAPER = 36


class Processes:
    """All descendants started from now on, those that detach (tmux, daemons) included."""

    def __init__(self):
        self._older = set(psutil.Process().children())
        _adopt_orphans(True)

    def running(self, text=""):
        """The live ones whose command line holds the text."""
        found = []
        for process in self._all():
            with suppress(psutil.NoSuchProcess):
                if is_alive(process) and text in " ".join(process.cmdline()):
                    found.append(process)
        return found

    def dialog_waiters(self):
        """The hooks that wait for an answer, without the one that waits for an instruction."""
        for_messages = self.running("--await-reply")
        return [each for each in self.running("hooks.entry") if each not in for_messages]

    def end_all(self):
        while remaining := self._all():
            kill(remaining)
            psutil.wait_procs(remaining, timeout=0.2)
        _adopt_orphans(False)

    def _all(self):
        """A scan misses an orphan that is passed to us while it runs. The next one has it."""
        return list(dict.fromkeys([*self._scan(), *self._scan()]))

    def _scan(self):
        children = set(psutil.Process().children()) - self._older
        return [process for child in children for process in family(child)]


def family(process):
    """The process and its descendants."""
    try:
        return [process, *process.children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


def named(name, processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.name() == name:
                found.append(process)
    return found


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _adopt_orphans(adopt):
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(adopt), 0, 0, 0)
