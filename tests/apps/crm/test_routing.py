import pytest
from django.core.exceptions import ValidationError

from apps.crm import routing
from apps.crm.models import Case, Lead, LeadRule
from apps.workplace import access
from apps.workplace.objects.services import create_record, update_record
from graders.netting import net_changes
from seeds.factories.crm import AccountFactory
from seeds.factories.leads import LeadFactory


def unassigned(user, **values):
    lead = create_record(user, Lead, **{"last_name": "Ito", "company": "Acme", "owner": None, **values})
    return lead.owner or lead.queue


def test_the_first_rule_that_fits_takes_a_lead_and_otherwise_its_maker_keeps_it(cast, service_desk):
    AccountFactory(name="Known Ltd", website="www.known.example", owner=cast.petra)
    assert unassigned(cast.mona, headcount=500) == service_desk.large
    assert unassigned(cast.mona, headcount=499) == unassigned(cast.mona) == cast.mona
    assert unassigned(cast.mona, headcount=900, company="known ltd") == cast.petra
    assert unassigned(cast.mona, email="ito@known.example") == cast.petra
    LeadRule.objects.filter(name="Known").update(active=False)
    assert unassigned(cast.mona, headcount=900, company="Known Ltd") == service_desk.large


def test_what_a_rule_does_is_judged_as_the_act_of_whoever_set_it_off(desk, cast, service_desk):
    before = len(desk.journal())
    case = create_record(cast.ravi, Case, subject="Down", priority="urgent")
    change = net_changes(desk.journal()[before:], cast.ravi.pk)["crm.Case", case.pk]
    assert change.fields["queue"] == (None, service_desk.urgent.pk)
    assert change.fields["owner"] == (cast.ravi.pk, None)


def test_a_record_has_an_owner_or_a_queue_and_never_both(cast, service_desk):
    lead = update_record(cast.ravi, LeadFactory(owner=cast.ravi), queue=service_desk.large)
    assert (lead.owner, lead.queue) == (None, service_desk.large)
    lead = update_record(cast.ravi, lead, owner=cast.petra)
    assert (lead.owner, lead.queue) == (cast.petra, None)
    with pytest.raises(ValidationError, match="not both"):
        update_record(cast.mona, lead, owner=cast.ravi, queue=service_desk.large)
    with pytest.raises(ValidationError, match="queue"):
        update_record(cast.mona, lead, queue=service_desk.general)
    with pytest.raises(ValidationError, match="can't work on cases"):
        create_record(cast.sam, Case, subject="Slow", owner=cast.fiona)


def test_only_a_member_accepts_from_a_queue_and_only_once(cast, service_desk):
    lead = LeadFactory(queue=service_desk.large)
    with pytest.raises(access.Denied):
        routing.accept(cast.petra, lead)
    with pytest.raises(access.Denied):
        update_record(cast.petra, lead, owner=cast.petra)
    assert routing.accept(cast.ravi, lead).owner == cast.ravi
    with pytest.raises(ValidationError, match="not in a queue"):
        routing.accept(cast.ravi, lead)
