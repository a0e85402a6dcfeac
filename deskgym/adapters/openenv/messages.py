"""Our actions, observations and verdicts, as OpenEnv's documents."""

from base64 import b64encode
from typing import Any

from openenv.core.env_server.types import Action, Observation, State
from pydantic import ConfigDict, Field, JsonValue, TypeAdapter

from deskgym.spec import actions


class DeskAction(Action):
    """Takes any object: as in the SDK, a malformed action is a step, and the observation's `error`."""

    model_config = ConfigDict(extra="allow")

    @classmethod
    def model_json_schema(cls, *_: Any, **__: Any) -> dict[str, Any]:
        return {"title": cls.__name__, "type": "object"} | TypeAdapter(actions.Action).json_schema()


class DeskObservation(Observation):
    """Trainers put all of this into the prompt, `metadata` too, so it holds nothing of the verdict."""

    prompt: str = Field(description="The request.")
    url: str
    tree: str | None = Field(None, description="The page's accessibility tree, with refs.")
    screenshot: str | None = Field(None, description="A JPEG of the viewport, in base64.")
    result: JsonValue = Field(None, description="What a call gave, or the `reply` to an `ask`.")
    error: str | None = Field(None, description="Why the last action did nothing.")
    # OpenEnv's MCP client takes an observation with a key `tools` for a bare list of them.
    available_tools: list[dict[str, JsonValue]] | None = Field(
        None, description="At reset in tool mode: what a `call` can name."
    )


class DeskState(State):
    """For the trainer, never for the agent."""

    task: str | None = None
    seed: int | None = None
    verdict: dict[str, JsonValue] | None = None


def fields_of(seen: actions.Observation) -> dict[str, Any]:
    screenshot = b64encode(seen.screenshot).decode() if seen.screenshot else None
    return seen.model_dump(include={"url", "tree", "result", "error"}) | {"screenshot": screenshot}
