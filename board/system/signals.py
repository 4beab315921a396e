"""How this process ends or stops when it is told to."""

from __future__ import annotations

import signal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from collections.abc import Callable


def unwind_when_ended(*, as_ctrl_c: bool = False) -> None:
    """By default these signals end the process without running `finally` blocks."""
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler if as_ctrl_c else _exit)


def die_on_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def before_ctrl_z(loop: AbstractEventLoop, prepare: Callable[[], None]) -> None:
    """The loop calls `prepare`, and the process then stops as it would have."""

    def suspend() -> None:
        prepare()
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, handler)

    loop.add_signal_handler(signal.SIGTSTP, suspend)


def _exit(number: int, _: object) -> None:
    sys.exit(128 + number)
