"""What an MCP tool is: a function whose signature and docstring describe it to the model.

Every session starts a server, and many never call it. So a tool imports what it needs inside its
body, and a module of tools imports next to nothing.
"""

import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass
from types import UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union, get_args, get_origin

from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.system.paths import Paths

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session

Json = dict[str, Any]

_TYPES = {str: "string", int: "integer", bool: "boolean", type(None): "null"}
_TEXT_RESULT = {"properties": {"result": {"type": "string"}}, "required": ["result"]}


@dataclass(frozen=True)
class Call:
    """A tool's first parameter. `session()` finds the session that is calling."""

    paths: Paths
    lang: str | None
    session: Callable[[], "Session"]


@dataclass(frozen=True)
class Tool:
    """`function` returns text or a JSON object, and raises `BoardError` to refuse."""

    function: Callable[..., str | Json]
    read_only: bool = False
    is_error: Callable[[Json], bool] = lambda _: False

    @property
    def name(self) -> str:
        return self.function.__name__

    def describe(self) -> Json:
        gives_text = inspect.signature(self.function).return_annotation is str
        return {
            "name": self.name,
            "description": inspect.getdoc(self.function),
            "inputSchema": self._input_schema(),
            "outputSchema": {"type": "object", **(_TEXT_RESULT if gives_text else {})},
            # With these hints, Codex asks for no approval.
            "annotations": {
                "readOnlyHint": self.read_only,
                "destructiveHint": False,
                "openWorldHint": False,
            },
        }

    def run(self, call: Call, arguments: Json) -> Json:
        from agent_board.cli.mcp.arguments import checked_arguments

        try:
            result = self.function(call, **checked_arguments(self._input_schema(), arguments))
        except (BoardError, OSError) as error:
            return refusal(reason_of(error))
        if isinstance(result, str):
            return _result(result, structuredContent={"result": result}, isError=False)
        text = json.dumps(result, ensure_ascii=False)
        return _result(text, structuredContent=result, isError=self.is_error(result))

    def _input_schema(self) -> Json:
        _, *parameters = inspect.signature(self.function).parameters.values()
        properties = {each.name: _schema_of(each.annotation) for each in parameters}
        for each in parameters:
            if each.default is not each.empty:
                properties[each.name]["default"] = each.default
        required = [name for name, schema in properties.items() if "default" not in schema]
        schema = {"type": "object", "properties": properties}
        return {**schema, "required": required} if required else schema


def refusal(reason: str) -> Json:
    """A failure that the model gets to read, which a JSON-RPC error may not be."""
    return _result(reason, isError=True)


def _result(text: str, **fields: object) -> Json:
    return {"content": [{"type": "text", "text": text}], **fields}


def _schema_of(hint: Any) -> Json:
    """In `Annotated`, a string describes the value and a `range` bounds it."""
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated:
        kind, note = inner
        if isinstance(note, range):
            return {**_schema_of(kind), "minimum": note[0], "maximum": note[-1]}
        return {**_schema_of(kind), "description": note}
    if origin in (Union, UnionType):
        return {"anyOf": [_schema_of(each) for each in inner]}
    if origin is Literal:
        return {"type": "string", "enum": list(inner)}
    if origin is list:
        return {"type": "array", "items": _schema_of(inner[0])}
    if origin is dict:
        return {"type": "object", "additionalProperties": True}
    return {"type": _TYPES[hint]}
