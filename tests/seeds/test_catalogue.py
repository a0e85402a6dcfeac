"""What must hold for every family, without a browser."""

import pytest

from apps.episodes import journal
from apps.episodes.scenes import scene
from graders.evidence import Evidence
from graders.grade import grade
from seeds import catalogue, pool


def instance(id, seed):
    return catalogue.instantiate(catalogue.find(id), seed, pool.company("halcyon"), catalogue.skin_for(seed))


@pytest.mark.parametrize("id", catalogue.catalogue())
def test_a_family_is_repeatable_varies_by_seed_and_starts_unsolved(id):
    task, other = instance(id, 0), instance(id, 1)
    assert task == instance(id, 0)
    assert task.checks != other.checks
    with scene(task.company.digest, salt="", start=task.start, entries=task.setup):
        verdict = grade(Evidence(task, journal.read()))
    assert (verdict.reward, verdict.components["progress"], verdict.changes) == (0, 0, [])
    assert task.near_misses
    assert len(task.solutions[0].actions) < task.step_limit


def test_an_unknown_task_or_pattern_names_the_nearest():
    with pytest.raises(catalogue.UnknownTask, match=r"Did you mean 'crm\.new-mobile'"):
        catalogue.matching(["crm.*", "crm.new-moble"])
