"""Our Callee pack: three Routers over one Role a phase, rendered from the phase prompts."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import Template

from agent_board.board.core.errors import BoardError
from agent_board.board.store.settings import read_settings
from agent_board.board.system.paths import Paths
from agent_board.lifecycle.prompts import phase_prompt
from agent_board.lifecycle.rules.phases import EPIC, IMPLEMENTER, REVIEW, REVIEWER, STORY, Graph
from agent_board.lifecycle.rules.results import result_schema
from agent_board.templates import read_template

NAMESPACE = "prism"
PROVIDERS = ("codex", "claude", "opencode", "copilot", "grok", "cursor")


@dataclass(frozen=True)
class Role:
    id: str
    step: str


@dataclass(frozen=True)
class Router:
    id: str
    pattern: str  # finds its line at a fixed place in the envelope; the route is the last word
    branches: dict[str, "Router | Role"]


def _graph(graph: Graph, folder: str, **special: Router) -> Router:
    branches: dict[str, Router | Role] = {
        phase: special.get(phase) or Role(f"{folder}/{phase}", phase) for phase in graph.phases
    }
    return Router(f"prism/{graph.kind}", r"\A(.*\n){3}PHASE=[a-z]+\n", branches)


_APPLY = Router(
    "prism/phases/apply",
    r"\A(.*\n){4}ROLE=[a-z]+\n",
    {"implementer": Role(IMPLEMENTER, "apply"), "reviewer": Role(REVIEWER, REVIEW)},
)
ROOT = Router(
    "prism/lifecycle",
    r"\AROUTE=(story|epic)(\r?\n|$)",
    {
        "story": _graph(STORY, "prism/phases", apply=_APPLY),
        "epic": _graph(EPIC, "prism/epic/phases"),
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


def _walk(node: Router | Role) -> Iterator[Router | Role]:
    yield node
    for child in node.branches.values() if isinstance(node, Router) else ():
        yield from _walk(child)


def _render(node: Router | Role, provider: str) -> str:
    if isinstance(node, Router):
        children = (f"    - ref: {to.id}\n      route: {on}" for on, to in node.branches.items())
        return Template(read_template("callee/router.md")).substitute(
            routes=", ".join(node.branches), pattern=node.pattern, children="\n".join(children)
        )
    return Template(read_template("callee/role.md")).substitute(
        step=node.step,
        provider=provider,
        prompt=phase_prompt(node.step).strip(),
        schema=json.dumps(result_schema(node.step)),
    )
