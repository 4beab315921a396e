"""`agent-board pair` on a terminal, and a camera that is pointed at it."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager, suppress

import zxingcpp

from tests.support.sandbox import PROGRAM

_HALVES = {" ": (0, 0), "▀": (255, 0), "▄": (0, 255), "█": (255, 255)}
_PIXELS = 4


class Pairing:
    def __init__(self, process, screen):
        self.process, self._screen = process, screen
        self.printed = ""
        while "If no page opens" not in self.printed:
            self.printed += screen.readline()
        self.link = scan(self.printed)
        self.code = re.search(r"and type (\S+)", self.printed)[1]

    def ending(self):
        """Its exit status, and its last words."""
        said = ""
        with suppress(OSError):  # Linux ends a terminal so.
            while line := self._screen.readline():
                said += line
        return self.process.wait(60), said


@contextmanager
def pairing(home, *arguments):
    ours, theirs = os.openpty()
    process = subprocess.Popen(
        [PROGRAM, "pair", *arguments],
        env=home.env,
        stdout=theirs,
        stderr=theirs,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    with process, open(ours, encoding="utf-8") as screen:
        try:
            yield Pairing(process, screen)
        finally:
            process.terminate()


def scan(printed):
    """The text of the QR code among the lines, whose blocks are white on black."""
    rows = []
    for line in re.findall("\x1b\\[38;5;231;48;5;16m(.*)\x1b\\[0m", printed):
        for half in zip(*(_HALVES[cell] for cell in line), strict=True):
            rows += [bytes(shade for shade in half for _ in range(_PIXELS))] * _PIXELS
    picture = memoryview(b"".join(rows)).cast("B", (len(rows), len(rows[0])))
    (found,) = zxingcpp.read_barcodes(picture)
    return found.text
