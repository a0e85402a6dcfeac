from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.http import QueryDict

from apps.crm.models import Account, Contract, Deal
from apps.workplace.access import Denied
from apps.workplace.objects.declaration import OBJECTS, declared
from apps.workplace.objects.filters import operators
from apps.workplace.objects.listing import Listing, views_of
from apps.workplace.objects.saved_views import pin_view, save_view
from seeds.factories.billing import ContractFactory
from seeds.factories.crm import AccountFactory, DealFactory


@pytest.fixture
def listed(cast):
    alder, birch = (
        AccountFactory(name="Alder", owner=cast.ravi),
        AccountFactory(name="Birch", owner=cast.petra),
    )
    DealFactory(name="a one", account=alder, stage="proposal", amount=10, close_date=date(2026, 4, 30))
    DealFactory(name="B two", account=alder, stage="closed_won", amount=None, close_date=date(2026, 3, 31))
    DealFactory(name="c: 100%", account=birch, stage="discovery", amount=30, close_date=date(2026, 7, 1))

    def initials(query, user=cast.mona):
        return "".join(deal.name[0] for deal in Listing(user, declared(Deal), QueryDict(query)).matches())

    return initials


@pytest.mark.parametrize(
    ("query", "initials"),
    [
        ("", "aBc"),
        ("sort=-amount", "caB"),
        ("sort=stage", "caB"),
        ("sort=-account", "caB"),
        ("q=birch", "c"),
        ("q=tw", "B"),
        ("scope=mine", ""),
        ("view=open", "ac"),
        ("view=open&f=", "Bac"),
        ("f=name:has:: 100%25", "c"),
        ("f=name:is:b TWO", "B"),
        ("f=amount:not:10", "Bc"),
        ("f=amount:empty:", "B"),
        ("f=account:has:ald&f=amount:gte:$10", "a"),
        ("f=stage:is:discovery&f=close_date:during:last_quarter&match=any", "Bc"),
        ("f=stage:is:discovery&f=amount:lt:20&match=any&step=proposal", "a"),
        ("f=close_date:lte:April 30", "aB"),
        ("f=created_at:during:before_today&f=next_step:empty:", "B"),
    ],
)
def test_the_url_decides_rows_and_order(listed, query, initials):
    assert listed(query) == initials


def test_a_rep_lists_only_their_own_deals_and_support_none(listed, cast):
    assert listed("", cast.petra) == "c"
    with pytest.raises(Denied):
        listed("", cast.sam)


def test_a_hidden_field_is_no_column_filter_or_sort(cast):
    params = QueryDict("columns=credit_limit&sort=credit_limit&f=credit_limit:gt:5&f=tier:is:tin&f=nonsense")
    listing = Listing(cast.ravi, declared(Account), params)
    assert ([each.name for each in listing.columns], listing.sort, listing.ignored) == (["name"], "name", 3)


def test_every_declared_view_sort_and_operator_runs(cast):
    for kind in (each for each in OBJECTS.values() if not each.part_of):
        for view in kind.views:
            assert not Listing(cast.ada, kind, QueryDict(f"view={view.key}")).ignored
        for attribute in kind.shown(cast.ada):
            tests = [f"f={attribute.name}:{key}:1" for key in operators(attribute)]
            listing = Listing(cast.ada, kind, QueryDict("&".join([f"sort=-{attribute.name}", *tests])))
            assert all(each.predicate for each in listing.conditions)
            assert list(listing.matches()) == list(listing.matches())


def test_a_saved_view_reaches_its_audience_and_can_be_pinned(listed, cast):
    deals = declared(Deal)
    view = save_view(cast.ravi, deals, name="Small", audience="role", filters=["amount:lt:20"])
    assert [views_of(user, deals)[-1].name == "Small" for user in (cast.petra, cast.mona)] == [True, False]
    pin_view(cast.ravi, deals, view=str(view.pk))
    assert listed("", cast.ravi) == "a"
    with pytest.raises(Denied):
        save_view(cast.petra, deals, view, name="Hers")
    with pytest.raises(ValidationError, match="already a view"):
        save_view(cast.ravi, deals, name="all DEALS")


@pytest.mark.parametrize("sort", ["deal", "-deal"])
def test_sorting_by_a_link_tells_nothing_of_a_record_that_the_user_may_not_open(cast, sort):
    account = AccountFactory(owner=cast.ravi)
    for number, (name, owner) in enumerate(
        [("B", cast.petra), ("A", cast.petra), ("C", cast.petra), ("D", cast.ravi)]
    ):
        deal = DealFactory(account=account, name=name, owner=owner)
        ContractFactory(account=account, deal=deal, number=f"C-{number}")

    def order(user):
        return "".join(
            each.deal.name for each in Listing(user, declared(Contract), QueryDict(f"sort={sort}")).matches()
        )

    assert order(cast.mona) == ("ABCD" if sort == "deal" else "DCBA")
    assert (order(cast.ravi), order(cast.sam)) == ("DBAC", "BACD")
