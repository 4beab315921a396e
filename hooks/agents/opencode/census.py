"""OpenCode's live processes that may have sessions of which the plugin has told nothing."""

from collections.abc import Iterator

from agent_board.board.core.shapes import Running
from agent_board.board.system.files import modified_at
from agent_board.hooks.agents.opencode.hosts import lacking_plugin


def unhooked_processes(config_folder: str) -> Iterator[Running]:
    return lacking_plugin(config_folder, modified_at(f"{config_folder}/plugins/agent-board.js"))
