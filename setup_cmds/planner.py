"""What a module in `agents/` must provide: a subclass of `Planner`."""

import importlib
import os
import pkgutil
import shlex
import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, Self

from agent_board.board.store.settings import lifecycle_is_on
from agent_board.board.system.paths import Paths
from agent_board.setup_cmds.editing.draft import Draft, Problem
from agent_board.setup_cmds.editing.install_record import Install, InstallRecord
from agent_board.setup_cmds.parts.pieces import BOARD_TOOLS, TOOLS, OwnedFiles, Piece, skill

# The code of the one problem that `--trust`, or a yes at the terminal, mends.
UNTRUSTED = "untrusted"


class Planner(ABC):
    """One agent, in the config folder that `env` selects."""

    # On the command line, and as the `agent` of its sessions. Also the name of its module.
    name: ClassVar[str]
    title: ClassVar[str]
    # The environment variables that move its config folder.
    variables: ClassVar[tuple[str, ...]] = ()
    # False for a tool without hooks, which needs no launcher and is set up only when named.
    is_agent: ClassVar[bool] = True
    # Whether it runs only hooks that the person has marked as trusted; see `UNTRUSTED`.
    needs_trust: ClassVar[bool] = False
    # Said after its files have changed.
    after_change: ClassVar[str] = ""
    # Within its folder: the files that list its plugins as NAME@MARKETPLACE, and patterns for the
    # folders that hold one folder a plugin.
    plugin_lists: ClassVar[tuple[str, ...]] = ()
    plugin_folders: ClassVar[tuple[str, ...]] = ()

    def __init__(self, paths: Paths, env: Mapping[str, str]) -> None:
        self.paths = paths
        self.env = {
            name: os.path.abspath(os.path.expanduser(env[name]))
            for name in self.variables
            if env.get(name)
        }
        # The command sets `trust`, and the plan `version`, before the pieces are asked for.
        self.trust = False
        self.version: str | None = None

    @classmethod
    def here(cls, paths: Paths) -> Self:
        """The one that this shell selects."""
        return cls(paths, os.environ)

    @classmethod
    def recorded(cls, paths: Paths, install: Install) -> Self:
        return cls(paths, install.env)

    @property
    def folder(self) -> Path:
        """Its config folder: by default the one that its variable names, or `~/.NAME`."""
        return Path(next(iter(self.env.values()), Path.home() / f".{self.name}"))

    @property
    def skills_folder(self) -> Path:
        return self.folder / "skills"

    def skills(self) -> list[Piece]:
        names = ["agent-board"]
        if lifecycle_is_on(self.paths.settings):
            names.append("agent-board-lifecycle")
        return [skill(self.skills_folder, name) for name in names]

    def tools(self) -> tuple[str, ...]:
        """The MCP tools that our server offers, for an agent that can allow them by name."""
        return TOOLS if lifecycle_is_on(self.paths.settings) else BOARD_TOOLS

    def prism_names(self) -> list[OwnedFiles]:
        """An agent's files for `prism-callee`. They go in only as `prism_names.py` decides."""
        return [skill(self.skills_folder, "prism-callee-lifecycle")] if self.is_agent else []

    @abstractmethod
    def pieces(self) -> list[Piece]:
        """All that setup puts in, in the order in which their files are written."""

    def problems(self, draft: Draft) -> list[Problem]:
        """What would stop it from reporting, with the files as the draft has them."""
        return []

    def explain_changes(self) -> list[Problem]:
        """For `doctor`: what is wrong on disk now, beyond files that are out of date."""
        return []

    def why_obsolete(self) -> str:
        """The reason, if this recorded install is one that any setup takes out."""
        return ""

    def start(self) -> tuple[list[Problem], list[str]]:
        """Starts its program, if any, once the files are written. Returns problems and notes."""
        return [], []

    def check(self) -> tuple[list[Problem], list[str]]:
        """The problems and notes that `doctor` reports about that program."""
        return [], []

    def stop(self) -> list[str]:
        """Ends that program, just before a removal deletes its files. Returns notes."""
        return []

    def find_version(self) -> str | None:
        """For a planner whose pieces depend on `version`. None keeps the last one found."""
        return None

    def is_found(self) -> bool:
        return self.is_agent and bool(self.folder.is_dir() or shutil.which(self.name))

    def command(self, *flags: str) -> str:
        """The setup command for this config folder."""
        variables = [
            f"{name}={shlex.quote(self.env[name])}" for name in self.variables if name in self.env
        ]
        return " ".join([*variables, "agent-board setup", self.name, *flags])


def planners() -> dict[str, type[Planner]]:
    agents = importlib.import_module("agent_board.setup_cmds.agents")
    found = pkgutil.iter_modules(agents.__path__, f"{agents.__name__}.")
    modules = [importlib.import_module(module.name).__name__ for module in found]
    kinds = {kind.name: kind for kind in Planner.__subclasses__() if kind.__module__ in modules}
    return dict(sorted(kinds.items()))


def recorded_planners(record: InstallRecord, paths: Paths) -> list[Planner]:
    known = planners()
    return [known[i.agent].recorded(paths, i) for i in record.installs if i.agent in known]
