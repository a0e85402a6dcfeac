from deskgym.bench.figures import spread, times_as_long, times_faster
from deskgym.bench.mix import shares


def test_a_ratio_is_of_medians_and_in_the_direction_of_its_target():
    ours, baseline = [1, 2, 90], [10, 20, 30]
    assert times_faster(ours, baseline)["ratio"] == 10
    assert times_as_long(ours, baseline)["ratio"] == 0.1


def test_the_spread_is_the_quartiles_even_of_one_sample():
    assert spread([5, 1, 3, 2, 4]) == {"n": 5, "p25": 2, "median": 3, "p75": 4}
    assert spread([7]) == {"n": 1, "p25": 7, "median": 7, "p75": 7}


def test_shares_cover_everything_once_and_none_is_empty():
    assert list(shares("abcde", 2)) == ["ab", "cde"]
    assert list(shares("ab", 5)) == ["a", "b"]
