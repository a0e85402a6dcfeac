import pytest
from django.core.exceptions import ValidationError

from apps.crm.leads import convert
from apps.crm.models import CampaignMember, Lead
from apps.crm.selling.campaigns import add_members
from apps.workplace.access import Denied
from apps.workplace.objects.services import create_record
from seeds.factories.billing import CampaignFactory
from seeds.factories.crm import ContactFactory


@pytest.fixture
def campaign(cast):
    return CampaignFactory(name="Spring webinar")


def test_members_keep_their_status_unless_it_is_overwritten(api, cast, campaign):
    first, second = ContactFactory.create_batch(2)
    add_members(cast.ravi, campaign, people=[first], status="attended")
    assert add_members(cast.ravi, campaign, people=[first, second], status="sent") == 1
    assert first.campaigns.get().status == "attended"
    api(cast.ravi)(
        "add_campaign_members", campaign=campaign.pk, contacts=[first.pk], status="sent", overwrite=True
    )
    assert first.campaigns.get().status == "sent"
    with pytest.raises(ValidationError, match="already a member"):
        create_record(cast.ravi, CampaignMember, campaign=campaign, contact=first)
    with pytest.raises(ValidationError, match="either a contact or a lead"):
        create_record(cast.ravi, CampaignMember, campaign=campaign)
    with pytest.raises(Denied):
        add_members(cast.sam, campaign, people=[first])


def test_a_ticked_lead_joins_and_stays_a_member_once_converted(desk, cast, campaign):
    lead = create_record(cast.ravi, Lead, last_name="Holt", company="Alderwick")
    form = {"drawn": 1, "ids": lead.pk, "campaign": campaign.pk, "status": "registered"}
    desk.client(cast.ravi).post("/leads/campaign/?view=all", form)
    assert campaign.members.get().lead == lead
    assert convert(cast.ravi, lead).contact.campaigns.get().status == "registered"
