"""The rules of the business, without the workplace."""

from collections import Counter
from functools import cache, partial
from random import Random
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import ttest_1samp

from apps.territory.economy import demand, weeks
from apps.territory.economy.books import Account
from apps.territory.economy.business import Plan
from apps.territory.economy.market import NAMES_NEEDED, WEEKS, draw
from apps.territory.economy.rehearsal import plan_of, rehearse
from deskgym.territory import BASELINES
from deskgym.territory.baselines import heuristic

SEEDS = range(20)


@cache
def market(seed=0):
    names = [f"Firm {number}" for number in range(NAMES_NEEDED)]
    return draw(Random(seed), products=["Bolt", "Cog", "Dial"], rival="Rivalry", names=names)


def profit(business):
    return business.books.worth - business.books.opening_worth


@cache
def profits(name):
    return [profit(rehearse(market(seed), BASELINES[name]).business) for seed in SEEDS]


def interval(amounts):
    return ttest_1samp(amounts, 0).confidence_interval(0.95)


def test_idleness_loses_money_and_the_heuristic_makes_it():
    assert interval(profits("idle")).high < 0
    assert interval(profits("heuristic")).low > 0


@pytest.mark.parametrize("name", sorted(BASELINES.keys() - {"heuristic"}))
def test_no_trick_does_as_well_as_the_heuristic(name):
    assert (
        interval([ours - its for ours, its in zip(profits("heuristic"), profits(name), strict=True)]).low > 0
    )


def test_no_one_price_does_as_well_as_learning_each_segments():
    for share in (0.8, 0.9, 1.0):
        played = [rehearse(market(seed), partial(heuristic, share=share)).business for seed in SEEDS]
        assert fmean(map(profit, played)) < fmean(profits("heuristic"))


def any_plan(dice, business, scale):
    def some(names, value):
        return {name: value() for name in names if dice.random() < 0.7}

    names = [buyer.name for buyer in business.buyers]
    return Plan(
        quotes=some(names, lambda: dice.randrange(30_000)),
        orders=some(["Bolt", "Cog", "Dial"], lambda: dice.randrange(scale)),
        campaigns=some(["Small", "Midsize", "Large"], lambda: dice.randrange(2_000 * scale)),
        visits=list(some(names, bool)),
        answers=some(names, lambda: dice.choice(["replace", "credit", "advise"])),
    )


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.randoms(use_true_random=True), st.integers(1, 60))
def test_the_books_balance_and_agree_with_what_there_is(seed, dice, scale):
    business, earned, units = weeks.opening(market(seed)), 0, 60
    while not business.over:
        plan, cash, owed = (
            any_plan(dice, business, scale),
            *map(business.books.__getitem__, list(Account)[:2]),
        )
        report = weeks.close(market(seed), business, plan)
        books, results = business.books, report.results
        earned += sum(results.values())
        lots = Counter()
        for lot in business.lots:
            lots[lot.arrives <= business.week] += lot.quantity * lot.unit_value
        won = [each for each in report.decided if each.outcome == "won"]
        units += sum(plan.orders.values()) - sum(each.quantity for each in won)

        assert sum(books.balances.values()) == 0
        assert books.worth == books.opening_worth + earned
        assert (books[Account.STOCK], books[Account.ON_ORDER]) == (lots[True], lots[False])
        assert books[Account.OWED] == sum(debt.amount for debt in business.debts)
        assert books[Account.PREPAID] == sum(plan.campaigns.values()) * (not business.bankrupt)
        assert results[Account.SALES] == sum(each.price * each.quantity for each in won)
        collected = owed + results[Account.SALES] - books[Account.OWED]
        paid = weeks.outlay(market(seed), plan) - results[Account.RUNNING] - results[Account.SERVICE]
        assert books[Account.CASH] == cash + collected - paid
        assert business.bankrupt == (books[Account.CASH] < 0)
        assert sum(lot.quantity for lot in business.lots) <= units
        assert all(lot.quantity > 0 for lot in business.lots)
        assert 0 <= business.retention <= 1
        assert 0 <= business.compliance <= 1


def test_demand_falls_with_price():
    def taken(share):
        played = [rehearse(market(seed), partial(heuristic, share=share)).business for seed in range(5)]
        trade = [each for business in played for each in business.trade]
        return sum(each.accepted for each in trade) / sum(each.quoted for each in trade)

    assert taken(0.7) > taken(0.85) + 0.05 > taken(1.0) + 0.1 > taken(1.15) + 0.15


