"""Looking into the end of an agent's JSON-lines file, however large it is."""

from __future__ import annotations

import os

from agent_board.board.core.parsing import parse_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.hooks.recording.event import Payload

MIB = 1024 * 1024
_PIECE = 32 * 1024


def rows_with(path: str, *needles: bytes, within: int = MIB) -> Iterator[Payload]:
    """The rows near the end that hold any of `needles`, newest first; none if it is unreadable."""
    try:
        # Never mapped: touching the map of a file that has shrunk kills the process.
        with open(path, "rb", buffering=0) as file:
            for piece, start in _pieces(file.fileno(), within):
                if any(piece.find(needle, start) >= 0 for needle in needles):
                    yield from _rows(reversed(piece[start:].split(b"\n")), needles)
    except (OSError, ValueError):
        return


def _pieces(descriptor: int, within: int) -> Iterator[tuple[bytes, int]]:
    """Stretches of the file from its end, each with the place where its whole lines start.

    A line always comes from one read, so a rewrite cannot join the halves of two rows.
    """
    end, size = os.fstat(descriptor).st_size, _PIECE
    floor = max(0, end - within)
    while end > floor:
        offset = max(floor, end - size)
        piece = os.pread(descriptor, end - offset, offset)
        if len(piece) < end - offset:  # It has shrunk: go on from its new end.
            end = min(offset + len(piece), os.fstat(descriptor).st_size)
            floor = max(0, min(floor, end - within))
        elif offset == floor:
            yield piece, 0
            return
        elif start := piece.find(b"\n", 0, -1) + 1:
            yield piece, start
            end = offset + start
        else:
            size *= 4  # One line fills the piece, and where there is one there are more.


def _rows(lines: Iterator[bytes], needles: tuple[bytes, ...]) -> Iterator[Payload]:
    for line in lines:
        if any(needle in line for needle in needles):
            try:
                row = parse_json(line)
            except (ValueError, RecursionError):
                continue  # Half written, or cut by the window.
            if isinstance(row, dict):
                yield row
