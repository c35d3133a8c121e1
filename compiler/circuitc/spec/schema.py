"""The JSON Schema of task files, with which editors complete and check them."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from circuitc.spec.task import Task

_BOUNDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}
_LIST_BOUNDS = {"minLength": "minItems", "maxLength": "maxItems"}


class _AsWritten(GenerateJsonSchema):
    """Describes what people may write, where pydantic would describe what it is read into."""

    def tuple_schema(self, schema: Any) -> dict[str, Any]:
        written = super().tuple_schema(schema)
        return {"anyOf": [written, written["items"]]} if "items" in written else written

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _with_standard_bounds(node: dict[str, Any]) -> dict[str, Any]:
    """pydantic leaves its own keywords on a value that passes through a validator."""
    names = _BOUNDS | (_LIST_BOUNDS if "anyOf" in node else {})
    return {names.get(key, key): value for key, value in node.items()}


def task_schema() -> str:
    generated = json.dumps(Task.model_json_schema(schema_generator=_AsWritten))
    schema = json.loads(generated, object_hook=_with_standard_bounds)
    schema = {"$schema": _AsWritten.schema_dialect, **schema, "title": "circuitc task"}
    return json.dumps(schema, indent=1) + "\n"
