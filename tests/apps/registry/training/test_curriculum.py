import hashlib
import json
from collections import Counter

import pytest

from apps.registry.errors import BadInput
from apps.registry.models import Move, Placement
from apps.registry.training import curriculum
from apps.registry.training.partitions import Partitions, place
from apps.registry.training.sampling import sample
from deskgym.spec.curriculum import Placing, Sampling
from seeds import catalogue, split

TASK, OTHER, HELD = "crm.new-mobile", "crm.new-account", "calendar.find-a-room"
WORKDAY = catalogue.find("workday.sales-morning")


def partition(task=TASK, lineage="main"):
    return Partitions(lineage).of(catalogue.find(task))


def drawn(*patterns, **options):
    return sample(Sampling(**{"patterns": patterns, "lineage": "main", "prompts": 1000, "seed": 0} | options))


def put(task, partition, **options):
    return place(Placing(patterns=[task], partition=partition, **options))


@pytest.mark.parametrize(
    ("passed", "of", "expected"),
    [(0, 63, "train"), (1, 64, "parked"), (2, 100, "train"), (70, 100, "train"), (71, 100, "regression")],
)
def test_a_task_moves_past_a_threshold_with_enough_rollouts(add, passed, of, expected):
    add(TASK, passed, of)
    assert (partition(), partition(lineage="another")) == (expected, "train")


def test_moves_are_logged_with_their_evidence_which_is_used_once(add):
    add(TASK, 0, 64)
    add(TASK, 5, 10, checkpoint="2")
    assert partition() == "parked"
    add(TASK, 20, 60, checkpoint="3")
    add(TASK, 64, 64, checkpoint="4")
    assert list(Move.objects.order_by("id").values_list("target", "passed", "rollouts", "checkpoints")) == [
        ("parked", 0, 64, ["1"]),
        ("train", 25, 70, ["2", "3"]),
        ("regression", 64, 64, ["4"]),
    ]


def test_thresholds_are_settings_of_a_lineage(add):
    curriculum.set_rules("main", {"retire_above": 0.4, "min_rollouts": 4})
    assert curriculum.set_rules("main", {"park_below": 0.3}).min_rollouts == 4
    add(TASK, 2, 4), add(OTHER, 1, 4)
    assert (partition(TASK), partition(OTHER)) == ("regression", "parked")


@pytest.mark.parametrize(
    "other",
    [
        {"purpose": "scripted"},
        {"purpose": "human"},
        {"purpose": "gate"},
        {"status": "errored"},
        {"valid": False},
    ],
)
def test_scripted_human_gate_errored_and_invalid_scores_move_nothing(add, other):
    add(TASK, 0, 100, **other)
    assert not Move.objects.exists()


def test_the_shipped_split_and_suite_name_real_families_and_the_suite_is_frozen():
    listed = [id for ids in split.stock("split")["partitions"].values() for id in ids]
    assert len(set(listed) & set(catalogue.catalogue())) == len(listed)
    smoke = split.suites()["smoke"]
    assert {split.shipped(catalogue.find(id).id) for id in smoke} == {"train"}
    assert hashlib.sha256(json.dumps(smoke, sort_keys=True).encode()).hexdigest().startswith("fa3a625718e7")


def test_a_workday_takes_the_strictest_partition_of_its_parts():
    first, second = (part.id for part in WORKDAY.joins[:2])
    put(first, "regression")
    assert partition(WORKDAY.id) == "regression"
    put(second, "held-out")
    assert partition(WORKDAY.id) == "held-out"


def test_what_was_trained_on_alone_or_in_a_workday_can_never_be_held_out():
    drawn(WORKDAY.id, OTHER, rubric=True)
    for task in (OTHER, WORKDAY.id, WORKDAY.joins[0].id):
        with pytest.raises(BadInput, match="has been trained on"):
            put(task, "held-out")
    Placement.objects.update_or_create(task=HELD, defaults={"trained": True})
    assert partition(HELD) == "train"


def test_leaving_held_out_takes_an_explicit_unlock():
    with pytest.raises(BadInput, match="--unlock"):
        put(HELD, "train")
    assert put(HELD, "train", unlock=True)[0].partition == "train"


def test_a_sample_has_fresh_seeds_from_the_training_band_and_repeats_by_seed():
    groups = drawn()
    assert (len({each.seed for each in groups}), {each.partition for each in groups}) == (1000, {"train"})
    assert groups == drawn() != drawn(seed=1)
    with pytest.raises(BadInput, match="is held out"):
        drawn(TASK, HELD)


def test_rubric_tasks_are_drawn_only_with_a_judge_or_when_asked_for():
    def has_rubrics(**options):
        return any("rubric" in catalogue.find(each.task).tags for each in drawn(**options))

    assert [has_rubrics(), has_rubrics(rubric=True)] == [False, True]
    assert [has_rubrics(judge="openai:referee", rubric=asked) for asked in (None, False)] == [True, False]


def test_a_task_that_still_teaches_is_drawn_more(add):
    add(TASK, 32, 64), add(OTHER, 2, 64)
    counts = Counter(each.task for each in drawn(TASK, OTHER))
    assert counts[TASK] > 2.5 * counts[OTHER] > 0


def test_a_parked_task_is_tried_again_on_a_later_checkpoint_only(add):
    add(OTHER, 0, 64)
    assert [sum(each.task == OTHER for each in drawn(TASK, OTHER, checkpoint=name)) for name in "12"] == [
        0,
        100,
    ]
    with pytest.raises(BadInput, match="no task left"):
        drawn(OTHER, checkpoint="1")
