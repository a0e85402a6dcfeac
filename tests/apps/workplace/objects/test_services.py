from dataclasses import replace
from datetime import date

import pytest
from django.core.exceptions import ValidationError

from apps.crm.models import Account, Call, Contact, ContactRole, Deal, Note
from apps.workplace import clock
from apps.workplace.access import Denied
from apps.workplace.models import FieldChange, Notification, Staff
from apps.workplace.objects import bulk
from apps.workplace.objects.declaration import OBJECTS, declared
from apps.workplace.objects.services import (
    Conflict,
    create_record,
    delete_record,
    restore_record,
    update_record,
)
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory
from seeds.factories.workplace import StaffFactory


@pytest.fixture
def deal(cast):
    return DealFactory(account=AccountFactory(owner=cast.ravi), stage="proposal", amount=900, currency="EUR")


def test_a_new_record_is_owned_stamped_and_follows_its_stage(cast, deal):
    made = create_record(
        cast.ravi, Deal, name="New", account=deal.account, close_date=clock.today(), stage="negotiation"
    )
    assert (made.owner, made.created_by, made.modified_at) == (cast.ravi, cast.ravi, clock.now())
    assert (made.probability, made.forecast) == (80, "commit")


def test_history_keeps_each_change_as_the_page_showed_it(cast, deal):
    update_record(cast.mona, deal, amount=1200, stage="closed_won", name=deal.name)
    assert set(FieldChange.objects.filter(by=cast.mona).values_list("field", "old", "new")) == {
        ("amount", "€900", "€1,200"),
        ("stage", "Proposal", "Closed Won"),
        ("probability", "60%", "100%"),
        ("forecast", "Best case", "Closed"),
    }


def test_saving_what_is_already_there_writes_nothing(desk, cast, deal):
    before = len(desk.journal())
    update_record(cast.ravi, deal, amount=900, stage="proposal")
    assert len(desk.journal()) == before


@pytest.mark.parametrize(
    ("values", "says"),
    [
        ({"stage": "closed_lost"}, "required when stage is Closed Lost"),
        ({"loss_reason": "price"}, "only when the stage is Closed Lost"),
        ({"stage": "done"}, "not a valid choice"),
        ({"amount": -1}, "negative"),
        ({"amount": 10**14}, "no more than 13 digits"),
        ({"name": ""}, "blank"),
        ({"account": None}, "null"),
        ({"description": "x" * 8001}, "at most 8,000"),
        ({"probability": 99}, "no field “probability”"),
        ({"deleted_at": None}, "no field “deleted_at”"),
    ],
)
def test_a_bad_value_is_refused_in_words(cast, deal, values, says):
    with pytest.raises(ValidationError, match=says):
        update_record(cast.ravi, deal, **values)


def test_reopening_a_lost_deal_drops_its_reason(cast, deal):
    update_record(cast.ravi, deal, stage="closed_lost", loss_reason="price")
    assert update_record(cast.ravi, deal, stage="discovery").loss_reason == ""


def test_peers_other_roles_and_hidden_fields_are_denied(cast, deal):
    account = deal.account
    for attempt in (
        lambda: update_record(cast.petra, account, name="Mine"),
        lambda: delete_record(cast.petra, deal),
        lambda: create_record(cast.sam, Account, name="Mine"),
        lambda: update_record(cast.mona, account, credit_limit=1),
        # Even its present value, or the answer would tell a rep what that is.
        lambda: update_record(cast.ravi, account, credit_limit=account.credit_limit),
    ):
        with pytest.raises(Denied):
            attempt()
    assert update_record(cast.fiona, account, credit_limit=1).credit_limit == 1


def test_a_link_must_be_one_that_the_lookup_offers(cast, deal):
    with pytest.raises(ValidationError, match="deal is not available"):
        create_record(cast.petra, Note, title="Spy", body="…", deal=deal)
    with pytest.raises(ValidationError, match="user is not available"):
        update_record(cast.ravi, deal, owner=StaffFactory(active=False))
    with pytest.raises(ValidationError, match="no access to deals"):
        update_record(cast.ravi, deal, owner=cast.sam)


