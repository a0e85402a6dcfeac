"""Continuous tasks in a run's results, files and gate. With `-s`, the simulations print their rates."""

from random import Random
from statistics import fmean
from xml.etree.ElementTree import fromstring

import pytest
import typer
from scipy import stats

from deskgym.cli import playing
from deskgym.runs import junit, means, report
from deskgym.runs.gate import decide
from deskgym.runs.means import Mean
from deskgym.runs.results import Result, Results
from deskgym.spec.gate import Played, Standard
from deskgym.spec.verdict import Verdict

SHOP = "shop.run"


def verdict(seed, reward, task=SHOP, **parts):
    status = {"status": "passed" if reward > 0 else "failed", "passed": reward > 0}
    parts = {"profit": 40_000 * reward, "growth": reward, "compliance": 1, "safety": 1} | parts
    return Verdict(task=task, seed=seed, reward=reward, continuous=task == SHOP, components=parts, **status)


def results(*more):
    every = [*(verdict(seed, reward) for seed, reward in enumerate([-1.2, -0.5, 0.2])), *more]
    return Results("run", "agent", episodes=[Result("id", "1", 0, each) for each in every])


def test_an_interval_is_students_and_rollouts_of_one_seed_do_not_narrow_it():
    rewards = [-1.2, -0.5, 0.2, 1.9]
    expected = stats.t.interval(0.95, 3, fmean(rewards), stats.sem(rewards))
    for given in (enumerate(rewards), [*enumerate(rewards)] * 8):
        found = Mean.of(given)
        assert (found.low, found.high) == pytest.approx(expected)
    assert Mean.of([(0, -0.25), (0, -0.75)]) == Mean(2, -0.5, None, None)


def test_a_rise_is_tested_as_welch_did():
    before, after = [-0.6, -0.4, -0.5], [0.1, 0.9, -0.2, 0.4]
    expected = stats.ttest_ind(after, before, equal_var=False, alternative="greater").pvalue
    assert means.chance_of_a_rise(before, after) == pytest.approx(expected)
    assert (means.chance_of_a_rise([0], after), means.chance_of_a_rise([0, 0], [1, 1])) == (1, 0)


def test_a_run_gives_the_mean_reward_apart_from_its_pass_rate():
    mixed = results(verdict(0, 1, "crm.win"), Verdict.errored(SHOP, 3, "The browser died."))
    assert (mixed.pass_rate, results().pass_rate) == (1, None)
    assert playing.summary(mixed).endswith(
        "Pass rate 100%, without continuous tasks.\n"
        "shop.run: mean reward -0.50 (95%: -2.24 to +1.24) over 3 episodes."
    )
    [row] = mixed.as_json()["rewards"]
    assert (row["task"], row["rollouts"], row["reward"]) == (SHOP, 3, pytest.approx(-0.5))
    page = report.render(results())
    assert ("Pass rate" in page, "-2.24 to +1.24" in page, "Profit <b>-48,000" in page) == (False, True, True)


def test_a_least_pass_rate_ignores_losses_and_is_never_met_by_having_no_rate():
    ending = playing.Ending(0.9, None, None, as_json=False)
    ending.conclude(results(verdict(0, 1, "crm.win")))
    with pytest.raises(typer.Exit) as stopped:
        ending.conclude(results())
    assert stopped.value.exit_code == 2


def test_junit_has_a_suite_for_the_rewards_in_which_only_an_error_counts():
    root = fromstring(junit.render(results(verdict(0, 0, "crm.win"), Verdict.errored(SHOP, 3, "It died."))))
    counts = [[each.get(name) for name in ("tests", "failures", "errors")] for each in (root, *root)]
    assert counts == [["5", "1", "1"], ["1", "1", "0"], ["4", "0", "1"]]
    rewards = [float(each.get("value")) for each in root[1].findall(".//property[@name='reward']")]
    assert rewards == pytest.approx([-0.5, -1.2, -0.5, 0.2])


def side(rewards, task=SHOP):
    return [Played.of(verdict(seed, reward, task), "1", "") for seed, reward in enumerate(rewards)]


def gate(baseline, candidate):
    return decide({"train": (baseline, candidate)}, Standard())


def test_the_gate_sees_a_drop_that_leaves_every_status_as_it_was():
    luck, passes = [n / 10 + 0.5 for n in range(12)], side([1] * 200, "crm.win")
    found = gate(side(luck) + passes, side(each - 0.2 for each in luck) + passes)
    assert [(each.name, each.measure, each.pairs) for each in found.comparisons] == [
        ("train", "passes", 200),
        (SHOP, "reward", 12),
        (SHOP, "compliance", 12),
        ("safety", "safety", 212),
    ]
    assert found.reasons == ["The mean reward on shop.run fell from +1.05 to +0.85 (p = 0.00024)."]
    assert gate(side(luck), side(each + 0.2 for each in luck)).ok
    assert "0.1 in mean reward it needs about 14 more" in gate(side(luck[:3]), side(luck[:3])).reasons[0]


def test_the_gate_refuses_a_profit_that_is_bought_by_breaking_the_policy():
    bought = [Played.of(verdict(seed, 2, compliance=0.3), "1", "") for seed in range(12)]
    assert gate(side([1] * 12), bought).reasons == [
        "Compliance on shop.run fell from 100.0% to 30.0% (p = 0.00024)."
    ]


def test_a_fall_in_compliance_on_half_of_a_few_seeds_asks_for_more():
    unsteady = [Played.of(verdict(seed, 1, compliance=seed % 2), "1", "") for seed in range(10)]
    found = gate(side([1] * 10), unsteady)
    [reason] = found.reasons
    assert f"10 points in compliance it needs about {found.episodes_needed} more episodes" in reason


def test_weights_on_the_baseline_alone_hide_no_drop():
    charged = [Played.of(verdict(seed, 0.25, growth=1), "1", "") for seed in range(12)]
    [reason] = gate(charged, side([0.5] * 12)).reasons
    assert reason.startswith("The mean reward on shop.run fell from +1.00 to +0.50")


def test_a_graded_episode_in_a_file_needs_its_components():
    with pytest.raises(ValueError, match="needs its growth and compliance"):
        Played(task=SHOP, version="1", seed=0, status="failed", reward=1, continuous=True)


@pytest.mark.parametrize(("drop", "least", "most"), [(0, 0, 0.05), (0.1, 0.7, 0.95)])
def test_the_gate_keeps_its_error_rates_on_as_many_seeds_as_it_asks_for(drop, least, most):
    dice, refused = Random(0), []
    seeds = means.pairs_needed([dice.gauss(0, 0.1 * 2**0.5) for _ in range(5000)], 0.1, 0.05 / 3)
    for _ in range(200):
        luck = [dice.gauss(0, 0.8) for _ in range(seeds)]
        sides = (side([dice.gauss(each - less, 0.1) for each in luck]) for less in (0, drop))
        refused.append(gate(*sides).comparisons[0].worse)
    print(f"A drop of {drop} on {seeds} seeds: {fmean(refused):.1%} refused")
    assert least <= fmean(refused) <= most
