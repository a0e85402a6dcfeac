import json
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from deskgym.spec.actions import ACTION_SCHEMA, Action, parse_action


def without_prose(schema):
    if isinstance(schema, dict):
        return {
            key: without_prose(part) for key, part in schema.items() if key not in ("title", "description")
        }
    return [without_prose(part) for part in schema] if isinstance(schema, list) else schema


def test_the_action_schema_changes_only_with_its_version():
    frozen = Path(__file__).parent / "action_schemas" / f"{ACTION_SCHEMA}.json"
    assert without_prose(TypeAdapter(Action).json_schema()) == json.loads(frozen.read_text()), (
        "Trained policies depend on this schema. Raise ACTION_SCHEMA, and add its file beside the old one."
    )


def test_a_wrong_field_is_never_taken_for_the_type_that_was_given():
    with pytest.raises(ValueError, match="Did you mean 'minutes'"):
        parse_action({"type": "wait", "days": 7})
