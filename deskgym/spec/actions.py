"""What an agent can do, and what it sees afterwards."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, JsonValue, TypeAdapter, ValidationError, model_validator

from deskgym.spec.base import Document, in_words, unknown

ACTION_SCHEMA = 1
"""Rises when an action is added or changes its meaning. Each episode records it."""

MAX_TEXT = 20_000
MAX_WAIT_MINUTES = 60 * 24 * 31

Outcome = Literal["done", "declined", "could_not"]
Text = Annotated[str, Field(max_length=MAX_TEXT)]


class Scope(Document):
    """The element inside which a role and name are looked for, such as a dialog or a row."""

    role: Text
    name: Text | None = None
    containing: Text | None = None


class Target(Document):
    """An element or a point: a `ref`, a `role` with a `name`, or `x` and `y`."""

    ref: str | None = Field(None, pattern=r"^(f\d+)?e\d+$", description="A ref from the latest tree.")
    role: Text | None = Field(None, description="An ARIA role.")
    name: Text | None = Field(None, description="The whole accessible name.")
    containing: Text | None = Field(None, description="Text that the element contains.")
    within: Scope | None = None
    nth: int | None = Field(None, ge=0, description="Which of several matches, from 0.")
    x: float | None = Field(None, ge=0, description="Screenshot pixels from the left.")
    y: float | None = Field(None, ge=0, description="Screenshot pixels from the top.")

    @property
    def aimed(self) -> bool:
        return self.ref is not None or self.role is not None or self.x is not None

    @model_validator(mode="after")
    def _one_way_to_aim(self) -> Self:
        if (self.x is None) != (self.y is None):
            raise ValueError("Give both x and y.")
        if self.role is None and (self.name, self.containing, self.within, self.nth) != (None,) * 4:
            raise ValueError("name, containing, within and nth need a role.")
        if sum(way is not None for way in (self.ref, self.role, self.x)) > 1:
            raise ValueError("Aim in one way only: by ref, by role and name, or by x and y.")
        return self


class Aimed(Target):
    """A target that must be given."""

    @model_validator(mode="after")
    def _is_aimed(self) -> Self:
        if not self.aimed:
            raise ValueError("Say where: give a ref, a role and name, or x and y.")
        return self


class Click(Aimed):
    """Click an element or a point."""

    type: Literal["click"] = "click"
    button: Literal["left", "right", "middle"] = "left"
    count: int = Field(1, ge=1, le=3)


class Hover(Aimed):
    """Move the pointer onto an element or a point."""

    type: Literal["hover"] = "hover"


class Drag(Aimed):
    """Press on one element or point, and release on another."""

    type: Literal["drag"] = "drag"
    to: Aimed


class Fill(Aimed):
    """Replace the text of a field."""

    type: Literal["fill"] = "fill"
    text: Text


class Type(Target):
    """Type key by key, into the target if there is one, else where the focus is."""

    type: Literal["type"] = "type"
    text: Text


class Select(Aimed):
    """Choose an option of a picklist by its label."""

    type: Literal["select"] = "select"
    option: Text


class Press(Target):
    """Press a key or a chord, such as `Enter` or `Control+a`."""

    type: Literal["press"] = "press"
    key: str = Field(min_length=1, max_length=60)


class Scroll(Target):
    """Scroll by pixels, over the target if there is one. Positive is down and right."""

    type: Literal["scroll"] = "scroll"
    dx: int = Field(0, ge=-100_000, le=100_000)
    dy: int = Field(0, ge=-100_000, le=100_000)


class Upload(Aimed):
    """Give a file field one of the task's files, or a file downloaded in this episode, by name."""

    type: Literal["upload"] = "upload"
    file: Text


class Goto(Document):
    """Open a page of the workplace, by path or by URL."""

    type: Literal["goto"] = "goto"
    url: Text


class Back(Document):
    """Go back one page."""

    type: Literal["back"] = "back"


class Wait(Document):
    """Let simulated time pass."""

    type: Literal["wait"] = "wait"
    minutes: int = Field(ge=1, le=MAX_WAIT_MINUTES)


class Ask(Document):
    """Ask the person who made the request a question, when it is unclear. They reply at once."""

    type: Literal["ask"] = "ask"
    text: str = Field(min_length=1, max_length=MAX_TEXT, pattern=r"^[^\x00]*$")


class Call(Document):
    """Call one of the episode's tools. Tool mode only."""

    type: Literal["call"] = "call"
    tool: str = Field(pattern=r"^[A-Za-z0-9_-]{1,80}$")
    arguments: dict[str, JsonValue] = {}


class Finish(Document):
    """End the episode. If the task asks a question, give the answer alone."""

    type: Literal["finish"] = "finish"
    answer: JsonValue = None
    outcome: Outcome | None = None


_InBrowser = Click | Hover | Drag | Fill | Type | Select | Press | Scroll | Upload | Goto | Back
_Actions = _InBrowser | Call | Wait | Ask | Finish
Action = Annotated[_Actions, Field(discriminator="type")]

ACTION_TYPES: dict[str, type[Document]] = {
    kind.model_fields["type"].default: kind for kind in get_args(_Actions)
}
_TOOL_MODE = ("call", "wait", "ask", "finish")
_ADAPTER: TypeAdapter[Action] = TypeAdapter(Action)


def actions_of(mode: str) -> list[str]:
    """The types of action that an episode of this mode takes."""
    return [*_TOOL_MODE] if mode == "tools" else [name for name in ACTION_TYPES if name != "call"]


def parse_action(given: Any) -> Action:
    """Read an action, or raise a `ValueError` that an agent can act on."""
    if isinstance(given, _Actions):
        return given
    if not isinstance(given, dict) or "type" not in given:
        raise ValueError(f"An action is an object with a type: one of {', '.join(ACTION_TYPES)}.")
    if not isinstance(given["type"], str) or given["type"] not in ACTION_TYPES:
        raise ValueError(unknown("action", given["type"], ACTION_TYPES))
    try:
        return _ADAPTER.validate_python(given)
    except ValidationError as error:
        raise ValueError(in_words(error)) from None


class Observation(Document):
    """The page after an action, or the result of a call. It never holds a reward or a check."""

    url: str
    tree: str | None = None
    screenshot: bytes | None = Field(None, repr=False, description="A JPEG of the viewport.")
    result: JsonValue = Field(None, description="What a call gave, or the `reply` to an `ask`.")
    error: str | None = Field(None, description="Why the last action did nothing.")
