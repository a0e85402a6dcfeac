"""What must hold for every family, without a browser."""

from io import StringIO

import pytest
from django.conf import settings
from django.core.management import call_command

from apps.episodes import journal
from apps.episodes.scenes import scene
from graders.evidence import Evidence
from graders.grade import grade
from graders.validation import BadTask
from seeds import catalogue, pool
from seeds.authoring import Created, State, Task, family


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


def test_a_bad_family_is_refused_with_its_file_and_line():
    def attempt(checks):
        def write(world):
            return Task(
                persona=world.someone(), prompt="Do it.", checks=checks(), solution=[], near_misses=[]
            )

        declared = family("test.bad", owner="", workflow="", tier=1, apps=[])(write)
        with pytest.raises(BadTask, match=r"test_catalogue\.py:\d+: test\.bad: ") as refusal:
            catalogue.instantiate(declared, 0, pool.company("halcyon"), "harbor")
        return str(refusal.value)

    assert "Did you mean 'stage'?" in attempt(lambda: [Created("Made", "crm.Deal", stag="proposal")])
    assert "doing nothing would pass" in attempt(lambda: [State("Kept", "crm.Deal", count=1)])
    assert "checks" in attempt(list)


def test_the_manual_lists_the_families_that_there_are():
    listed = (settings.FIXTURES.parent / "docs/families.md").read_text()
    assert listed == call_command("list_families", stdout=StringIO())
