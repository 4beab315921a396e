"""Starting the watcher from the agents' side."""

from __future__ import annotations

import sys

from agent_board.board.store import watchers
from agent_board.board.system.locks import is_leased
from agent_board.hooks.agents.shared import registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.system.paths import Paths


def start_from_launcher(paths: Paths) -> None:
    """With the launcher's own Python, options and prelude, so it suits every kind of install."""
    at = sys.orig_argv.index("-c") + 1
    prelude = sys.orig_argv[at].rpartition("\n")[0]
    code = f"{prelude}\nfrom agent_board.cli.watcher import launch;launch()"
    folders = paths.data, paths.config, paths.progress
    try:
        watchers.start_watcher(paths, [*sys.orig_argv[:at], code, *folders, watchers.RUN])
    except OSError:
        pass  # The hook's own work matters more, and the next event tries again.


def start_from_command(paths: Paths) -> None:
    """Not from an agent's shell: a watcher would be shut in its sandbox, and keep that open."""
    if watchers.is_wanted(paths) and not (is_leased(paths.watcher_lock) or registry.inside_agent()):
        watchers.summon_watcher(paths)
