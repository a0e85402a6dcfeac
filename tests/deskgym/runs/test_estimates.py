"""Our statistics, against SciPy's and statsmodels'."""

from itertools import combinations
from random import Random
from statistics import fmean

import numpy as np
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.proportion import proportion_confint

from deskgym.runs import estimates

FAMILIES = [(0, 8), (3, 8), (15, 16), (4, 24), (8, 8), (1, 5)]


@pytest.mark.parametrize(("passed", "tries"), [(0, 1), (0, 64), (3, 10), (45, 64), (500, 500)])
def test_an_interval_is_wilsons(passed, tries):
    assert estimates.interval(passed, tries) == pytest.approx(
        proportion_confint(passed, tries, method="wilson")
    )


def test_the_clustered_variance_is_the_cluster_robust_one():
    outcomes = [float(n < passed) for passed, tries in FAMILIES for n in range(tries)]
    groups = [family for family, (_, tries) in enumerate(FAMILIES) for _ in range(tries)]
    fit = OLS(outcomes, np.ones(len(outcomes))).fit(cov_type="cluster", cov_kwds={"groups": groups})
    assert estimates.clustered_variance(FAMILIES) == pytest.approx(fit.bse[0] ** 2)


def test_a_clustered_interval_covers_the_truth_where_a_plain_one_does_not():
    dice, covered = np.random.default_rng(0), {"clustered": [], "plain": []}
    for _ in range(400):
        families = [(int(dice.binomial(32, rate)), 32) for rate in dice.beta(0.6, 0.9, 15)]
        plain = estimates.interval(sum(passed for passed, _ in families), 32 * 15)
        for name, (low, high) in (("clustered", estimates.clustered_interval(families)), ("plain", plain)):
            covered[name].append(low <= 0.4 <= high)
    assert fmean(covered["clustered"]) > 0.93
    assert fmean(covered["plain"]) < 0.6


def test_pass_at_k_and_pass_hat_k_are_the_shares_of_all_draws():
    draws = list(combinations([1, 1, 1, 0, 0, 0, 0], 3))
    assert estimates.pass_at(3, [(3, 7), (1, 2)]) == pytest.approx(fmean(map(any, draws)))
    assert estimates.pass_hat(3, [(3, 7), (1, 2)]) == pytest.approx(fmean(map(all, draws)))
    assert estimates.pass_at(3, [(3, 7)]) == pytest.approx(stats.hypergeom(7, 3, 3).sf(0))
    assert estimates.pass_at(3, [(1, 2)]) is None


def test_the_paired_test_is_mcnemars_with_one_rollout_and_a_permutation_test_with_more():
    mcnemar = stats.binomtest(14, 19, alternative="greater").pvalue
    assert estimates.sign_flip([1] * 14 + [-1] * 5 + [0] * 30) == pytest.approx(mcnemar)
    differences = [Random(n).randint(-5, 8) / 8 for n in range(12)]
    exact = stats.permutation_test([differences], np.sum, permutation_type="samples", alternative="greater")
    assert estimates.sign_flip(differences) == pytest.approx(exact.pvalue)


def test_the_stratified_test_is_cochran_mantel_and_haenszels():
    strata = [((3, 10), (7, 12)), ((0, 8), (2, 8)), ((9, 20), (8, 9))]
    tables = [[[a, m - a], [b, n - b]] for (a, m), (b, n) in strata]
    expected = StratifiedTable(tables).test_null_odds(correction=False).statistic
    assert estimates.stratified_z(strata) == pytest.approx(expected**0.5)


def test_the_chance_of_a_mixed_group_is_beta_binomial():
    group = stats.betabinom(8, 1 + 5, 1 + 15)
    assert estimates.chance_of_a_mixed_group(5, 20, 8) == pytest.approx(1 - group.pmf(0) - group.pmf(8))
