import pytest
from django.core.exceptions import ValidationError

from apps.crm.leads import convert
from apps.crm.models import Account, Contact, Lead
from apps.inbox import directory
from apps.inbox.addresses import Address
from apps.workplace import access, clock
from apps.workplace.objects.services import delete_record, update_record
from seeds.factories.activities import CallFactory, TodoFactory
from seeds.factories.crm import AccountFactory, ContactFactory
from seeds.factories.leads import LeadFactory


def test_converting_makes_the_records_passes_on_activity_and_locks_the_lead(cast):
    lead = LeadFactory(owner=cast.ravi, do_not_call=True)
    todo = TodoFactory(lead=lead)
    lead = convert(cast.mona, lead, deal_name="Pilot", close_date=clock.today())
    assert (lead.account.name, lead.account.headcount) == (lead.company, lead.headcount)
    assert (lead.contact.email, lead.contact.do_not_call, lead.contact.account) == (
        lead.email,
        True,
        lead.account,
    )
    assert (lead.deal.owner, lead.deal.contact_roles.get(primary=True).contact) == (cast.ravi, lead.contact)
    todo.refresh_from_db()
    assert (todo.contact, todo.account) == (lead.contact, lead.account)
    for act in (convert, delete_record, lambda *on: update_record(*on, status="new")):
        with pytest.raises(ValidationError, match="has been converted"):
            act(cast.ravi, lead)


def test_converting_can_reuse_a_colleagues_records_and_keeps_an_opt_out(cast):
    contact = ContactFactory(account=AccountFactory(owner=cast.petra))
    lead = LeadFactory(owner=cast.ravi, email_opt_out=True)
    with pytest.raises(ValidationError, match="works at"):
        convert(cast.ravi, lead, contact=contact)
    convert(cast.ravi, lead, account=contact.account, contact=contact)
    assert (Account.objects.count(), Contact.objects.get().email_opt_out) == (1, True)


def test_a_conversion_that_fails_saves_nothing(cast):
    lead = LeadFactory(owner=cast.ravi)
    with pytest.raises(ValidationError, match=r"deal could not be saved\. Close date"):
        convert(cast.ravi, lead, deal_name="Pilot")
    with pytest.raises(access.Denied):
        convert(cast.petra, lead)
    with pytest.raises(ValidationError, match="use Convert"):
        update_record(cast.ravi, lead, status="converted")
    assert (Account.objects.count(), Lead.objects.get().status) == (0, "new")


def test_the_dialog_keeps_what_was_typed_when_going_back_and_skips_no_step(desk, cast):
    lead, client = LeadFactory(owner=cast.ravi), desk.client(cast.ravi)
    url, typed = (
        f"/leads/{lead.pk}/convert/",
        {"a-use": "new", "a-account_name": "Other name", "c-use": "new"},
    )
    assert 'value="Other name"' in client.post(url, {**typed, "at": 1, "step": "back"}).text
    assert "Close date" in client.post(url, {**typed, "at": 3, "r-owner": cast.ravi.pk}).text
    assert not Account.objects.exists()
    assert client.post(f"/leads/{lead.pk}/move/", {"to": "converted"}).url == url


def test_support_sees_neither_leads_nor_their_activity_but_mail_to_one_is_delivered(desk, cast):
    lead = LeadFactory(owner=cast.ravi)
    call = CallFactory(lead=lead)
    assert desk.client(cast.sam).get(lead.get_absolute_url()).status_code == 403
    assert (access.may(cast.sam, "read", call), access.may(cast.petra, "read", call)) == (False, True)
    assert directory.undeliverable([Address(lead.email), Address("x@y.example")]) == [Address("x@y.example")]
