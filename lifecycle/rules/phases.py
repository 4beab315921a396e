"""The two six-phase graphs, their prompts, and the labels and assignees that record a phase."""

from dataclasses import dataclass

from agent_board.templates import read_template

MEMBER = "prism"
APPROVED = "human:approved"
IMPLEMENTER = "prism/apply/implementer"
REVIEWER = "prism/apply/reviewer"
OWNERS = (IMPLEMENTER, REVIEWER)
# The second half of Apply. It has a prompt and a result of its own, but no label.
REVIEW = "review"


@dataclass(frozen=True)
class Graph:
    """Stories and Epics go through the same six stages, under different names."""

    kind: str
    child: str
    define: str
    design: str
    plan: str
    gate: str
    build: str
    check: str

    @property
    def phases(self) -> tuple[str, ...]:
        return (self.define, self.design, self.plan, self.gate, self.build, self.check)

    def label(self, phase: str) -> str:
        return f"phase:{self.kind}:{phase}"

    def is_planning(self, phase: str) -> bool:
        return phase in ("", self.define, self.design, self.plan)

    def needs_approval(self, phase: str) -> bool:
        return phase in (self.build, self.check)


STORY = Graph("story", "task", "specify", "design", "breakdown", "human", "apply", "verify")
EPIC = Graph(
    "epic", "story", "frame", "architecture", "roadmap", "approval", "delivery", "validation"
)
GRAPHS = {graph.kind: graph for graph in (STORY, EPIC)}
PHASE_LABELS = {graph.label(phase): phase for graph in GRAPHS.values() for phase in graph.phases}


def phase_prompt(step: str) -> str:
    """Both runners take it from the same templates."""
    names = [f"lifecycle/phases/{step}.md"]
    if step in (STORY.plan, EPIC.plan):
        names.append("skills/agent-board-lifecycle/references/breakdown.md")
    if step not in (STORY.gate, EPIC.gate, EPIC.build):
        names.append("lifecycle/ground-rules.md")
    return "\n".join(map(read_template, names))
