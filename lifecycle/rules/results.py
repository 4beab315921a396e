"""The typed results that a model may return. None of them can approve anything."""

import json
import re
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

# At four bytes a character, the longest text still fits in one argument of a `bd` call.
TEXT_LIMIT = 30_000
Text = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=TEXT_LIMIT, pattern=r"^[^\x00]*$"
    ),
]
TITLE_LIMIT = 120
Line = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=TITLE_LIMIT, pattern=r"^[^\x00-\x1f]*$"
    ),
]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NeedsInput(_Strict):
    outcome: Literal["needs_input"]
    questions: list[Text] = Field(min_length=1, max_length=10)


class Failed(_Strict):
    outcome: Literal["failed"]
    reason: Text


class Requirements(_Strict):
    outcome: Literal["ready"]
    requirements: Text
    acceptance: Text


class Design(_Strict):
    outcome: Literal["ready"]
    design: Text


class Planned(_Strict):
    """A new child has a title and a description. One that exists has its `id` instead."""

    key: Line
    id: Line | None = None
    title: Line | None = None
    description: Text | None = None
    priority: int = Field(2, ge=0, le=4)
    depends_on: list[Line] = []


class TaskPlan(_Strict):
    outcome: Literal["ready"]
    tasks: list[Planned] = Field(min_length=1, max_length=200)


class StoryPlan(_Strict):
    outcome: Literal["ready"]
    stories: list[Planned] = Field(max_length=200)


class TooVague(_Strict):
    outcome: Literal["too_vague"]
    reason: Text


class Refine(_Strict):
    outcome: Literal["refine"]
    reason: Text


class Check(_Strict):
    command: Text
    passed: bool = Field(strict=True)
    output: Text | None = None


class Implemented(_Strict):
    outcome: Literal["implemented"]
    summary: Text
    checks: list[Check] = Field(min_length=1, max_length=50)


class Passed(_Strict):
    outcome: Literal["pass"]
    evidence: Text


class ChangesWanted(_Strict):
    outcome: Literal["changes"]
    findings: Text


class StoryGap(_Strict):
    kind: Literal["requirements", "design", "coverage", "implementation"]
    finding: Text


class StoryBounce(_Strict):
    outcome: Literal["bounce"]
    gaps: list[StoryGap] = Field(min_length=1, max_length=50)
    repairs: list[Planned] = Field([], max_length=50)


class EpicGap(_Strict):
    kind: Literal["requirements", "architecture", "coverage", "story"]
    finding: Text
    story: Line | None = None


class EpicBounce(_Strict):
    outcome: Literal["bounce"]
    gaps: list[EpicGap] = Field(min_length=1, max_length=50)


_OUTCOMES: dict[str, Any] = {
    "specify": Requirements | NeedsInput | Failed,
    "design": Design | NeedsInput | Failed,
    "breakdown": TaskPlan | TooVague | NeedsInput | Failed,
    "human": Refine | Failed,
    "apply": Implemented | NeedsInput | Failed,
    "review": Passed | ChangesWanted | Failed,
    "verify": Passed | StoryBounce | Failed,
    "frame": Requirements | NeedsInput | Failed,
    "architecture": Design | NeedsInput | Failed,
    "roadmap": StoryPlan | TooVague | NeedsInput | Failed,
    "approval": Refine | Failed,
    "delivery": NeedsInput | Failed,
    "validation": Passed | EpicBounce | Failed,
}
# Callee joins all of a turn's messages with nothing between, so a fence may not start its line.
_FENCE = re.compile(r"```(?:json)?[ \t]*\r?$", re.MULTILINE)


@cache
def _adapter(step: str) -> TypeAdapter[BaseModel]:
    tagged: Any = Annotated[_OUTCOMES[step], Field(discriminator="outcome")]
    return TypeAdapter(tagged)


class _WithoutTitles(GenerateJsonSchema):
    """A model reads the schema at every step, and titles only repeat the names."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def result_schema(step: str) -> dict[str, Any]:
    return _adapter(step).json_schema(schema_generator=_WithoutTitles)


def parse_result(step: str, result: object) -> BaseModel:
    """Raises ValueError. Text may be JSON, or prose whose last fenced block is."""
    if isinstance(result, str):
        blocks = _FENCE.split(result)
        result = json.loads((blocks[-2] if len(blocks) > 2 else result).removeprefix("\ufeff"))
    return _adapter(step).validate_python(result)
