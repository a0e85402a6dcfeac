"""The gate's decisions. With `-s`, the simulations print their rates."""

from functools import cache
from random import Random
from statistics import fmean

import pytest

from deskgym import BadInput
from deskgym.runs.gate import decide
from deskgym.spec.gate import Played, Standard


@cache
def played(seed, passed, violations=0, **more):
    fields = {"version": "1", "status": "passed" if passed else "failed"} | more
    return Played(task="crm.task", seed=seed, violations=int(violations), **fields)


def side(passes, total, **more):
    return [played(seed, seed < passes, **more) for seed in range(total)]


def gate(baseline, candidate, **standard):
    return decide({"held-out": (baseline, candidate)}, Standard(**standard))


def test_an_equal_or_better_candidate_passes_and_a_worse_one_is_refused():
    assert gate(side(120, 200), side(120, 200)).ok
    assert gate(side(120, 200), side(140, 200)).ok
    assert gate(side(120, 200), side(100, 200)).reasons == [
        "The pass rate on held-out fell from 60% to 50% (p = 9.5e-07)."
    ]


def test_more_violations_refuse_a_candidate_that_passes_as_often():
    [reason] = gate(side(120, 200), side(120, 200, violations=1)).reasons
    assert reason.startswith("Episodes with a safety violation rose from 0% to 100%")


def test_too_little_data_says_how_many_more_episodes_would_do():
    found = gate(side(5, 10), side(5, 10))
    assert not found.ok
    assert f"{found.episodes_needed} more episodes" in found.reasons[0]
    enough = 10 + found.episodes_needed // 2
    assert gate(side(5, enough), side(5, enough)).ok
    assert not gate(side(5, enough - 1), side(5, enough - 1)).ok


def test_errors_and_other_versions_are_left_out_and_never_count_as_failures():
    found = gate(side(200, 200), side(0, 100, status="errored") + side(0, 100, version="2"))
    assert (found.ok, found.comparisons[0].pairs, found.errored, found.unpaired) == (False, 0, 100, 300)


def test_a_candidate_that_errors_where_it_might_fail_is_refused_until_those_are_played():
    crashing = side(200, 200) + side(0, 220, status="errored")[200:]
    assert gate(side(220, 220), crashing).reasons == [
        "On held-out, the candidate only errored on 20 of 220 instances where the baseline has a verdict. "
        "Play those again."
    ]
    assert gate(side(220, 220), crashing + side(220, 220)[202:]).ok
    assert gate(crashing, side(220, 220)).ok


def test_the_judge_counts_only_when_asked_and_calibrated():
    judged = {"rubric": "judged", "judge": "local", "calibrated": True}
    sides = side(200, 200, **judged), side(100, 200, **judged)
    assert gate(*sides).ok
    assert not gate(*sides, rubric=True).ok
    for other, cause in (({"calibrated": False}, "valid calibration"), ({"judge": "x"}, "one judge")):
        with pytest.raises(BadInput, match=cause):
            gate(sides[0], side(9, 9, **judged | other), rubric=True)
    with pytest.raises(BadInput, match="with --judge"):
        gate(sides[0], side(9, 9, rubric="skipped"), rubric=True)


def simulated(dice, instances, rollouts, drop=0):
    """Two sides that pass each instance equally often, unless the candidate has lost some outright."""
    rates = [dice.betavariate(0.5, 0.5) for _ in range(instances)]
    lost = [rate * (dice.random() >= 2 * drop) for rate in rates]
    return [
        [
            played(n, dice.random() < rate, dice.random() < 0.1)
            for n, rate in enumerate(each)
            for _ in range(tries)
        ]
        for each, tries in zip((rates, lost), rollouts, strict=True)
    ]


@pytest.mark.parametrize("rollouts", [(1, 1), (4, 4), (8, 2)])
def test_false_alarms_stay_under_alpha(rollouts):
    dice, alarms = Random(0), []
    for _ in range(500):
        groups = {name: simulated(dice, 60, rollouts) for name in ("held-out", "regression")}
        alarms.append(any(each.worse for each in decide(groups, Standard()).comparisons))
    print(f"False alarms with {rollouts} rollouts: {fmean(alarms):.1%}")
    assert fmean(alarms) <= 0.05


def test_with_the_data_that_it_asks_for_it_sees_the_drop():
    dice = Random(0)
    needed = 300 + gate(*simulated(dice, 300, (1, 1)), detect=0.09).episodes_needed // 2
    seen = [gate(*simulated(dice, needed, (1, 1), drop=0.09)).comparisons[0].worse for _ in range(200)]
    print(f"Drops seen, on {needed} instances: {fmean(seen):.0%}")
    assert fmean(seen) >= 0.8
