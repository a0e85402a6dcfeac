from typing import get_args

import pytest
from anthropic.types import BrowserLeftClickDragInput, BrowserMemberName, ComputerMemberName
from openai.types.responses.response_computer_tool_call import Action, ActionClick

from deskgym import BadInput
from deskgym.adapters.computer_use import Translator

HERE, THERE = {"x": 10, "y": 20}, {"x": 30, "y": 40}
REF = {"type": "ref", "ref": "e7"}
OPENAI = [
    ({"type": "click", "button": "wheel", **HERE}, [{"type": "click", "button": "middle", **HERE}]),
    ({"type": "click", "button": "back", **HERE}, [{"type": "back"}]),
    ({"type": "double_click", "keys": [], **HERE}, [{"type": "click", "count": 2, **HERE}]),
    ({"type": "drag", "path": [HERE, {"x": 1, "y": 1}, THERE]}, [{"type": "drag", **HERE, "to": THERE}]),
    ({"type": "keypress", "keys": ["CTRL", "A"]}, [{"type": "press", "key": "CTRL+A"}]),
    ({"type": "move", **HERE}, [{"type": "hover", **HERE}]),
    ({"type": "scroll", "scroll_x": 0, "scroll_y": -50, **HERE}, [{"type": "scroll", "dy": -50, **HERE}]),
    ({"type": "type", "text": "Åse"}, [{"type": "type", "text": "Åse"}]),
    ({"type": "screenshot"}, []),
    ({"type": "wait"}, []),
]
# In order, since the pointer stays where it was left.
ANTHROPIC = [
    ("mouse_move", {"coordinate": [10, 20]}, [{"type": "hover", **HERE}]),
    ("left_click", {}, [{"type": "click", **HERE}]),
    ("right_click", {}, [{"type": "click", "button": "right", **HERE}]),
    ("middle_click", {}, [{"type": "click", "button": "middle", **HERE}]),
    ("double_click", {"target": REF}, [{"type": "click", "count": 2, "ref": "e7"}]),
    ("left_mouse_down", {}, []),
    ("mouse_move", {"coordinate": [30, 40]}, []),
    ("left_mouse_up", {}, [{"type": "drag", **HERE, "to": THERE}]),
    ("left_mouse_down", {}, []),
    ("left_mouse_up", {}, [{"type": "click", **THERE}]),
    ("scroll", {"scroll_direction": "up", "scroll_amount": 2}, [{"type": "scroll", "dy": -200, **THERE}]),
    ("triple_click", {"target": {"type": "coordinate", **HERE}}, [{"type": "click", "count": 3, **HERE}]),
    (
        "left_click_drag",
        {"start_coordinate": [10, 20], "coordinate": [30, 40]},
        [{"type": "drag", **HERE, "to": THERE}],
    ),
    ("key", {"text": "Tab Up", "repeat": 2}, [{"type": "press", "key": key} for key in ("Tab", "Up") * 2]),
    ("hold_key", {"text": "Down", "duration": 3}, [{"type": "press", "key": "Down"}]),
    ("type", {"text": "12"}, [{"type": "type", "text": "12"}]),
    ("computer", {"action": "left_click", "coordinate": [10, 20]}, [{"type": "click", **HERE}]),
    ("navigate", {"url": "back"}, [{"type": "back"}]),
    ("navigate", {"url": "/deals/"}, [{"type": "goto", "url": "/deals/"}]),
    ("hover", {"target": REF}, [{"type": "hover", "ref": "e7"}]),
    ("scroll_to", {"target": REF}, [{"type": "hover", "ref": "e7"}]),
    ("form_input", {"target": REF, "value": 12.0}, [{"type": "fill", "ref": "e7", "text": "12"}]),
    ("file_upload", {"target": REF, "paths": ["a.csv"]}, [{"type": "upload", "ref": "e7", "file": "a.csv"}]),
    *((name, {}, []) for name in ("screenshot", "zoom", "wait", "cursor_position")),
    *((name, {}, []) for name in ("read_page", "get_page_text", "find")),
]


def plain(actions):
    return [{"type": action.type} | action.model_dump(exclude_defaults=True) for action in actions]


def test_every_action_that_openais_client_knows_is_translated():
    for theirs, ours in OPENAI:
        assert plain(Translator().openai(theirs)) == ours
    known = {get_args(kind.model_fields["type"].annotation)[0] for kind in get_args(get_args(Action)[0])}
    assert known == {theirs["type"] for theirs, _ in OPENAI}


def test_every_action_that_anthropics_client_knows_is_translated_or_withheld():
    translator = Translator()
    for name, arguments, ours in ANTHROPIC:
        assert plain(translator.anthropic(name, arguments)) == ours, name
    rest = {*get_args(ComputerMemberName), *get_args(BrowserMemberName)} - {name for name, *_ in ANTHROPIC}
    assert {"javascript_exec", "read_console", "read_network"} < rest
    for name in rest:
        with pytest.raises(BadInput, match="is not available"):
            translator.anthropic(name, {})


def test_the_clients_own_objects_are_taken():
    assert plain(Translator().openai(ActionClick(type="click", button="left", **HERE))) == [
        {"type": "click", **HERE}
    ]
    points = {"from": {"type": "coordinate", **HERE}, "target": {"type": "coordinate", **THERE}}
    drag = Translator().anthropic("left_click_drag", BrowserLeftClickDragInput(**points))
    assert plain(drag) == [{"type": "drag", **HERE, "to": THERE}]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ([{"type": "clik"}], "Did you mean 'click'"),
        ([{"type": "click", "x": 1}], "needs 'y'"),
        ([{"type": "click", "x": -1, "y": 1}], "malformed.*greater than or equal to 0"),
        ([{"type": "click", "keys": ["SHIFT"], **HERE}], "can't be held"),
        ([{"type": "drag", "path": [HERE]}], "two points"),
        ([None], "is an object"),
        (["left_click", {"text": "shift"}], "can't be held"),
        (["left_click", {"coordinate": [1]}], "two numbers"),
        (["left_mouse_up", {}], "is not down"),
        (["key", {"text": "a", "repeat": 10**9}], "from 1 to 100"),
        (["key", {"text": 7}], "malformed"),
        (["scroll", {"scroll_direction": "dwn"}], "Did you mean 'down'"),
    ],
)
def test_what_has_no_counterpart_is_refused_in_words(call, cause):
    translate = Translator().openai if len(call) == 1 else Translator().anthropic
    with pytest.raises(BadInput, match=cause):
        translate(*call)
