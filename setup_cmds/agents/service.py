"""The page's server, kept running by systemd or launchd. It is set up as an agent is."""

import os
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from platformdirs.unix import Unix

from agent_board.board.core.errors import BoardError
from agent_board.board.system.detaching import NETWORK_VARIABLES
from agent_board.board.system.paths import Paths
from agent_board.board.system.services import service_manager
from agent_board.setup_cmds.editing.draft import Draft, Problem
from agent_board.setup_cmds.parts.pieces import OwnedFiles, Piece
from agent_board.setup_cmds.planner import Planner

_START_SECONDS = 30
# A service gets none of a shell's variables. These find the board, its language and its programs.
_HANDED_ON = (
    *("AGENT_BOARD_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"),
    *("LANG", "LC_ALL", "LC_MESSAGES", "PATH", "TMUX_TMPDIR"),
    # It takes the watcher's place, so its alerts must get as far.
    *NETWORK_VARIABLES,
    *map(str.lower, NETWORK_VARIABLES),
)


class Service(Planner):
    name = "service"
    title = "The page's service"
    is_agent = False

    def __init__(self, paths: Paths, env: Mapping[str, str]) -> None:
        super().__init__(paths, env)
        self.env = {name: env[name] for name in _HANDED_ON if env.get(name)}
        if "AGENT_BOARD_HOME" in self.env:  # It may be relative, and a service starts elsewhere.
            self.env["AGENT_BOARD_HOME"] = paths.data
        # Recorded with the rest, so that a removal from any shell finds the unit.
        config_home = self.env.setdefault("XDG_CONFIG_HOME", Unix().user_config_dir)
        self._manager = service_manager(config_home)

    @property
    def folder(self) -> Path:
        return self._manager.file.parent

    def pieces(self) -> list[Piece]:
        command = [sys.executable, "-P", "-m", "agent_board.cli", "--serve", "--no-open"]
        env = {"AGENT_BOARD_SERVICE": "1", **dict(sorted(self.env.items()))}
        definition = self._manager.definition(command, env)
        return [OwnedFiles(self.folder, {self._manager.file.name: definition})]

    def is_found(self) -> bool:
        """True once it is set up, so that the `setup` after an upgrade restarts it too."""
        return os.path.realpath(self._manager.file) in Draft(self.paths).record.files

    def start(self) -> tuple[list[Problem], list[str]]:
        try:
            self._manager.start()
        except BoardError as error:
            mend = f"Mend that and run `{self.command()}`, or undo this with --remove."
            return [Problem("service_down", f"It could not be started: {error}", mend)], []
        deadline = time.monotonic() + _START_SECONDS
        while not self._address() and time.monotonic() < deadline:
            time.sleep(0.2)
        problems, notes = self.check()
        return problems, [*notes, self._manager.after_logout]

    def stop(self) -> list[str]:
        try:
            if self.is_found():
                self._manager.stop()
        except BoardError as error:
            return [f"If it was running, it may still be: {error}"]
        return []

    def check(self) -> tuple[list[Problem], list[str]]:
        if address := self._address():
            return [], [f"The page is at {address}, and `agent-board --serve` opens it."]
        mend = f"See why with `{self._manager.show_log}`, then run: {self.command()}"
        return [Problem("service_down", "The page does not answer.", mend)], []

    def _address(self) -> str:
        from agent_board.board.views.page.access import served

        return access.address if (access := served(self.paths)) else ""
