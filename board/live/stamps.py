"""The board's files, and telling by a glance that one has changed."""

import os

from agent_board.board.store.installs import removal_file
from agent_board.board.store.items import lifecycle_file
from agent_board.board.system.files import Stamp, stamp
from agent_board.board.system.paths import Paths


def board_stamps(paths: Paths) -> list[Stamp]:
    """Catches what sends no event, such as another machine's write to a shared disk."""
    return list(map(stamp, board_files(paths) + board_folders(paths)))


def board_files(paths: Paths) -> list[str]:
    of_hooks = [paths.hook_log, paths.launcher_log, paths.install_record, removal_file(paths)]
    return [paths.progress, paths.marks, *of_hooks]


def board_folders(paths: Paths) -> list[str]:
    lifecycle = [
        os.path.dirname(lifecycle_file(paths, name, "")) for name in ("items", "answers", "returns")
    ]
    return [paths.sessions, paths.left, paths.requests, paths.inbox, *lifecycle]
