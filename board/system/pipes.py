"""Lines to and from another process, without holding up the event loop."""

import asyncio
import os
import time
from contextlib import suppress
from typing import IO, Any

_CLOCK_CHECK_SECONDS = 1


class LongLineError(Exception):
    pass


async def read_some(source: IO[Any]) -> bytes:
    """Nothing at its end. Asyncio's own pipes would make a shared descriptor non-blocking."""
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    with suppress(PermissionError):  # A plain file is always readable, and cannot be watched.
        loop.add_reader(source, readable.set)
        try:
            await readable.wait()
        finally:
            loop.remove_reader(source)
    return os.read(source.fileno(), 1 << 16)


class Pipes:
    def __init__(self, source: IO[Any], sink: IO[Any], longest: int) -> None:
        self._source, self._sink, self._longest = source, sink, longest
        self._heard = bytearray()
        self._writing = asyncio.Lock()

    async def receive(self, silence: float | None = None) -> str:
        """Raises EOFError, in which case half a line is dropped, TimeoutError and LongLineError."""
        searched = 0
        while (end := self._heard.find(b"\n", searched, self._longest + 1)) < 0:
            if (searched := len(self._heard)) > self._longest:
                raise LongLineError
            more = await (self._read_within(silence) if silence else read_some(self._source))
            if not more:
                raise EOFError
            self._heard += more
        line = self._heard[:end].decode(errors="replace")
        del self._heard[: end + 1]
        return line

    async def send(self, line: str) -> None:
        """Raises OSError."""
        async with self._writing:
            await asyncio.to_thread(self._write, f"{line}\n".encode())

    async def _read_within(self, seconds: float) -> bytes:
        """By the clock too, since a timer stands still while the machine sleeps."""
        more, deadline = None, time.time() + seconds
        async with asyncio.timeout(seconds):
            while more is None:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_CLOCK_CHECK_SECONDS):
                        more = await read_some(self._source)
                if time.time() > deadline:
                    raise TimeoutError
        return more

    def _write(self, data: bytes) -> None:
        try:
            while data:
                data = data[os.write(self._sink.fileno(), data) :]
        except ValueError:  # It was closed meanwhile.
            raise BrokenPipeError from None
