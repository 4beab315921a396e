"""The `prism-callee` skill and commands. Those names are Prism's, so its plugin comes first."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from agent_board.board.store.settings import lifecycle_is_on
from agent_board.board.system.paths import Paths
from agent_board.setup_cmds.agents.callee import Callee
from agent_board.setup_cmds.editing.draft import Draft, Problem
from agent_board.setup_cmds.parts.pieces import OwnedFiles
from agent_board.setup_cmds.planner import Planner, planners, recorded_planners

_PLUGIN = "prism-callee"
_LISTED = re.compile(rf"""["']{_PLUGIN}@""".encode())
_SKILL = f"skills/{_PLUGIN}-lifecycle/SKILL.md"


def wanted(draft: Draft, planner: Planner) -> list[OwnedFiles]:
    paths = planner.paths
    is_wanted = _projects(draft, paths) and lifecycle_is_on(paths.settings)
    return planner.prism_names() if is_wanted and not _find_prism(draft, paths, planner) else []


def files_of(planner: Planner) -> set[str]:
    pieces = planner.prism_names()
    return {os.path.realpath(piece.path / name) for piece in pieces for name in piece.files}


def explanation(draft: Draft, paths: Paths) -> list[str]:
    """Why the agents do not get the names, though Callee is set up."""
    if not _projects(draft, paths):
        return []
    if not lifecycle_is_on(paths.settings):
        cause = "The lifecycle setting is false"
    elif found := _find_prism(draft, paths):
        cause = f"Prism's own plugin is installed (see {found})"
    else:
        return []
    return [f"{cause}, so we add no {_PLUGIN} skill. Use `agent-board lifecycle run`."]


def shadowing(draft: Draft, planner: Planner, changed: list[Path]) -> list[Problem]:
    """For `doctor`, given the files that a setup of this agent would change."""
    has_names = not files_of(planner).isdisjoint(map(str, changed))
    if has_names and (found := _find_prism(draft, planner.paths, planner)):
        text = f"Our {_PLUGIN} skill hides Prism's own plugin (see {found})."
        return [Problem("hides_prism", text, planner.command())]
    return []


def _projects(draft: Draft, paths: Paths) -> list[Path]:
    return [
        planner.project
        for planner in recorded_planners(draft.record, paths)
        if isinstance(planner, Callee) and planner.project and not planner.why_obsolete()
    ]


def _find_prism(draft: Draft, paths: Paths, *also: Planner) -> Path | None:
    """A trace in any agent counts for all, since agents read each other's skills."""
    known = [
        *also,
        *recorded_planners(draft.record, paths),
        *(kind(paths, os.environ) for kind in planners().values() if kind.is_agent),
    ]
    return next(_traces([each for each in known if each.is_agent], _projects(draft, paths)), None)


def _traces(agents: list[Planner], projects: list[Path]) -> Iterator[Path]:
    lists = [agent.folder / name for agent in agents for name in agent.plugin_lists]
    lists += [path for project in projects for path in project.glob(".claude/settings*.json")]
    yield from (path for path in lists if _LISTED.search(_content(path)))
    for agent in agents:
        for pattern in agent.plugin_folders:
            yield from agent.folder.glob(f"{pattern}/{_PLUGIN}")
    # Where there are no plugins, people copy Prism's skill.
    skills = [folder / _SKILL for folder in (Path.home() / ".agents", *(a.folder for a in agents))]
    skills += [folder / _SKILL for project in projects for folder in project.glob(".*")]
    yield from (path for path in skills if (text := _content(path)) and b"agent-board" not in text)


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""  # The agent, which runs as the same user, cannot read it either.
