"""The sessions that have run with `AGENT_BOARD_DISABLE`: an empty file for each.

Their transcripts look like any other, so only this keeps them out of the index.
"""

from __future__ import annotations

import os

from agent_board.board.system.files import list_folder, open_private

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.system.paths import Paths


def note_unrecorded(paths: Paths, name: str) -> None:
    folder = paths.left if paths.is_sandboxed else paths.data
    os.close(open_private(f"{folder}/unrecorded/{name}", os.O_WRONLY))


def unrecorded_sessions(paths: Paths) -> set[str]:
    folders = (f"{folder}/unrecorded" for folder in (paths.data, paths.left))
    return {name for folder in folders for name in list_folder(folder, "")}
