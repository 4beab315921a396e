"""Noticing at once that one of the board's files has changed."""

import asyncio
import os
from collections.abc import Callable
from contextlib import aclosing, suppress

from watchfiles import Change, awatch

from agent_board.board.live.stamps import board_files, board_folders
from agent_board.board.system.files import TEMPORARY_SUFFIX
from agent_board.board.system.paths import Paths

_STEP_MS = 15  # A change waits one or two steps; each idle step costs a wake-up.
_RECHECK_MS = 5000


async def watch_board(paths: Paths, changed: Callable[[], None]) -> None:
    """Call `changed` for each burst of changes, until cancelled."""
    stop = asyncio.Event()
    watching = asyncio.create_task(_watch_until(stop, paths, changed))
    try:
        # Cancelled directly, watchfiles closes its watcher while its own thread is still in it.
        await asyncio.shield(watching)
    finally:
        stop.set()
        await watching


async def _watch_until(stop: asyncio.Event, paths: Paths, changed: Callable[[], None]) -> None:
    while not stop.is_set():
        try:
            await _watch_one_layout(stop, paths, changed)
        except (OSError, RuntimeError):
            # A folder has just gone, or the system has no watches left. `board_stamps` covers it.
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), _RECHECK_MS / 1000)


async def _watch_one_layout(stop: asyncio.Event, paths: Paths, changed: Callable[[], None]) -> None:
    layout = files, folders, watched = _layout(paths)

    def matters(_: Change, path: str) -> bool:
        if os.path.dirname(path) in folders:
            return not path.endswith((".lock", TEMPORARY_SUFFIX))
        return any(f"{wanted}/".startswith(f"{path}/") for wanted in files | folders)

    # Never recursive: the progress file may sit in a folder as large as the home.
    bursts = awatch(
        *watched,
        watch_filter=matters,
        stop_event=stop,
        recursive=False,
        step=_STEP_MS,
        debounce=1,
        rust_timeout=_RECHECK_MS,
        yield_on_timeout=True,
        force_polling=False,
    )
    changed()  # Its caller runs only once the watch stands, so nothing falls in between.
    async with aclosing(bursts):
        async for burst in bursts:
            if burst:
                changed()
            lost = any(kind is Change.deleted and path in watched for kind, path in burst)
            if lost or _layout(paths) != layout:
                return


def _layout(paths: Paths) -> tuple[set[str], set[str], set[str]]:
    """The files and folders that matter, with links resolved, and the folders to watch for them."""
    files = set(map(os.path.realpath, board_files(paths)))
    folder, name = os.path.split(paths.progress)
    files.add(os.path.join(os.path.realpath(folder), name))  # A link can itself be replaced.
    folders = set(map(os.path.realpath, board_folders(paths)))
    return files, folders, set(map(_nearest_existing, folders | set(map(os.path.dirname, files))))


def _nearest_existing(folder: str) -> str:
    return folder if os.path.isdir(folder) else _nearest_existing(os.path.dirname(folder))
