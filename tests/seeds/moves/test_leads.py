from datetime import date

import pytest

from apps.crm.models import Lead
from seeds.factories.crm import AccountFactory, ContactFactory
from seeds.factories.inbox import MessageFactory
from seeds.factories.leads import LeadFactory
from seeds.moves import inbox, leads, records


@pytest.mark.parametrize(("pointing", "skin"), [(False, "slate"), (True, "harbor")])
def test_a_lead_is_accepted_and_converted(browse, cast, service_desk, skin):
    lead = LeadFactory(queue=service_desk.large)
    tab = browse(cast.ravi, lead.get_absolute_url(), skin=skin)
    tab.do(
        leads.accept(),
        leads.convert(account_name="Alder Group", deal_name="Pilot", close_date=date(2026, 6, 1), amount=900),
    )
    lead.refresh_from_db()
    assert (lead.owner, lead.account.name, lead.deal.amount) == (cast.ravi, "Alder Group", 900)


def test_a_mail_becomes_a_lead_that_is_routed_and_joins_existing_records(browse, cast, service_desk):
    contact = ContactFactory(account=AccountFactory(owner=cast.ravi))
    mail = MessageFactory(sender="Ann Lee <ann@new.example>", to=cast.ravi, subject="Pricing")
    tab = browse(cast.ravi, skin="ember")
    tab.do(inbox.open_inbox(), inbox.read(cast.ravi, mail), leads.from_message(company=contact.account.name))
    lead = Lead.objects.get(last_name="Lee", email="ann@new.example", source="email")
    tab.do(records.open_record(lead), leads.move_to_queue(service_desk.large))
    assert Lead.objects.get().queue == service_desk.large
    tab.do(leads.run_rules())
    assert Lead.objects.get().owner == cast.ravi
    steps = leads.convert(account=contact.account, contact=contact, owner=cast.petra)
    assert "Possible match" in tab.do(steps[:1])
    assert tab.serious_violations() == []
    tab.do(steps[1:])
    assert Lead.objects.values_list("contact", "deal").get() == (contact.pk, None)


def test_ticked_leads_are_accepted_together_or_not_at_all(browse, cast, service_desk):
    waiting, petras = LeadFactory(queue=service_desk.large), LeadFactory(owner=cast.petra)
    tab = browse(cast.ravi, "/leads/")
    assert "is not in a queue" in tab.do(records.tick_page(), leads.accept())
    assert not Lead.objects.filter(owner=cast.ravi)
    tab.do(records.tick_rows([petras]), leads.accept())
    assert Lead.objects.get(owner=cast.ravi) == waiting
