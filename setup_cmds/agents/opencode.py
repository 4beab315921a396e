"""OpenCode 1 and 2: one plugin file, which also registers the MCP server. No config is edited."""

import json
import re
import tempfile
from pathlib import Path

from agent_board.board.system.programs import output_of, release_of
from agent_board.setup_cmds.editing.draft import Draft, Problem
from agent_board.setup_cmds.parts.launcher import server_entry
from agent_board.setup_cmds.parts.pieces import SERVER, OwnedFiles, Piece, lifecycle_command
from agent_board.setup_cmds.planner import Planner
from agent_board.templates import read_template

_PLUGIN = "agent-board.js"
# The first release that loads a plugin written for both major versions.
_OLDEST = "1.18.29"


class OpenCode(Planner):
    name = "opencode"
    title = "OpenCode"
    variables = ("OPENCODE_CONFIG_DIR", "XDG_CONFIG_HOME")
    after_change = "Restart OpenCode; with version 2, also run `opencode service restart`."

    @property
    def folder(self) -> Path:
        base = Path(self.env.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        return Path(self.env.get("OPENCODE_CONFIG_DIR") or base / "opencode")

    def pieces(self) -> list[Piece]:
        return [
            *self.skills(),
            OwnedFiles(self.folder / "plugins", {_PLUGIN: self._plugin()}),
        ]

    def prism_names(self) -> list[OwnedFiles]:
        command = lifecycle_command(self.folder, "prism-callee-lifecycle.md")
        return [*super().prism_names(), command]

    def find_version(self) -> str | None:
        # Even `--version` makes OpenCode create its folders, which a dry run must not.
        with tempfile.TemporaryDirectory() as scratch:
            folders = {f"XDG_{kind}_HOME": scratch for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
            env = {**folders, "OPENCODE_CONFIG_DIR": scratch, "TMPDIR": scratch}
            printed = output_of(["opencode", "--version"], 30, env)
        # Previews are numbered 0.0.0, which says nothing.
        found = re.search(r"(?<![\d.])(?!0\.0\.0)\d+\.\d+\.\d+", printed)
        return found[0] if found else None

    def problems(self, draft: Draft) -> list[Problem]:
        if self.version and release_of(self.version) < release_of(_OLDEST):
            text = f"OpenCode {self.version} is too old for the plugin, which needs {_OLDEST}."
            return [Problem("too_old", text, "Run: opencode upgrade")]
        return []

    def _plugin(self) -> bytes:
        entry = server_entry(self.paths, self.name)
        values = {"SERVER": SERVER, "COMMAND": [entry["command"], *entry["args"]]}
        template = read_template(f"opencode/{_PLUGIN}")
        return re.sub(r"@([A-Z]+)@", lambda name: json.dumps(values[name[1]]), template).encode()
