"""How this process ends when it is told to."""

import signal
import sys


def unwind_when_ended(*, as_ctrl_c: bool = False) -> None:
    """By default these signals end the process without running `finally` blocks."""
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler if as_ctrl_c else _exit)


def die_on_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _exit(number: int, _: object) -> None:
    sys.exit(128 + number)
