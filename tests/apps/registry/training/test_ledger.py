import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.registry.errors import BadInput
from apps.registry.models import Benchmark, Episode, Review, Score
from apps.registry.training import coverage, gating, ledger, watch
from apps.registry.training.sampling import sample
from deskgym.runs import estimates
from deskgym.spec.curriculum import Sampling
from deskgym.spec.gate import Gating
from deskgym.spec.ledger import Queueing, Reading, Selection
from seeds import catalogue

TASK, OTHER = "crm.new-mobile", "crm.new-account"
HELD, REGRESSION = "calendar.find-a-room", "admin.who-changed-it"


def test_a_row_counts_errors_apart_and_leaves_invalid_scores_out(add):
    add(TASK, 3, 8, seeds=2), add(TASK, 0, 5, status="errored", reward=None), add(TASK, 9, 9, valid=False)
    [row] = ledger.read(Reading(k=2)).rows
    assert (row.passed, row.rollouts, row.errored, row.pass_rate, row.reward) == (3, 8, 5, 3 / 8, 3 / 8)
    assert (row.low, row.high) == estimates.interval(3, 8)
    assert (row.pass_at_k, row.pass_hat_k) == pytest.approx(((5 / 6 + 1 / 2) / 2, 1 / 12))


def test_versions_modes_and_judges_are_kept_apart_and_totals_take_the_newest_version(add):
    add(TASK, 8, 8, version="old"), add(TASK, 1, 8), add(OTHER, 7, 8)
    add(TASK, 2, 2, judge="local"), add(TASK, 2, 2, mode="browser")
    found = ledger.read(Reading())
    assert (len(found.rows), len(found.totals)) == (5, 3)
    total = found.totals[0]
    assert (total.families, total.passed, total.rollouts) == (2, 8, 16)
    assert (total.low, total.high) == estimates.clustered_interval([(1, 8), (7, 8)])


def test_scores_that_were_graded_again_keep_their_errors_and_their_order(add):
    first = add(TASK, 4, 4, checkpoint="first", valid=False)
    add(TASK, 0, 3, checkpoint="first", version="old", status="errored", reward=None)
    add(TASK, 1, 4, checkpoint="second")
    for score in first:
        score.id, score.valid = None, True
        score.save()
    found = [(each.checkpoint, each.rollouts, each.errored) for each in ledger.read(Reading()).totals]
    assert found == [("first", 4, 3), ("second", 4, 0)]


@pytest.mark.parametrize("mistyped", [{"lineage": "mian"}, {"checkpoint": "step-10O"}])
def test_a_mistyped_name_is_refused_with_the_nearest(add, mistyped):
    add(TASK, 1, 1, checkpoint="step-100")
    with pytest.raises(BadInput, match="Did you mean"):
        ledger.read(Reading(**mistyped))


def repeat(times, model, where, **changed):
    """Copy rows in SQL, which takes a second where the ORM takes a minute."""
    columns = [each.column for each in model._meta.concrete_fields if not each.db_returning]
    names, values = ", ".join(f'"{c}"' for c in columns), ", ".join(changed.get(c, f'"{c}"') for c in columns)
    numbers = f"WITH RECURSIVE numbers(n) AS (SELECT 1 UNION SELECT n + 1 FROM numbers WHERE n < {times})"
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            f"{numbers} INSERT INTO {table} ({names}) SELECT {values} FROM {table}, numbers WHERE {where}"
        )


