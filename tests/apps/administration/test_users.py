import pytest
from django.apps import apps
from django.core.exceptions import ValidationError

from apps.administration import users
from apps.crm.models import Approval, Contract, Deal, Quote
from apps.workplace import access
from apps.workplace.models import Record, Staff
from seeds.company import selling
from seeds.factories.billing import ContractFactory
from seeds.factories.crm import AccountFactory, DealFactory
from seeds.factories.quotes import QuoteFactory
from seeds.factories.workplace import StaffFactory

NEW = {"name": "Nia Cole", "email": "Nia@halcyonfleet.example", "role": "finance", "zone": "America/Chicago"}


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"email": "nia@else.example"}, "must be at"),
        ({"email": "RAVI.shah@halcyonfleet.example"}, "already exists"),
        ({"email": "support@halcyonfleet.example"}, "shared mailbox"),
        ({"zone": "Mars"}, "time zone"),
        ({"role": "king"}, "king"),
    ],
)
def test_a_bad_user_is_refused(cast, service_desk, values, cause):
    with pytest.raises(ValidationError, match=cause):
        users.add_user(cast.ada, **NEW | values)


def test_only_an_admin_manages_users_and_never_locks_themselves_out(cast):
    assert users.add_user(cast.ada, **NEW).email == "nia@halcyonfleet.example"
    with pytest.raises(access.Denied):
        users.update_user(cast.mona, cast.ravi, title="Chief")
    with pytest.raises(ValidationError, match="your own role"):
        users.update_user(cast.ada, cast.ada, role="finance")
    with pytest.raises(ValidationError, match="yourself"):
        users.deactivate(cast.ada, cast.ada)
    with pytest.raises(ValidationError, match="under itself"):
        users.update_user(cast.ada, cast.mona, manager=cast.ravi)


def test_deactivating_hands_over_open_work_and_leaves_what_is_finished(cast, service_desk):
    account = AccountFactory(owner=cast.ravi)
    for stage in ("proposal", "closed_won"):
        DealFactory(account=account, stage=stage)
    for unfit in (None, cast.ravi, cast.sam):
        with pytest.raises(ValidationError):
            users.deactivate(cast.ada, cast.ravi, successor=unfit)
    assert Staff.objects.get(pk=cast.ravi.pk).active
    users.deactivate(cast.ada, cast.ravi, successor=cast.petra)
    assert dict(Deal.objects.values_list("stage", "owner")) == {
        "proposal": cast.petra.pk,
        "closed_won": cast.ravi.pk,
    }
    assert not service_desk.large.members.exists()
    users.deactivate(cast.ada, cast.mona)
    assert Staff.objects.get(pk=cast.petra.pk).manager is None


def test_a_new_role_must_fit_what_the_user_owns_and_takes_them_out_of_queues(cast, service_desk):
    DealFactory(account=AccountFactory(owner=cast.petra), stage="proposal")
    with pytest.raises(ValidationError, match="owns deals"):
        users.update_user(cast.ada, cast.petra, role="support_agent")
    users.update_user(cast.ada, cast.ravi, role="support_agent")
    assert not cast.ravi.memberships.exists()


def test_a_leavers_waiting_approvals_go_only_to_someone_who_can_decide_them(cast):
    selling.stock_catalogue(["Fleet Tracking"])
    quote = QuoteFactory(deal=DealFactory(account=AccountFactory(owner=cast.ravi), stage="proposal"))
    waiting = Approval.objects.create(quote=quote, owner=cast.mona, created_by=cast.ravi)
    with pytest.raises(ValidationError, match="can't decide"):
        users.deactivate(cast.ada, cast.mona, successor=cast.petra)
    users.deactivate(cast.ada, cast.mona, successor=(manager := StaffFactory(role="sales_manager")))
    assert Approval.objects.get(pk=waiting.pk).owner == manager


def test_a_leavers_open_quotes_and_contracts_are_handed_over(cast):
    selling.stock_catalogue(["Fleet Tracking"])
    account = AccountFactory(owner=cast.ravi)
    QuoteFactory(deal=DealFactory(account=account, stage="proposal"), owner=cast.ravi)
    ContractFactory(account=account, owner=cast.ravi, status="active")
    users.deactivate(cast.ada, cast.ravi, successor=cast.petra)
    assert (Quote.objects.get().owner, Contract.objects.get().owner) == (cast.petra, cast.petra)


def test_every_kind_of_owned_record_is_either_handed_over_or_kept():
    owned = {model for model in apps.get_models() if issubclass(model, Record)}
    assert owned - set(users.KEPT) == set(users.IN_HAND)
