"""Reading an agent's JSON-lines file from its end or from an offset, however large it is."""

from __future__ import annotations

import os

from agent_board.board.core.parsing import parse_json
from agent_board.board.core.times import LAST_TIME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from agent_board.hooks.agents.shared.contract import Transcript
    from agent_board.hooks.recording.event import Payload, Record

MIB = 1024 * 1024
WHOLE = 1 << 60
# What reading a row of an unknown shape can raise.
ODD_ROW = (LookupError, TypeError, AttributeError, ValueError, OverflowError)
_PIECE = 32 * 1024


def records_back(
    reader: Transcript,
    path: str,
    within: int = 16 * MIB,
    signs: Sequence[bytes] = (),
    end: int = WHOLE,
) -> Iterator[Record]:
    """Newest first. With `signs`, lines that hold none of them may be left out."""
    stored, signs = getattr(reader, "rows_back", None), signs or reader.ROW_SIGNS
    for row in stored(path) if stored else rows_with(path, *signs, within=within, end=end):
        yield from reversed(records_in(reader, row))


def records_from(reader: Transcript, path: str, offset: int = 0) -> Iterator[tuple[Record, int]]:
    """Oldest first, each with the offset after its row. Half a line is left for the next time."""
    if stored := getattr(reader, "rows_from", None):
        for row, after in stored(path, offset):
            yield from ((record, after) for record in records_in(reader, row))
        return
    try:
        with open(path, "rb", opener=_without_waiting) as file:
            # An offset that is not at the start of a line is from a file that has been replaced.
            if offset and os.pread(file.fileno(), 1, offset - 1) != b"\n":
                offset = 0
        for line in lines_from(path, offset):
            offset += len(line)
            for row in rows_among(iter([line]), reader.ROW_SIGNS):
                yield from ((record, offset) for record in records_in(reader, row))
    except OSError:
        return


def lines_from(path: str, offset: int, buffer: int = _PIECE) -> Iterator[bytes]:
    """Whole lines, with their ends. Raises OSError."""
    with open(path, "rb", buffer, opener=_without_waiting) as file:
        file.seek(offset)
        for line in file:
            if not line.endswith(b"\n"):
                return
            yield line


def records_in(reader: Transcript, row: Payload) -> list[Record]:
    """A row in a shape that the reader does not know says nothing."""
    try:
        found = list(reader.records_of(row))
    except ODD_ROW:
        return []
    return [each for each in found if 0 < each["at"] < LAST_TIME and _is_well_formed(each)]


def _is_well_formed(record: Record) -> bool:
    texts = (record.get(name, "") for name in ("text", "id", "tool", "path"))
    return all(isinstance(t, str) for t in texts) and isinstance(record.get("input", {}), dict)


def rows_with(path: str, *needles: bytes, within: int = MIB, end: int = WHOLE) -> Iterator[Payload]:
    """The rows near the end that hold any of `needles`, newest first; none if it is unreadable."""
    try:
        # Never mapped: touching the map of a file that has shrunk kills the process.
        with open(path, "rb", buffering=0, opener=_without_waiting) as file:
            for piece, start in _pieces(file.fileno(), within, end):
                if any(piece.find(needle, start) >= 0 for needle in needles):
                    yield from rows_among(reversed(piece[start:].split(b"\n")), needles)
    except (OSError, ValueError):
        return


def _without_waiting(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NONBLOCK)  # The path might be a FIFO.


def _pieces(descriptor: int, within: int, end: int) -> Iterator[tuple[bytes, int]]:
    """Stretches of the file from its end, each with the place where its whole lines start.

    A line always comes from one read, so a rewrite cannot join the halves of two rows.
    """
    end, size = min(end, os.fstat(descriptor).st_size), _PIECE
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


def rows_among(lines: Iterator[bytes], needles: Sequence[bytes] = ()) -> Iterator[Payload]:
    for line in lines:
        if not needles or any(needle in line for needle in needles):
            try:
                row = parse_json(line)
            except (ValueError, RecursionError):
                continue  # Half written, or cut by the window.
            if isinstance(row, dict):
                yield row
