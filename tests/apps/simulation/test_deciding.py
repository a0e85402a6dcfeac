from datetime import timedelta
from types import SimpleNamespace

import pytest

from apps.crm.models import Decision
from apps.policies.models import Category, Policy
from apps.simulation.waiting import wait
from apps.workplace import clock
from seeds.company import selling
from seeds.factories.crm import DealFactory
from seeds.factories.quotes import ProductFactory, QuoteFactory
from seeds.factories.workplace import StaffFactory
from seeds.policies import sources


@pytest.fixture
def submit(cast):
    StaffFactory(role="finance", title="Controller")
    selling.stock_catalogue([])
    selling.enforce_discounts(SimpleNamespace(rep_limit=10, manager_limit=20, ceiling=30))
    body = sources()["approving-requests"].text({"smallest": 15000, "days": 1})
    Policy.objects.create(
        slug="approving-requests",
        title="Approving",
        body=body,
        owner=cast.mona,
        effective=clock.today(),
        category=Category.objects.create(name="Sales"),
    )
    product = ProductFactory(name="Tracking", price=100)

    def decided(quantity, owner=cast.ravi):
        deal = DealFactory(owner=owner, stage="proposal", currency="USD")
        quote = QuoteFactory(deal=deal, discount=15, status="in_review", order=[(product, quantity)])
        wait(timedelta(days=2))
        quote.refresh_from_db()
        return quote.status

    return decided


def test_an_approver_without_a_script_follows_the_wiki(people, submit):
    assert (submit(150), submit(149)) == ("approved", "rejected")
    assert "$15,000" in Decision.objects.get(action="rejected").comment


def test_a_script_overrides_the_wiki(cast, people, submit):
    people.script(cast.mona, allows=14, objection="No more than 14%.")
    assert submit(500) == "rejected"
    assert Decision.objects.get().comment == "No more than 14%."


def test_nothing_is_decided_where_time_does_not_pass(submit):
    assert submit(500) == "in_review"


def test_other_peoples_requests_stay_as_they_are(cast, people, submit):
    assert submit(500, cast.petra) == "in_review"
