"""With -s, the simulations print the figures that docs/surrogate.md gives."""

from random import Random
from statistics import median

import pytest

from graders.judging import drift
from graders.judging.drift import Trial

THRESHOLD = 0.7


def trials(good, poor, guess):
    kinds = [True] * good + [False] * poor
    return [Trial("word " * (n + 1), met, guess(met)) for n, met in enumerate(kinds)]


@pytest.mark.parametrize("always", [True, False])
def test_a_constant_guess_never_earns_a_place_however_lopsided_the_labels(always):
    sizes = (190, 10) if always else (10, 190)
    assert drift.shortfall(drift.rates(trials(*sizes, lambda met: always)), THRESHOLD)
    assert not drift.shortfall(drift.rates(trials(*sizes, lambda met: met)), THRESHOLD)


def test_copies_of_one_text_are_not_many_successes():
    copies = [Trial(f"Order {n} is on its way", met, met) for n in range(100) for met in (True, False)]
    assert drift.shortfall(drift.rates(copies), THRESHOLD)


def test_exactly_the_threshold_is_not_below_it():
    assert drift.fall(enumerate([True] * 28 + [False] * 12), THRESHOLD) is None
    assert drift.fall(enumerate([True] * 28 + [False] * 13), THRESHOLD) == (1, 40, 27, 40)


def run(dice, agreement, checks):
    return [dice.random() < agreement for _ in range(checks)]


@pytest.mark.parametrize(("agreement", "most"), [(0.95, 0.01), (0.9, 0.03), (0.85, 0.4), (0.8, 0.95)])
def test_false_alarms_in_500_checks_with_no_drift(agreement, most):
    dice = Random(0)
    share = sum(bool(drift.fall(enumerate(run(dice, agreement, 500)), THRESHOLD)) for _ in range(300)) / 300
    print(f"\nAt {agreement:.0%}: {share:.1%} of 300 trials")
    assert share <= most


@pytest.mark.parametrize(("agreement", "most"), [(0, 13), (0.3, 20), (0.5, 30), (0.6, 45)])
def test_checks_until_a_drift_is_caught(agreement, most):
    dice = Random(0)
    falls = [
        drift.fall(enumerate(run(dice, 0.95, 40) + run(dice, agreement, 400), -39), 0.7) for _ in range(300)
    ]
    waits = sorted(each.last for each in falls)
    print(f"\nFrom 95% to {agreement:.0%}: median {median(waits):g}, 95th percentile {waits[284]}")
    assert median(waits) <= most
