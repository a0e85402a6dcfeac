import pytest
from django.core.exceptions import ValidationError

from apps.crm.merging import merge
from apps.crm.models import Account, Campaign, ContactRole, Lead
from apps.inbox.models import LoggedMail
from apps.workplace import access, clock
from apps.workplace.models import Queue, QueueMember
from seeds.factories.activities import NoteFactory
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory
from seeds.factories.inbox import MessageFactory
from seeds.factories.leads import LeadFactory


@pytest.fixture
def accounts(cast):
    return [AccountFactory(owner=cast.ravi) for _ in range(4)]


def test_three_accounts_become_one_with_the_chosen_values_and_all_related_records(api, cast, accounts):
    kept, second, third, _ = accounts
    related = [DealFactory(account=second, owner=cast.petra), ContactFactory(account=third)]
    take = [f"phone:{second.pk}", f"name:{third.pk}"]
    result = api(cast.ravi)(
        "merge_records", object="accounts", survivor=kept.pk, losers=[second.pk, third.pk], take=take
    )
    assert (result["phone"], result["name"], result["website"]) == (second.phone, third.name, kept.website)
    assert {type(each).objects.get(pk=each.pk).account for each in related} == {kept}
    assert set(Account.with_binned.exclude(deleted_at=None)) == {second, third}


def test_a_merged_contact_keeps_one_role_one_membership_its_mail_and_an_opt_out(cast, accounts):
    kept = ContactFactory(account=accounts[0])
    loser = ContactFactory(account=accounts[0], do_not_call=True, reports_to=kept)
    deal, note = DealFactory(account=accounts[0]), NoteFactory(contact=loser, owner=cast.ravi)
    campaign = Campaign.objects.create(name="Fair", owner=cast.mona, start_date=clock.today())
    message = MessageFactory(sender=loser, to=cast.ravi)
    for contact, status in ((kept, "sent"), (loser, "attended")):
        ContactRole.objects.create(deal=deal, contact=contact, role="evaluator", primary=contact == loser)
        campaign.members.create(contact=contact, status=status)
        LoggedMail.objects.create(message=message, model="crm.Contact", record_id=contact.pk, by=cast.ravi)
    kept = merge(cast.ravi, kept, [loser], take={"reports_to": loser})
    note.refresh_from_db()
    assert (kept.do_not_call, kept.reports_to, note.contact) == (True, None, kept)
    assert list(deal.contact_roles.values_list("contact", "primary")) == [(kept.pk, True)]
    assert list(campaign.members.values_list("contact", "status")) == [(kept.pk, "attended")]
    assert LoggedMail.objects.get().record_id == kept.pk


def test_a_lead_takes_its_queue_with_its_owner(cast):
    queue = Queue.objects.create(name="Inbound", holds="leads")
    QueueMember.objects.create(queue=queue, staff=cast.ravi)
    kept, queued = LeadFactory(owner=cast.ravi), LeadFactory(queue=queue)
    merge(cast.ravi, kept, [queued], take={"owner": queued})
    assert Lead.objects.values_list("owner", "queue").get() == (None, queue.pk)


def test_a_merge_that_would_make_a_loop_changes_nothing(cast, accounts):
    middle = AccountFactory(owner=cast.ravi, parent=accounts[0])
    bottom = AccountFactory(owner=cast.ravi, parent=middle)
    with pytest.raises(ValidationError, match="under itself"):
        merge(cast.ravi, bottom, accounts[:1], take={})
    assert Account.objects.get(pk=middle.pk).parent == accounts[0]
    assert merge(cast.ravi, bottom, accounts[:1], take={"parent": accounts[0]}).parent is None


def test_a_merge_needs_the_rights_to_each_record_and_field_and_takes_two_or_three(cast, accounts):
    kept, loser, theirs = *accounts[:2], AccountFactory(owner=cast.petra)
    for survivor, losers in ((kept, [theirs]), (theirs, [kept])):
        with pytest.raises(access.Denied):
            merge(cast.ravi, survivor, losers, take={})
    for losers, take in (([], {}), ([kept], {}), (accounts[1:], {}), ([loser], {"credit_limit": loser})):
        with pytest.raises(ValidationError):
            merge(cast.ravi, kept, losers, take=take)
    assert Account.objects.count() == 5
