"""Our Callee pack: three Routers over one Role a phase, rendered from the phase prompts."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from string import Template

from agent_board.board.core.errors import BoardError
from agent_board.board.store.settings import read_settings
from agent_board.board.system.paths import Paths
from agent_board.lifecycle.rules import phases
from agent_board.lifecycle.rules.results import result_schema
from agent_board.templates import read_template

PROVIDERS = ("codex", "claude", "opencode", "copilot", "grok", "cursor")
# A pack travels with its project, so each file says by itself whether it is ours and unedited.
_OUR_DESCRIPTION = b'\n  description: "agent-board lifecycle: '
_SEAL = re.compile(rb"\A---\n# Written by `agent-board setup callee`. Digest: \w+\n")


@dataclass(frozen=True)
class Provider:
    """The agent that Callee starts for a Role. Without a model, that agent chooses."""

    name: str = PROVIDERS[0]
    model: str = ""


@dataclass(frozen=True)
class Agent:
    """A Role, which has a `step`, or a Router, which has `branches`."""

    id: str
    step: str = ""
    pattern: str = ""  # finds its line at a fixed place in the envelope; the route is the last word
    branches: dict[str, "Agent"] = field(default_factory=dict)


def root_agent(prefix: str) -> Agent:
    """The whole tree, with `prefix` as the first part of each ID."""

    def graph(of: phases.Graph, folder: str, **special: Agent) -> Agent:
        roles = {phase: Agent(f"{prefix}/{folder}/{phase}", phase) for phase in of.phases}
        pattern = r"\A(.*\n){3}PHASE=[a-z]+\n"
        return Agent(f"{prefix}/{of.kind}", pattern=pattern, branches=roles | special)

    apply = Agent(
        f"{prefix}/phases/apply",
        pattern=r"\A(.*\n){4}ROLE=[a-z]+\n",
        branches={
            "implementer": Agent(f"{prefix}/apply/implementer", "apply"),
            "reviewer": Agent(f"{prefix}/apply/reviewer", phases.REVIEW),
        },
    )
    return Agent(
        f"{prefix}/lifecycle",
        pattern=r"\AROUTE=(story|epic)(\r?\n|$)",
        branches={
            "story": graph(phases.STORY, "phases", apply=apply),
            "epic": graph(phases.EPIC, "epic/phases"),
        },
    )


def chosen_provider(paths: Paths) -> Provider:
    settings = read_settings(paths.settings)
    name, model = settings.get("callee_provider", PROVIDERS[0]), settings.get("callee_model", "")
    if name not in PROVIDERS:
        raise BoardError(f"{paths.settings}: callee_provider must be one of {', '.join(PROVIDERS)}")
    if not model.isprintable():
        raise BoardError(f"{paths.settings}: callee_model must be one line of plain text")
    return Provider(name, model.strip())


def pack_files(prefix: str, provider: Provider) -> dict[str, bytes]:
    """By their paths in a catalog."""
    nodes = _walk(root_agent(prefix))
    return {f"{node.id}.md": _sealed(_render(node, provider).encode()) for node in nodes}


def is_from_our_pack(content: bytes) -> bool:
    """True of any release's file, edited or not."""
    return _OUR_DESCRIPTION in content


def is_unedited(content: bytes) -> bool:
    content = content.replace(b"\r\n", b"\n")  # as git may check it out
    return content == _sealed(_SEAL.sub(b"---\n", content))


def _sealed(content: bytes) -> bytes:
    seal = f"# Written by `agent-board setup callee`. Digest: {sha256(content).hexdigest()[:16]}"
    return f"---\n{seal}\n".encode() + content.removeprefix(b"---\n")


def _walk(node: Agent) -> Iterator[Agent]:
    yield node
    for child in node.branches.values():
        yield from _walk(child)


def _render(node: Agent, provider: Provider) -> str:
    if node.branches:
        children = (f"    - ref: {to.id}\n      route: {on}" for on, to in node.branches.items())
        return Template(read_template("callee/router.md")).substitute(
            routes=", ".join(node.branches), pattern=node.pattern, children="\n".join(children)
        )
    fields = [f"type: {provider.name}"]
    if provider.model:
        fields.append(f"model: {json.dumps(provider.model, ensure_ascii=False)}")
    return Template(read_template("callee/role.md")).substitute(
        step=node.step,
        provider="\n    ".join(fields),
        prompt=phases.phase_prompt(node.step).strip(),
        schema=json.dumps(result_schema(node.step)),
    )
