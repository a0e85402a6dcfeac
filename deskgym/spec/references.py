"""How a stored solution names a value that an earlier call gave, such as a new record's id.

`{"$result": "create_record", "path": "id"}` is the `id` in the latest result of `create_record`. With
`"nth": 0` it is that in the first.
"""

from collections import defaultdict
from typing import Any

from pydantic import JsonValue

from deskgym.spec.actions import Action, Call, Observation

KEY = "$result"


def result_of(tool: str, path: str = "id", nth: int = -1) -> dict[str, JsonValue]:
    """A reference. `path` is keys and list positions joined by dots, such as `records.0.id`."""
    return {KEY: tool, "path": path} | ({} if nth == -1 else {"nth": nth})


class Replay:
    """Plays a solution's references: `resolve` each action, do it, and `note` what was observed."""

    def __init__(self) -> None:
        self._results: dict[str, list[JsonValue]] = defaultdict(list)

    def resolve(self, action: Action) -> Action:
        """Raises `LookupError` when no earlier call gave what a reference names."""
        if not isinstance(action, Call):
            return action
        return Call(tool=action.tool, arguments=self._filled(action.arguments))

    def note(self, action: Action, observation: Observation) -> None:
        if isinstance(action, Call) and observation.error is None:
            self._results[action.tool].append(observation.result)

    def _filled(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._filled(each) for each in value]
        if not isinstance(value, dict):
            return value
        if KEY not in value:
            return {key: self._filled(each) for key, each in value.items()}
        try:
            found: Any = self._results[value[KEY]][value.get("nth", -1)]
            for step in str(value.get("path", "id")).split("."):
                found = found[int(step) if isinstance(found, list) else step]
        except (LookupError, TypeError, ValueError):
            raise LookupError(f"No earlier call gave what {value} refers to.") from None
        return found
