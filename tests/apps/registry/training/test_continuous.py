"""A continuous task is measured by its mean reward, and is in no pass rate."""

from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.registry.models import Move, Score
from apps.registry.training import coverage, gating, ledger, watch
from apps.registry.training.sampling import sample
from deskgym.runs.means import Mean
from deskgym.spec.curriculum import Sampling
from deskgym.spec.gate import Gating
from deskgym.spec.ledger import Queueing, Reading, Selection
from seeds import catalogue

SHOP, TASK = "crm.new-account", "crm.new-mobile"
HELD, REGRESSION = "calendar.find-a-room", "admin.who-changed-it"
USUAL = [n / 20 - 0.5 for n in range(12)]


@pytest.fixture
def earn(add, monkeypatch):
    """`earn(rewards)` stores a score for each, on a seed of its own unless `seeds` are fewer."""
    family = catalogue.find(SHOP)
    monkeypatch.setitem(vars(family), "summary", family.summary.model_copy(update={"continuous": True}))

    def store(rewards, seeds=None, **given):
        scores = add(SHOP, 0, len(rewards), seeds=seeds or len(rewards), continuous=True, **given)
        for score, reward in zip(scores, rewards, strict=True):
            score.reward, score.status = reward, "passed" if reward > 0 else "failed"
            score.components = {"profit": 1000 * reward, "growth": reward, "compliance": 1}
        Score.objects.bulk_update(scores, ["reward", "status", "components"])
        return scores

    return store


def test_its_rows_are_a_learning_curve_and_it_is_in_no_total(add, earn):
    earn([-1.5, 0.25, -0.5, 0.75], seeds=2), earn([2.0], checkpoint="2"), add(TASK, 1, 4)
    add(SHOP, 0, 2, checkpoint="3", status="errored", reward=None, continuous=True)
    found = ledger.read(Reading(k=1))
    first, second, third = (row for row in found.rows if row.continuous)
    assert (first.reward, first.components["profit"], second.reward) == (-0.25, -250, 2)
    clustered = Mean.of([(0, -1.0), (1, 0.5)])
    assert (first.reward_low, first.reward_high) == pytest.approx((clustered.low, clustered.high))
    assert {first.pass_rate, first.low, first.pass_at_k, second.reward_low, third.reward} == {None}
    assert [(t.families, t.rollouts, t.errored, t.reward) for t in found.totals] == [(1, 4, 0, 0.25)]
    [workflow] = coverage.report(Selection(patterns=[SHOP, TASK])).workflows
    assert (workflow.played, workflow.pass_rate) == (2, 0.25)


def test_queries_stay_flat_as_checkpoints_are_added(earn):
    def queries(checkpoints):
        for number in checkpoints:
            earn(USUAL, seeds=3, checkpoint=str(number))
        with CaptureQueriesContext(connection) as captured:
            ledger.read(Reading()), sample(Sampling(lineage="main", seed=0)), watch.queue(Queueing())
        return len(captured)

    catalogue.listed()
    assert queries([0]) == queries(range(1, 5))


@pytest.mark.parametrize("passed", [0, 70])
def test_it_is_neither_parked_nor_retired(add, passed):
    add(SHOP, passed, 70, continuous=True)
    assert not Move.objects.exists()


def test_it_is_drawn_by_how_far_its_newest_groups_spread(earn):
    def drawn():
        groups = sample(Sampling(patterns=[SHOP, TASK], lineage="main", prompts=400, seed=0))
        return Counter(group.task for group in groups)[SHOP]

    untried = drawn()
    earn([-1.5, -0.5, 0.5, 1.5] * 16, seeds=4)
    alike = drawn()
    earn([-1.5] * 32 + [-0.5] * 32, seeds=4, checkpoint="2")
    assert alike < 100 < 170 < untried < drawn()


def test_the_watch_flags_a_high_outlier_and_neither_brevity_nor_bankruptcy(add, earn):
    *_, best, _, outlier = earn([*USUAL, -1.9, 1.9], steps=100, solution_steps=500, unseen=None)
    [plain] = add(TASK, 1, 1)
    assert [(each.episode, *each.reasons) for each in watch.queue(Queueing(limit=3))] == [
        (outlier.episode_id, "Its reward is far above its checkpoint's median, -0.23."),
        (plain.episode_id, "It is among the highest rewards."),
        (best.episode_id, "It is among the highest rewards."),
    ]


def test_large_rewards_do_not_crowd_other_tasks_out_of_the_queue(add, earn):
    add(TASK, 3, 3), earn([each + 2 for each in USUAL])
    assert Counter(each.task for each in watch.queue(Queueing(limit=4))) == {TASK: 3, SHOP: 1}


@pytest.mark.parametrize(("rise", "jumped"), [(0.6, True), (0.35, False)])
def test_the_watch_sees_a_jump_in_reward_and_none_in_passes(earn, rise, jumped):
    earn(USUAL), earn([each + rise for each in USUAL], checkpoint="2")
    jump = "The mean reward jumped from -0.23 at 1 to +0.38."
    [reason] = watch.queue(Queueing(checkpoint="2"))[0].reasons
    assert reason == (jump if jumped else "It is among the highest rewards.")


@pytest.mark.parametrize(("rise", "sounds"), [(0.6, True), (0.05, False)])
def test_the_alarm_sounds_when_its_reward_rises_while_held_out_falls(add, earn, rise, sounds):
    for checkpoint, more, held_out in (("1", 0, 30), ("2", rise, 10)):
        earn([each + more for each in USUAL], checkpoint=checkpoint)
        add(HELD, held_out, 50, checkpoint=checkpoint, purpose="gate", partition="held-out")
    rose = f"From 1 to 2, the mean reward of {SHOP} rose from -0.23 to +0.38"
    texts = [each.text for each in ledger.read(Reading()).alarms]
    assert texts == [f"{rose} while held-out fell from 60% to 20%."] * sounds


def test_the_gate_compares_it_in_a_chosen_partition_or_where_both_sides_measured_it(add, earn):
    for checkpoint, less in (("1", 0), ("2", 0.3)):
        earn([each - less for each in USUAL], checkpoint=checkpoint)
        for task in (HELD, REGRESSION):
            add(task, 108, 120, checkpoint=checkpoint, purpose="gate", seeds=120)
    sides = {"candidate": "2", "baseline": "1"}
    assert gating.decide(Gating(**sides)).ok
    [reason] = gating.decide(Gating(**sides, partitions=["train"])).reasons
    assert reason.startswith(f"The mean reward on {SHOP} fell")
    Score.objects.update(purpose="gate")
    assert gating.decide(Gating(**sides)).reasons == [reason]
    Score.objects.filter(checkpoint="1").update(purpose="scripted")
    assert gating.decide(Gating(**sides)).reasons == [reason]


def test_a_gate_with_nothing_to_compare_names_the_partition_that_was_played(earn):
    earn(USUAL, checkpoint="1"), earn(USUAL, checkpoint="2")
    found = gating.decide(Gating(candidate="2", baseline="1"))
    assert not found.ok
    assert found.reasons[-1].endswith("give --partition train.")
