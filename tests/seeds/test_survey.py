"""What only many seeds can show."""

import pytest
from scipy.stats import binom

from apps.crm.models import Account
from seeds import catalogue, pool, survey
from seeds.authoring import Answer, Changed, Task, family, unbeaten
from seeds.factories.crm import AccountFactory


def problems(write, tier=1, seeds=24):
    def task(world):
        given = {"prompt": "Do it.", "solution": [], "near_misses": []} | write(world)
        return Task(persona=world.someone("sales_rep"), **given)

    declared = family("test.surveyed", owner="", workflow="", tier=tier, apps=[])(task)
    return list(survey.survey(declared, range(0, 3 * seeds, 3)).problems())


def choosing(choose):
    def write(world):
        accounts = AccountFactory.create_batch(3)
        return {"checks": [Changed("It is updated", choose(world, accounts), phone="555")]}

    return write


@pytest.mark.parametrize(
    ("habit", "key"),
    [("the newest", "created_at"), ("the most recently changed", "modified_at")],
)
def test_a_right_record_that_is_always_the_latest_is_found_out(habit, key):
    found = problems(choosing(lambda world, accounts: max(accounts, key=lambda each: getattr(each, key))))
    assert f"Taking {habit} crm.Account is right on 24 of 24 seeds. Chance gives 8." in found


def test_a_right_record_that_heads_the_list_is_found_out():
    def first(world, accounts):
        return Account.objects.filter(pk__in=[each.pk for each in accounts]).first()

    assert problems(choosing(first))[0].startswith("Taking the first crm.Account is right on 24 of 24")


def test_a_fair_choice_raises_nothing():
    assert problems(choosing(lambda world, accounts: world.dice.choice(accounts))) == []


def test_a_fact_that_is_always_in_the_newest_mail_is_found_out():
    def write(world):
        for days, count in ((9, 310), (5, 420)):
            world.mail("Ann <ann@a.example>", to=world.someone(), says=f"{count}.", at=world.ago(days, days))
        return {"checks": [Answer("The count", 420)]}

    assert "Taking the newest inbox.Message that gives the fact is right on 24 of 24" in problems(write)[0]


def test_ties_twins_and_a_wrong_tier_are_named():
    def tied(world):
        return {"checks": [Answer("The longest", unbeaten(["ab", "cd", "e"], len))]}

    def twinned(world):
        twin = AccountFactory.create(name=Account.objects.first().name)
        return {"prompt": f"Call {twin}.", "checks": [Changed("It is updated", twin, phone="555")]}

    assert "ab and cd tie at 2" in problems(tied, seeds=1)[0]
    assert "another account named" in problems(twinned, seeds=1)[0]
    assert problems(lambda world: {"checks": [Answer("One", 1)]}, tier=3, seeds=1) == [
        "It is in tier 3, but its reference usually takes 1 actions."
    ]


def test_the_survey_sees_the_tasks_that_episodes_get(monkeypatch):
    seen, chosen = [], catalogue.find("crm.close-won-deal")
    monkeypatch.setattr(survey, "_note", lambda found, task: seen.append(task))
    survey.survey(chosen, [0, 3])
    assert seen[1] == catalogue.instantiate(chosen, 3, pool.company("halcyon"), catalogue.skin_for(3))


def test_the_tail_agrees_with_scipy():
    assert survey.at_least(15, [0.3] * 30) == pytest.approx(binom.sf(14, 30, 0.3))
