"""Sharing work among processes."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from agent_board.board.core.errors import BoardError

T = TypeVar("T")

_AHEAD = 24  # jobs; it bounds the memory that waiting results take
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # Such work makes many objects, and few cycles.


@contextmanager
def in_parallel(
    work: Callable[..., T], jobs: Iterator[tuple[Any, ...]], most: int
) -> Iterator[Iterator[T]]:
    """The results in order. Work begins at once. It forks, so call it with no other thread."""
    count, context = min(os.cpu_count() or 1, most), multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(count, context, initializer=_follow_parent)

    def results() -> Iterator[T]:
        while waiting:
            waiting.extend(pool.submit(work, *job) for job in islice(jobs, 1))
            yield waiting.popleft().result()

    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        # A half-started pool cannot be shut down. The workers inherit this, and never see Ctrl-C.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            waiting = deque(pool.submit(work, *job) for job in islice(jobs, _AHEAD))
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        yield results()
    except BrokenExecutor:
        raise BoardError("a worker process was killed; try again") from None
    finally:
        gc.set_threshold(*thresholds)
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """A worker must not outlive a parent that is killed."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