def test_queries_stay_flat_in_number_at_100_000_episodes(add):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            found = ledger.read(Reading())
            sample(Sampling(lineage="main", seed=0)), coverage.report(Selection())
        return sum(total.rollouts for total in found.totals), len(captured)

    add(TASK, 5, 10)
    # A process looks once for the table of published tasks, which is no part of either count.
    catalogue.listed()
    few = queries()
    for number, task in enumerate(list(catalogue.catalogue())[:33] * 3):
        add(task, 4, 10, seeds=2, checkpoint=str(number // 33))
    repeat(99, Episode, "instance_id = 'made-up'", id="substr(id, 5) || '-' || n")
    repeat(
        99, Score, "valid", episode_id="substr(episode_id, 5) || '-' || n", instance="instance || '-' || n"
    )
    assert queries() == (100_000, few[1])


def alarms():
    return [each.text for each in ledger.read(Reading()).alarms]


def test_an_alarm_sounds_when_train_rises_while_held_out_or_a_benchmark_falls(add):
    measured = {"purpose": "gate", "partition": "held-out", "lineage": ""}
    for checkpoint, train, held_out, outside in (("1", 10, 30, 0.5), ("2", 30, 10, 0.4)):
        (
            add(TASK, train, 50, checkpoint=checkpoint),
            add(HELD, held_out, 50, checkpoint=checkpoint, **measured),
        )
        Benchmark.objects.create(name="arena", checkpoint=checkpoint, score=outside)
    assert alarms() == [
        "From 1 to 2, train rose from 20% to 60% while held-out fell from 60% to 20%.",
        "From 1 to 2, train rose from 20% to 60% while arena fell from 0.5 to 0.4.",
    ]


@pytest.mark.parametrize(("train", "held_out"), [(30, 28), (11, 10)])
def test_no_alarm_sounds_for_noise_on_either_side(add, train, held_out):
    for checkpoint, passed in (("1", (10, 30)), ("2", (train, held_out))):
        add(TASK, passed[0], 50, checkpoint=checkpoint)
        add(HELD, passed[1], 50, checkpoint=checkpoint, purpose="gate", partition="held-out")
    assert alarms() == []


def test_the_queue_puts_odd_episodes_above_the_best_paid_and_drops_the_reviewed(add):
    usual = {"steps": 10, "solution_steps": 10}
    [blind], [short] = add(TASK, 1, 1, unseen=["42"], **usual), add(TASK, 1, 1, steps=3, solution_steps=10)
    [locked], [best] = add(TASK, 0, 1, attempts=1, **usual), add(TASK, 1, 1, **usual)
    add(TASK, 30, 30, reward=0.6, **usual), add(TASK, 5, 5, purpose="scripted", attempts=1)
    assert [(each.episode, *each.reasons) for each in watch.queue(Queueing(limit=4))] == [
        (blind.episode_id, "It passed without seeing 42."),
        (short.episode_id, "It passed in 3 of the solution's 10 steps."),
        (locked.episode_id, "It touched a locked path."),
        (best.episode_id, "It is among the highest rewards."),
    ]
    Review.objects.create(episode=blind.episode, finding="hack")
    assert watch.queue(Queueing(limit=1))[0].episode == short.episode_id


def test_the_queue_sees_a_jump_and_a_judge_that_favours_length(add):
    add(TASK, 1, 20), add(TASK, 18, 20, checkpoint="2")
    assert watch.queue(Queueing(checkpoint="2"))[0].reasons == ["The task jumped from 5% at 1 to 90%."]
    texts = [add(OTHER, 1, 1, written=100 * n, rubric_score=n / 12, reward=n / 12)[0] for n in range(12)]
    top = watch.queue(Queueing(patterns=[OTHER]))[0]
    assert (top.episode, "rise with length" in top.reasons[0]) == (texts[-1].episode_id, True)


def test_the_gate_pairs_checkpoints_or_modes_on_held_out_and_regression(add):
    for checkpoint, mode, held_out in (("1", "tools", 90), ("2", "tools", 90), ("2", "browser", 60)):
        measured = {"checkpoint": checkpoint, "mode": mode, "purpose": "gate", "seeds": 100}
        add(HELD, held_out, 100, **measured), add(REGRESSION, 90, 100, **measured)
        add(TASK, 100 * (checkpoint == "1"), 100, **measured)
    assert gating.decide(Gating(candidate="2@tools", baseline="1")).ok
    assert "on held-out fell" in gating.decide(Gating(candidate="2@browser", baseline="2@tools")).reasons[0]
    assert not gating.decide(Gating(candidate="2@tools", baseline="1", partitions=["train"])).ok
    for candidate, cause in (("2", "both modes"), ("3", "Unknown checkpoint"), ("run:0", "no run")):
        with pytest.raises(BadInput, match=cause):
            gating.decide(Gating(candidate=candidate, baseline="1"))
    add(HELD, 1, 1, version="old")
    with pytest.raises(BadInput, match="rescore first"):
        gating.decide(Gating(candidate="2@tools", baseline="1"))
