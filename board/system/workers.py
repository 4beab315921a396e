"""Sharing work among processes.

Each worker has a pipe of its own. The standard library's pools share one, and wait for ever if a
worker is killed while it writes a result.
"""

import gc
import multiprocessing
import os
import pickle
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection
from queue import Queue
from threading import Thread
from typing import TypeVar

from agent_board.board.core.errors import BoardError

Job = TypeVar("Job")
Result = TypeVar("Result")

_AHEAD = 12  # results that a worker may hold, which bounds its memory


@contextmanager
def in_parallel(
    work: Callable[[Job], Result], jobs: Sequence[Job], most: int
) -> Iterator[Iterator[Result]]:
    """The results in order. Work begins at once. It forks, so call it with no other thread."""
    count, context = min(os.cpu_count() or 1, most), multiprocessing.get_context("fork")
    pipes = []
    with ExitStack() as stack:
        # A collection would touch every object, and so copy the pages that the processes share.
        gc.freeze()
        stack.callback(gc.unfreeze)
        # The workers inherit this mask, so only the parent sees Ctrl-C.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            for number in range(count):
                reading, writing = context.Pipe(duplex=False)
                pipes.append(stack.enter_context(reading))
                worker = context.Process(target=_serve, args=(work, jobs[number::count], writing))
                with writing:
                    worker.start()
                stack.callback(worker.join)
                stack.callback(worker.kill)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

        def receive(number: int) -> Result:
            try:
                result: Result | Exception = pipes[number % count].recv()
            except (EOFError, OSError):
                raise BoardError("a worker process was killed; try again") from None
            if isinstance(result, Exception):
                raise result
            return result

        yield map(receive, range(len(jobs)))


def _serve(work: Callable[[Job], Result], jobs: Sequence[Job], pipe: Connection) -> None:
    """A thread sends the results, so that the work goes on while the parent is busy."""
    results: Queue[bytes] = Queue(_AHEAD)

    def send() -> None:
        for _ in jobs:
            pipe.send_bytes(results.get())

    Thread(target=_exit_with_parent, daemon=True).start()
    Thread(target=send).start()  # The process waits for it before it ends.
    try:
        for job in jobs:
            results.put(pickle.dumps(work(job)))
    except Exception as error:
        results.put(pickle.dumps(error))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)
