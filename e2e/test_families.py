"""Every family's opening page, in Chromium. test_audit.py plays their solutions and near misses."""

import pytest

from seeds.catalogue import catalogue


@pytest.mark.parametrize("id", [id for id, family in catalogue().items() if not family.summary.continuous])
def test_doing_nothing_earns_nothing(gym, id, seed):
    with gym.episode(id, seed=seed, observe="tree") as episode:
        assert "Search Desk" in episode.observe().tree
        verdict = episode.finish()
    assert (verdict.status, verdict.reward, verdict.components["progress"]) == ("failed", 0, 0)
