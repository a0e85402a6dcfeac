"""Stored episodes whose rewards differ by more than a pass and a failure."""

import json

import pytest

from apps.registry.models import Episode, Score
from apps.registry.training import exporting, rescoring
from apps.studio.reviewing import effects
from deskgym.spec import Entry, Verdict
from deskgym.spec.ledger import Exporting, Rescoring
from tests.apps.studio.reviewing.conftest import STEPS


@pytest.fixture
def group(rollout):
    """Each rollout types its own reward, so that an export shows which was chosen."""

    def play(*rewards):
        for reward in rewards:
            episode = rollout([STEPS[1] | {"text": f"earns {reward}"}])
            status = "passed" if reward > 0 else "failed"
            Score.objects.filter(episode=episode).update(continuous=True, reward=reward, status=status)
            Episode.objects.filter(id=episode.id).update(reward=reward)

    return play


def exported(task, format):
    return [json.loads(line) for line in exporting.lines(Exporting(format=format, patterns=[task]))]


def typed(messages):
    return next(m["tool_calls"][0]["function"]["arguments"]["text"] for m in messages if "tool_calls" in m)


def test_a_group_gives_its_best_to_copy_and_its_best_and_worst_as_a_pair(group, task):
    group(0.3, -1.2, 1.4, -0.5)
    assert [typed(row["messages"]) for row in exported(task, "sft")] == ["earns 1.4"]
    [pair] = exported(task, "pairs")
    assert (typed(pair["chosen"]), typed(pair["rejected"])) == ("earns 1.4", "earns -1.2")
    assert exported(task, "groups")[0]["rewards"] == [0.3, -1.2, 1.4, -0.5]


def test_equal_losses_give_no_pair_and_nothing_to_copy(group, task):
    group(-0.5, -0.5)
    assert exported(task, "pairs") == exported(task, "sft") == []


def test_a_rescore_reports_a_reward_that_changed_under_the_same_status(group, task):
    group(0.3, 1)
    found = rescoring.rescore(Rescoring(patterns=[task], everything=True, dry_run=True))
    assert (found.flipped, [(each.before, each.after) for each in found.rewards]) == ([], [(0.3, 1)])


def test_the_viewer_leaves_out_the_rows_of_a_simulated_business():
    week = Entry.model_construct(model="territory.Week", pk=1, actor="world", before=None, after={"over": 1})
    assert effects.of([week], 1, Verdict.errored("territory.run-the-territory", 0, "")) == []
