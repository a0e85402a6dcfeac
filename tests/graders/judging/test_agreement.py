import pytest

from graders.judging import agreement
from graders.judging.agreement import Pair


def pairs(**counts):
    cells = {
        "both": (True, True),
        "missed": (True, False),
        "invented": (False, True),
        "neither": (False, False),
    }
    return [Pair(f"{cell} {n}", *cells[cell]) for cell, count in counts.items() for n in range(count)]


def test_the_figures_are_those_worked_by_hand():
    table = pairs(both=20, missed=5, invented=10, neither=15)
    kappa = agreement.kappa(table)
    assert kappa.value == pytest.approx((0.7 - 0.5) / (1 - 0.5))
    assert 0.1 < kappa.low < 0.2 < 0.6 < kappa.high < 0.7
    assert agreement.precision(table).value == pytest.approx(20 / 30)
    assert agreement.recall(table).value == pytest.approx(20 / 25)


def test_a_share_of_none_still_has_an_upper_bound():
    share = agreement.share([False] * 10)
    assert (share.value, share.low, share.high) == (0, 0, pytest.approx(0.2775, abs=1e-4))


def test_labels_that_are_all_the_same_measure_nothing():
    assert agreement.kappa(pairs(both=9, missed=1)) is None


def test_a_judge_that_likes_long_texts_shows_a_bias():
    swayed = [Pair("word " * n, False, n > 20) for n in range(1, 41)]
    assert agreement.length_bias(swayed).low > 0.5
    assert agreement.length_bias(pairs(both=5, neither=5)).value == 0
