"""Makes whatever an agent produces fit for the wire, so that junk is graded and never an outage."""

import json
import reprlib

from pydantic import BaseModel, JsonValue
from pydantic_core import to_jsonable_python

from deskgym.spec.actions import MAX_TEXT

_DEEPEST = 20


def storable(value: object, limit: int = MAX_TEXT) -> JsonValue:
    """`value` as JSON, or else as a short text."""
    if isinstance(value, str):
        return value[:limit].encode(errors="replace").decode()
    try:
        if isinstance(value, BaseModel):
            value = value.model_dump(mode="json", exclude_none=True)
        text = json.dumps(to_jsonable_python(value, fallback=str), allow_nan=False, ensure_ascii=False)
        if len(text) <= limit and _depth(json.loads(text)) <= _DEEPEST:
            plain: JsonValue = json.loads(text.encode())
            return plain
    except (ValueError, TypeError, RecursionError):
        pass
    try:
        return ascii(reprlib.repr(value))
    except ValueError:
        return "(a number too long to write)"


def _depth(value: object) -> int:
    parts = list(value.values()) if isinstance(value, dict) else value
    return 1 + max(map(_depth, parts), default=0) if isinstance(parts, list) else 0
