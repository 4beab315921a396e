"""Callee: the lifecycle's pack, in the per-user catalog."""

from pathlib import Path

from agent_board.lifecycle.callee.pack import catalog_folder, chosen_provider, pack_files
from agent_board.setup_cmds.parts.pieces import OwnedFiles, Piece
from agent_board.setup_cmds.planner import Planner


class Callee(Planner):
    name = "callee"
    title = "Callee"
    variables = ("XDG_CONFIG_HOME",)
    is_agent = False
    after_change = "Its Roles use the provider that callee_provider names in config.toml, or codex."

    @property
    def folder(self) -> Path:
        return catalog_folder(self.env.get("XDG_CONFIG_HOME"))

    def pieces(self) -> list[Piece]:
        return [OwnedFiles(self.folder, pack_files(chosen_provider(self.paths)))]
