"""Laying out a long text without holding up the keys."""

import asyncio
import time
from collections.abc import Callable, Iterator

from textual.widget import Widget

from agent_board.board.views.terminal.drawing.lines import Line

_AT_ONCE = 10_000  # characters
_FIRST_SLICE, _SLICE = 0.01, 0.15


class Typesetter:
    """Keeps the lines of one text. A long one is laid out in a thread, from its start."""

    def __init__(self, owner: Widget, on_progress: Callable[[], None]) -> None:
        self.is_done = True
        self._owner = owner
        self._on_progress = on_progress
        self._lines: list[Line] = []
        self._subject: object = None
        self._width = 0

    def lines(
        self, subject: object, size: int, width: int, make: Callable[[int], Iterator[Line]]
    ) -> list[Line]:
        """As many as are ready. They are made again only for another subject or width."""
        if (subject, width) != (self._subject, self._width):
            is_resized = subject == self._subject
            self._subject, self._width = subject, width
            self._owner.workers.cancel_group(self._owner, group := f"typesetting {id(self)}")
            self.is_done = size <= _AT_ONCE
            if self.is_done:
                self._lines = list(make(width))
            else:
                # After a resize the old lines stay meanwhile, or the reader would lose their place.
                made: list[Line] = []
                self._lines = self._lines if is_resized else made
                self._owner.run_worker(self._fill(made, make(width)), group=group)
        return self._lines.copy()

    async def _fill(self, made: list[Line], source: Iterator[Line]) -> None:
        seconds = _FIRST_SLICE
        while more := await asyncio.to_thread(_take, source, seconds):
            made += more
            seconds = _SLICE
            self._on_progress()
        self._lines, self.is_done = made, True
        self._on_progress()


def _take(source: Iterator[Line], seconds: float) -> list[Line]:
    taken, until = [], time.monotonic() + seconds
    for line in source:
        taken.append(line)
        if time.monotonic() > until:
            break
    return taken