def test_an_account_cannot_be_its_own_ancestor(cast, deal):
    child = AccountFactory(parent=deal.account)
    with pytest.raises(ValidationError, match="under itself"):
        update_record(cast.ravi, deal.account, parent=child)


def test_a_dependent_picklist_and_a_future_call_are_checked(cast):
    with pytest.raises(ValidationError, match="not a choice when direction is Inbound"):
        create_record(cast.ravi, Call, subject="Hi", direction="inbound", outcome="voicemail")
    with pytest.raises(ValidationError, match="future"):
        create_record(cast.ravi, Call, subject="Hi", date=date(2030, 1, 1))


def test_only_a_change_to_the_same_field_conflicts(cast, deal):
    seen = {"amount": "900", "stage": "proposal"}
    update_record(cast.mona, deal, amount=1)
    update_record(cast.ravi, deal, seen=seen, stage="discovery", amount=1)
    with pytest.raises(Conflict) as conflict:
        update_record(cast.ravi, deal, seen=seen, amount=2)
    assert conflict.value.names == ["amount"]


def test_a_deal_has_one_primary_contact_and_its_roles_follow_its_rights(cast, deal):
    ann, bo = ContactFactory.create_batch(2)
    for contact in (ann, bo):
        role = create_record(
            cast.ravi, ContactRole, deal=deal, contact=contact, role="champion", primary=True
        )
    assert deal.contact_roles.get(primary=True).contact == bo
    with pytest.raises(ValidationError, match="already has a role"):
        create_record(cast.ravi, ContactRole, deal=deal, contact=ann, role="evaluator")
    with pytest.raises(Denied):
        delete_record(cast.petra, role)


def test_a_lock_holds_the_record_and_its_parts(cast, deal, monkeypatch):
    monkeypatch.setitem(OBJECTS, Deal, replace(declared(Deal), locked=lambda record: "It awaits approval."))
    for attempt in (
        lambda: update_record(cast.ravi, deal, amount=1),
        lambda: delete_record(cast.ravi, deal),
        lambda: create_record(cast.ravi, ContactRole, deal=deal, contact=ContactFactory(), role="champion"),
    ):
        with pytest.raises(ValidationError, match="awaits approval"):
            attempt()


def test_the_bin_gives_back_a_deal_only_after_its_account(cast, deal):
    delete_record(cast.ravi, deal)
    delete_record(cast.ravi, deal.account)
    with pytest.raises(ValidationError, match="Restore the account"):
        restore_record(cast.ravi, deal)
    bulk.restore_records(cast.ravi, [deal.account, deal])
    assert Deal.objects.get() == deal


def test_a_new_owner_and_a_mentioned_colleague_who_may_see_are_told(cast, deal):
    create_record(cast.ravi, Note, title="Hi", body="@mona reyes and @Sam Okafor", deal=deal)
    update_record(cast.ravi, deal, owner=cast.petra)
    assert set(Staff.objects.filter(notifications__in=Notification.objects.all())) == {cast.mona, cast.petra}


def test_a_bulk_change_is_all_or_nothing(cast, deal):
    lost = DealFactory(account=deal.account, stage="closed_lost", loss_reason="price")
    with pytest.raises(ValidationError, match=f"Nothing was changed. {deal}: Loss reason"):
        bulk.update_records(cast.ravi, [lost, deal], loss_reason="competitor")
    assert Deal.objects.get(pk=lost.pk).loss_reason == "price"
    with pytest.raises(ValidationError, match="At most 200"):
        bulk.delete_records(cast.ravi, [deal] * 201)


def test_an_export_has_no_formula_and_no_hidden_field(cast):
    contact = ContactFactory(first_name="=cmd()", last_name="X", phone="+1 555", owner=cast.ravi)
    sheet = bulk.export_records(cast.ravi, declared(Contact), [contact], columns=["name", "phone"])
    assert sheet == "Name,Phone\r\n'=cmd() X,'+1 555\r\n"
    sheet = bulk.export_records(
        cast.ravi, declared(Account), [contact.account], columns=["name", "credit_limit"]
    )
    assert sheet.splitlines()[0] == "Account name"
