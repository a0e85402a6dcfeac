"""An episode and a run refuse a reward in the same words."""

import pytest

from deskgym.client.api import checked
from deskgym.errors import BadInput
from deskgym.spec.control import NewEpisode
from deskgym.spec.runs import Settings


@pytest.mark.parametrize(("shape", "rest"), [(NewEpisode, {"task": "any"}), (Settings, {})])
@pytest.mark.parametrize(
    ("reward", "told"),
    [
        ("dens", "Unknown reward 'dens'. Did you mean 'dense'?"),
        ({}, "Give a weight to at least one component."),
        ({"complience": 1}, "Unknown component 'complience'. Did you mean 'compliance'?"),
        ({"growth": 2}, "A continuous task always pays its growth, so growth takes no weight."),
        ({"outcome": 1e9}, "The weight of outcome must be a number above 0, and below a billion."),
    ],
)
def test_a_bad_reward_is_refused_by_its_cause(shape, rest, reward, told):
    with pytest.raises(BadInput) as refusal:
        checked(shape, reward=reward, **rest)
    assert str(refusal.value) == f"reward: {told}"
