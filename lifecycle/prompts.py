"""The phase prompts, which both runners take from the same templates."""

from agent_board.lifecycle.rules.phases import EPIC, STORY
from agent_board.templates import read_template

_PLAN_RULES = "skills/agent-board-lifecycle/references/breakdown.md"


def phase_prompt(step: str) -> str:
    names = [f"lifecycle/phases/{step}.md"]
    if step in (STORY.plan, EPIC.plan):
        names.append(_PLAN_RULES)
    if step not in (STORY.gate, EPIC.gate, EPIC.build):
        names.append("lifecycle/ground-rules.md")
    return "\n".join(map(read_template, names))
