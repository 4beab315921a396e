"""Checking a tool's arguments against the schema that the model was shown."""

import json
from contextlib import suppress
from typing import Any

from pydantic_core import SchemaValidator, ValidationError, core_schema

from agent_board.board.core.errors import BoardError, problems_in


def checked_arguments(schema: dict[str, Any], arguments: dict[str, Any]) -> dict[str, Any]:
    """Forgives what models often do: an unknown argument, "3" for 3, or a list as JSON text."""
    fields = {
        name: core_schema.typed_dict_field(_rule(each), required="default" not in each)
        for name, each in schema["properties"].items()
    }
    try:
        return dict(
            SchemaValidator(core_schema.typed_dict_schema(fields)).validate_python(arguments)
        )
    except ValidationError as error:
        raise BoardError(f"bad arguments: {problems_in(error)}") from None


def _rule(schema: dict[str, Any]) -> core_schema.CoreSchema:
    rule: core_schema.CoreSchema
    match schema:
        case {"anyOf": [inner, {"type": "null"}]}:
            rule = core_schema.nullable_schema(_rule(inner))
            if inner["type"] == "string" and "enum" not in inner:
                return rule
        case {"enum": values}:
            return core_schema.literal_schema(values)
        case {"type": "string"}:
            return core_schema.str_schema()
        case {"type": "integer"}:
            return core_schema.int_schema(ge=schema.get("minimum"), le=schema.get("maximum"))
        case {"type": "boolean"}:
            return core_schema.bool_schema()
        case {"type": "array"}:
            rule = core_schema.list_schema(_rule(schema["items"]))
        case {"type": "object"}:
            rule = core_schema.dict_schema()
        case _:
            raise NotImplementedError(schema)
    return core_schema.no_info_before_validator_function(_unquoted, rule)


def _unquoted(value: object) -> object:
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value
