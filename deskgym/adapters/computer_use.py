"""OpenAI's and Anthropic's computer-use actions as ours. It needs neither vendor's package."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import BaseModel

from deskgym.errors import BadInput
from deskgym.spec.actions import Action, parse_action
from deskgym.spec.base import unknown

__all__ = ["Translator"]

_Fields = dict[str, Any]

_NOTCH_PIXELS = 100
_MAX_PRESSES = 100
_DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_OPENAI = ("click", "double_click", "drag", "keypress", "move", "screenshot", "scroll", "type", "wait")
_CLICKS: dict[str, _Fields] = {
    "left_click": {},
    "right_click": {"button": "right"},
    "middle_click": {"button": "middle"},
    "double_click": {"count": 2},
    "triple_click": {"count": 3},
}
_LOOKS = ("screenshot", "zoom", "wait", "cursor_position", "read_page", "get_page_text", "find")
_WITHHELD = (
    *("javascript_exec", "read_console", "read_network"),
    *("list_tabs", "new_tab", "switch_tab", "close_tab"),
)
_ANTHROPIC = (
    *_CLICKS,
    *_LOOKS,
    *("key", "hold_key", "type", "mouse_move", "hover", "left_mouse_down", "left_mouse_up"),
    *("left_click_drag", "scroll", "scroll_to", "navigate", "form_input", "file_upload"),
)


class Translator:
    """Use one for each episode, since it remembers where the pointer is.

    A vendor's action becomes a list of ours, which is empty if the action only looks. One that has no
    counterpart raises `BadInput`, in words that are meant for the model.
    """

    def __init__(self) -> None:
        self.pointer: tuple[float, float] = (0, 0)
        self._pressed_at: _Fields | None = None

    def openai(self, action: Mapping[str, Any] | BaseModel) -> list[Action]:
        """One of a `computer_call`'s actions, as a dictionary or as the client's own object."""
        given = _fields(action)
        return self._checked(given.get("type"), given, self._from_openai)

    def anthropic(self, name: str, arguments: Mapping[str, Any] | BaseModel) -> list[Action]:
        """The `name` and `input` of a `tool_use` block, of the computer toolset or the browser toolset."""
        given = _fields(arguments)
        # Before there were toolsets, one tool named the action in its input.
        action = given.get("action") if name == "computer" else name
        return self._checked(action, given, self._from_anthropic)

    def _checked(
        self, name: object, given: _Fields, translate: Callable[[str, _Fields], list[_Fields]]
    ) -> list[Action]:
        try:
            return [parse_action(ours) for ours in translate(str(name), given)]
        except BadInput:
            raise
        except KeyError as missing:
            raise BadInput(f"The {name} action needs {missing}.") from None
        except (TypeError, ValueError, AttributeError, OverflowError) as error:
            raise BadInput(f"The {name} action is malformed: {error}") from None

    def _from_openai(self, name: str, given: _Fields) -> list[_Fields]:
        if name != "keypress":
            _refuse_held(given.get("keys"))
        match name:
            case "screenshot" | "wait":
                return []
            case "click" if given.get("button") == "back":
                return [{"type": "back"}]
            case "click" if given.get("button") == "forward":
                raise BadInput("There is no forward button. Follow the link again.")
            case "click":
                button = given.get("button", "left")
                button = "middle" if button == "wheel" else button
                return [{"type": "click", **self._point(given), "button": button}]
            case "double_click":
                return [{"type": "click", **self._point(given), "count": 2}]
            case "move":
                return [{"type": "hover", **self._point(given)}]
            case "drag":
                if len(path := given["path"]) < 2:
                    raise BadInput("A drag's path needs two points or more.")
                return [{"type": "drag", **self._point(path[0]), "to": self._point(path[-1])}]
            case "scroll":
                by = {"dx": given.get("scroll_x", 0), "dy": given.get("scroll_y", 0)}
                return [{"type": "scroll", **self._point(given), **by}]
            case "keypress":
                keys = given["keys"]
                return [{"type": "press", "key": keys if isinstance(keys, str) else "+".join(keys)}]
            case "type":
                return [{"type": "type", "text": given["text"]}]
        raise BadInput(unknown("action", name, _OPENAI))

    def _from_anthropic(self, name: str, given: _Fields) -> list[_Fields]:
        if name in _LOOKS:
            return []
        if name in _WITHHELD:
            raise BadInput(f"{name} is not available in this workplace.")
        match name:
            case "key" | "hold_key":
                return _presses(given["text"], given.get("repeat", 1))
            case "type":
                return [{"type": "type", "text": given["text"]}]
            case "navigate" if given["url"] in ("forward", "reload"):
                raise BadInput(f"There is no {given['url']}. Navigate to the page's path.")
            case "navigate":
                return [{"type": "back"} if given["url"] == "back" else {"type": "goto", "url": given["url"]}]
            case "form_input":
                if isinstance(value := given["value"], bool):
                    raise BadInput("To change a checkbox, click it.")
                text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
                return [{"type": "fill", **self._target(given["target"]), "text": text}]
            case "file_upload":
                if len(files := given.get("document_ids") or given["paths"]) != 1:
                    raise BadInput("Upload one file at a time, by its name.")
                return [{"type": "upload", **self._target(given["target"]), "file": files[0]}]
            case _ if name in _ANTHROPIC:
                _refuse_held(given.get("text") or given.get("modifiers"))
                return self._with_the_pointer(name, given)
        raise BadInput(unknown("action", name, _ANTHROPIC))

    def _with_the_pointer(self, name: str, given: _Fields) -> list[_Fields]:
        if name == "left_click_drag":
            start = self._target(given.get("from") or given["start_coordinate"])
            return [{"type": "drag", **start, "to": self._target(given.get("target") or given["coordinate"])}]
        aim = self._target(given.get("target", given.get("coordinate", self.pointer)))
        match name:
            case "left_mouse_down":
                # We have no half of a drag, so the whole of it is played when the button is released.
                self._pressed_at = aim
                return []
            case "left_mouse_up":
                pressed, self._pressed_at = self._pressed_at, None
                if pressed is None:
                    raise BadInput("The button is not down. Use left_mouse_down first.")
                return [
                    {"type": "click", **aim} if pressed == aim else {"type": "drag", **pressed, "to": aim}
                ]
            case "mouse_move" | "hover" | "scroll_to":
                return [] if self._pressed_at else [{"type": "hover", **aim}]
            case "scroll":
                if (direction := given["scroll_direction"]) not in _DIRECTIONS:
                    raise BadInput(unknown("direction", direction, _DIRECTIONS))
                pixels = round(float(given.get("scroll_amount", 3)) * _NOTCH_PIXELS)
                across, down = _DIRECTIONS[direction]
                return [{"type": "scroll", **aim, "dx": across * pixels, "dy": down * pixels}]
        return [{"type": "click", **aim, **_CLICKS[name]}]

    def _target(self, given: Any) -> _Fields:
        if isinstance(given, Mapping):
            return {"ref": given["ref"]} if "ref" in given else self._point(given)
        if not isinstance(given, list | tuple) or len(given) != 2:
            raise BadInput("A coordinate is a list of two numbers: [x, y].")
        return self._point({"x": given[0], "y": given[1]})

    def _point(self, given: Mapping[str, Any]) -> _Fields:
        self.pointer = float(given["x"]), float(given["y"])
        return {"x": self.pointer[0], "y": self.pointer[1]}


def _fields(given: object) -> _Fields:
    if isinstance(given, BaseModel):
        given = given.model_dump(by_alias=True, warnings=False)
    if not isinstance(given, Mapping):
        raise BadInput(f"An action is an object, not {type(given).__name__}.")
    return {name: value for name, value in given.items() if value is not None}


def _refuse_held(keys: object) -> None:
    """Leaving the keys out would do something other than what was asked."""
    if keys:
        raise BadInput("Keys can't be held during a pointer action. Do it without them.")


def _presses(text: str, repeat: object) -> list[_Fields]:
    chords = text.replace(" + ", "+").split() or [text]
    if not isinstance(repeat, int) or not 1 <= repeat * len(chords) <= _MAX_PRESSES:
        raise BadInput(f"One action presses from 1 to {_MAX_PRESSES} keys.")
    return [{"type": "press", "key": chord} for chord in chords * repeat]