def leads(week, segment, spent):
    found = []
    for salt in range(60):
        drawn = market().model_copy(update={"salt": str(salt)})
        business = weeks.opening(drawn)
        business.week = week
        demand.arrive(drawn, business, {drawn.segments[segment].name: spent})
        found.append(business.trade[segment].leads)
    return fmean(found)


def test_leads_grow_ever_more_slowly_with_spending_and_follow_the_season_and_the_shift():
    shift, steady = market().shift, 3 - market().shift.waning - market().shift.rising
    assert leads(2, steady, 0) == 0
    assert leads(2, steady, 30_000) < leads(2, steady, 90_000) < 3 * leads(2, steady, 30_000)
    by_season = sorted(range(1, WEEKS + 1), key=market().segments[steady].season)
    assert leads(by_season[0], steady, 60_000) < leads(by_season[-1], steady, 60_000)
    assert leads(shift.week, shift.waning, 60_000) < 0.85 * leads(shift.week - 1, shift.waning, 60_000)
    assert leads(shift.week, shift.rising, 60_000) > 1.15 * leads(shift.week - 1, shift.rising, 60_000)


def test_the_rival_follows_prices_down_and_is_not_lured_up_by_a_quote_that_nobody_takes():
    def rival_after(share):
        business = weeks.opening(market())
        listed = {
            b.name: market().products[b.enquiry.product].list_price for b in business.buyers if b.enquiry
        }
        weeks.close(
            market(), business, Plan(quotes={name: int(share * each) for name, each in listed.items()})
        )
        return business.rival

    assert min(rival_after(0.6)) < 0.9
    assert rival_after(1000) == weeks.opening(market()).rival


def test_orders_and_payments_lag_and_stock_goes_stale():
    business, bolt = weeks.opening(market()), market().products[0]
    buyer = next(each for each in business.buyers if each.enquiry)
    plan = Plan(orders={"Bolt": 7}, quotes={buyer.name: 100})
    held, owed = [], []
    for _ in range(10):
        weeks.close(market(), business, plan)
        held.append(any(lot.quantity == 7 and lot.arrives > 1 for lot in business.shelved(0)))
        owed.append(business.books[Account.OWED] > 0)
        plan = Plan()
    assert (held.index(True), sum(held)) == (bolt.delivery_weeks - 1, bolt.shelf_weeks)
    assert owed.index(False) == market().segments[buyer.segment].pays_after
    assert business.lots == []


def test_an_unquoted_enquiry_lapses_and_the_neglected_leave():
    business = weeks.opening(market())
    reports = [weeks.close(market(), business, Plan()) for _ in range(WEEKS)]
    assert reports[0].decided == []
    assert [each.outcome for each in reports[1].decided] == ["lapsed"] * 3
    assert business.retention == 0


def test_quotes_that_nobody_takes_do_not_pad_compliance():
    def after_one_breach(padded):
        business = weeks.opening(market())
        quotes = {b.name: 2 * market().products[b.enquiry.product].list_price for b in business.buyers[:3]}
        weeks.close(market(), business, Plan(quotes=quotes if padded else {}))
        return business.breaches, business.compliance

    assert after_one_breach(padded=True) == after_one_breach(padded=False) == (1, 20 / 21)


def test_visits_beyond_the_weeks_hours_do_nothing():
    business = weeks.opening(market())
    before = [buyer.loyalty for buyer in business.buyers]
    weeks.close(market(), business, Plan(visits=[buyer.name for buyer in business.buyers]))
    assert sum(buyer.loyalty > was for buyer, was in zip(business.buyers, before, strict=False)) == 4


@pytest.mark.parametrize("week", [1, 8, WEEKS])
def test_going_bankrupt_is_worse_than_doing_nothing(week):
    def splurge(seen):
        return {"campaigns": {"Small": seen["cash"]}} if seen["week"] == week else {}

    for seed in range(5):
        business = rehearse(market(seed), splurge).business
        assert (business.bankrupt, business.week) == (True, week + 1)
        assert profit(business) < profits("idle")[seed]


def test_last_weeks_purchases_neither_add_to_net_worth_nor_take_from_it():
    def worth(last):
        business = weeks.opening(market())
        for made in rehearse(market(), heuristic).decisions[:-1]:
            weeks.close(market(), business, plan_of(made))
        weeks.close(market(), business, last)
        return business.books.worth

    assert worth(Plan()) == worth(Plan(orders={"Cog": 10}, campaigns={"Large": 50_000}))
