"""A program that was written against a release keeps working."""

import json

import pytest

from tests.releases import archive, surface


@pytest.mark.parametrize("release", archive.releases(), ids=lambda path: path.name)
def test_all_that_a_release_offered_is_still_there(release):
    assert surface.breaks(json.loads((release / "surface.json").read_text()), surface.current()) == []


@pytest.mark.parametrize(
    ("later", "broken"),
    [
        (lambda task, seed=0, skin=None, *, mode="": None, None),
        (lambda task, seed=0: None, "has lost: mode="),
        (lambda id, seed=0, *, mode="": None, "has lost: task="),
        (lambda task, skin=None, seed=0, *, mode="": None, "has lost: seed in place 1"),
        (lambda task, seed, *, mode="": None, "now needs: seed"),
        (lambda task, seed=0, *, mode="", skin: None, "now needs: skin"),
    ],
)
def test_a_function_may_only_gain_optional_arguments_at_its_end(later, broken):
    released = dict(surface.described("f", lambda task, seed=0, *, mode="": None, set()))
    found = surface.breaks(released, dict(surface.described("f", later, set())))
    assert f"f {broken}" in found if broken else found == []
    assert surface.breaks(released, {}) == ["f is gone"]


@pytest.mark.parametrize(
    ("later", "broken"),
    [
        ({"properties": {"mode": {"enum": ["a", "b", "c"]}, "new": {"required": ["key"]}}}, []),
        ({"properties": {"mode": {"enum": ["a"]}}}, ["r has lost: Body.mode = b"]),
        ({"properties": {"mode": {"enum": ["a", "b"]}}, "required": ["mode"]}, ["r now needs: Body.mode"]),
    ],
)
def test_a_request_may_only_gain_values_and_optional_keys(later, broken):
    def listed(body):
        return {"r": surface.shape({"$ref": "#/Body"}, {"Body": body}, "body")}

    assert surface.breaks(listed({"properties": {"mode": {"enum": ["a", "b"]}}}), listed(later)) == broken
