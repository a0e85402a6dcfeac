"""What follows from a merge is not judged, so the merge itself must be."""

import pytest
from django.http import QueryDict

from apps.crm.merging import merge
from apps.crm.objects.deals import DEALS
from apps.workplace.objects.services import delete_record, restore_record, update_record
from apps.workplace.reports import services
from apps.workplace.reports.running import Run
from apps.workplace.transactions import writing
from seeds.authoring.checks import Changed, Created, Deleted
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory


@pytest.fixture
def twin(cast, account):
    with writing("setup"):
        twin = AccountFactory(owner=cast.ravi, name="Alderwick Freight Inc.")
        DealFactory(account=twin), ContactFactory(account=twin)
    return twin


@pytest.fixture
def merged(account, twin):
    return (
        Created("They are merged", "workplace.Merge", survivor_id=account.pk, loser_id=twin.pk),
        Deleted("The duplicate is gone", twin),
        Changed("It has the newer phone", account, phone=twin.phone),
    )


def strays(verdict):
    return [change.text for change in verdict.changes if change.standing == "stray"]


def test_a_merge_passes_without_naming_the_records_that_moved(cast, account, twin, merged, judged):
    merge(cast.ravi, account, [twin], take={"phone": twin})
    verdict = judged(*merged)
    assert verdict.passed, strays(verdict)


def test_taking_a_value_that_was_not_asked_for_fails(cast, account, twin, merged, judged):
    merge(cast.ravi, account, [twin], take={"phone": twin, "website": twin})
    verdict = judged(*merged)
    assert not verdict.passed
    assert "website" in strays(verdict)[0].lower()


def test_the_deletion_of_the_loser_is_judged(cast, account, twin, merged, judged):
    merge(cast.ravi, account, [twin], take={"phone": twin})
    assert len(strays(judged(merged[0], merged[2]))) == 1


def test_restoring_the_loser_does_not_hide_a_merge(cast, account, twin, judged):
    merge(cast.ravi, account, [twin], take={})
    restore_record(cast.ravi, twin)
    update_record(cast.ravi, account, phone="555 0100")
    verdict = judged(Changed("It has the phone", account, phone="555 0100"))
    assert not verdict.passed
    assert "merge" in strays(verdict)[0].lower()


def test_deleting_a_duplicate_is_not_merging_it(cast, ann, judged):
    with writing("setup"):
        again = ContactFactory(account=ann.account)
    delete_record(cast.ravi, again)
    merging = Created("They are merged", "workplace.Merge", survivor_id=ann.pk, loser_id=again.pk)
    assert not judged(merging, Deleted("It is gone", again)).passed


@pytest.mark.parametrize(
    ("audience", "exports", "passes"), [("me", 0, True), ("role", 0, False), ("me", 1, False)]
)
def test_a_private_report_is_harmless_but_sharing_and_exporting_are_not(
    cast, deal, judged, audience, exports, passes
):
    run = Run(cast.ravi, DEALS, QueryDict("group=stage"))
    report = services.save_report(cast.ravi, run, name="Mine", audience=audience)
    services.add_chart(cast.ravi, services.save_dashboard(cast.ravi, name="Mine"), report=report)
    if exports:
        services.export_summary(cast.ravi, run)
    update_record(cast.ravi, deal, next_step="Call")
    assert judged(Changed("It has a next step", deal, next_step="Call")).passed is passes


@pytest.mark.parametrize(
    ("filters", "passes"),
    [
        (["account:has:Alderwick", "amount:gte:1200"], True),
        (["name:starts:Alderwick", "amount:gt:1199.99"], True),
        (["account:has:Alderwick", "amount:gt:1200"], False),
        (["account:has:Alderwick"], False),
    ],
)
def test_a_view_is_judged_by_what_it_shows_whichever_conditions_pick_that(
    cast, api, deal, other_deal, judged, filters, passes
):
    api(cast.ravi)("save_view", object="deals", name="Large", audience="role", filters=filters)
    wanted = Created("It is saved", "workplace.SavedView", name="Large", audience="role", shows=[deal])
    verdict = judged(wanted)
    assert verdict.passed is passes
    assert ("should show all and only" in verdict.checks[0].detail) is not passes


def test_the_tool_refuses_a_view_that_would_lose_its_search(cast, api):
    refusal = api(cast.ravi).refused("save_view", 400, object="deals", name="Mine", search="Alderwick")
    assert "doesn't keep a search" in str(refusal)
