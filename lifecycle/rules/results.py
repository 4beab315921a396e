"""The typed results that a model may return. None of them can approve anything."""

from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from agent_board.lifecycle.rules.extraction import find_result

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
# Models fill a field that they have no use for with an empty string.
_BLANK_IS_NONE = BeforeValidator(
    lambda text: text.strip() or None if isinstance(text, str) else text
)
OptionalText = Annotated[Text | None, _BLANK_IS_NONE]
OptionalLine = Annotated[Line | None, _BLANK_IS_NONE]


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
    """`requirements` and `acceptance` replace the stored ones, whole."""

    outcome: Literal["ready"]
    design: Text
    requirements: OptionalText = None
    acceptance: OptionalText = None


class Planned(_Strict):
    """A new child has a title and a description. One that exists has its `id` instead."""

    key: Line
    id: OptionalLine = None
    title: OptionalLine = None
    description: OptionalText = None
    priority: int = Field(2, ge=0, le=4)
    depends_on: list[Line] = []


class TaskPlan(_Strict):
    outcome: Literal["ready"]
    tasks: list[Planned] = Field(min_length=1, max_length=200)
    drop: list[Line] = Field([], max_length=200)


class StoryPlan(_Strict):
    outcome: Literal["ready"]
    stories: list[Planned] = Field(max_length=200)
    drop: list[Line] = Field([], max_length=200)


class TooVague(_Strict):
    outcome: Literal["too_vague"]
    reason: Text


class Refine(_Strict):
    outcome: Literal["refine"]
    reason: Text


class Check(_Strict):
    command: Text
    passed: bool = Field(strict=True)
    output: OptionalText = None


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
    story: OptionalLine = None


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
    """Raises ValueError. Text may have prose and other code around its JSON."""
    return _adapter(step).validate_python(
        find_result(result) if isinstance(result, str) else result
    )
