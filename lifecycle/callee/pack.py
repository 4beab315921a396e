"""Our Callee pack: three Routers over one Role a phase, rendered from the phase prompts."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

from agent_board.board.core.errors import BoardError
from agent_board.board.store.settings import read_settings
from agent_board.board.system.paths import Paths
from agent_board.lifecycle.rules import phases
from agent_board.lifecycle.rules.results import result_schema
from agent_board.templates import read_template

NAMESPACE = "prism"
PROVIDERS = ("codex", "claude", "opencode", "copilot", "grok", "cursor")


@dataclass(frozen=True)
class Agent:
    """A Role, which has a `step`, or a Router, which has `branches`."""

    id: str
    step: str = ""
    pattern: str = ""  # finds its line at a fixed place in the envelope; the route is the last word
    branches: dict[str, "Agent"] = field(default_factory=dict)


def _graph(graph: phases.Graph, folder: str, **special: Agent) -> Agent:
    roles = {phase: Agent(f"{folder}/{phase}", phase) for phase in graph.phases}
    pattern = r"\A(.*\n){3}PHASE=[a-z]+\n"
    return Agent(f"prism/{graph.kind}", pattern=pattern, branches=roles | special)


_APPLY = Agent(
    "prism/phases/apply",
    pattern=r"\A(.*\n){4}ROLE=[a-z]+\n",
    branches={
        "implementer": Agent(phases.IMPLEMENTER, "apply"),
        "reviewer": Agent(phases.REVIEWER, phases.REVIEW),
    },
)
ROOT = Agent(
    "prism/lifecycle",
    pattern=r"\AROUTE=(story|epic)(\r?\n|$)",
    branches={
        "story": _graph(phases.STORY, "prism/phases", apply=_APPLY),
        "epic": _graph(phases.EPIC, "prism/epic/phases"),
    },
)


def catalog_folder(config_home: str | None) -> Path:
    """Callee's own per-user catalog, given the value of XDG_CONFIG_HOME."""
    return Path(config_home or os.path.expanduser("~/.config"), "callee")


def chosen_provider(paths: Paths) -> str:
    provider: str = read_settings(paths.settings).get("callee_provider", PROVIDERS[0])
    if provider not in PROVIDERS:
        raise BoardError(f"{paths.settings}: callee_provider must be one of {', '.join(PROVIDERS)}")
    return provider


def pack_files(provider: str) -> dict[str, bytes]:
    """By their paths in a catalog."""
    return {f"{node.id}.md": _render(node, provider).encode() for node in _walk(ROOT)}


def _walk(node: Agent) -> Iterator[Agent]:
    yield node
    for child in node.branches.values():
        yield from _walk(child)


def _render(node: Agent, provider: str) -> str:
    if node.branches:
        children = (f"    - ref: {to.id}\n      route: {on}" for on, to in node.branches.items())
        return Template(read_template("callee/router.md")).substitute(
            routes=", ".join(node.branches), pattern=node.pattern, children="\n".join(children)
        )
    return Template(read_template("callee/role.md")).substitute(
        step=node.step,
        provider=provider,
        prompt=phases.phase_prompt(node.step).strip(),
        schema=json.dumps(result_schema(node.step)),
    )
