"""Campaigns and their members."""

from apps.crm.models import Campaign, CampaignMember
from apps.crm.selling import campaigns
from apps.workplace.objects.declaration import ListView, ObjectType, Related, Section

CAMPAIGNS = ObjectType(
    model=Campaign,
    slug="campaigns",
    icon="megaphone",
    tone="pink",
    apps=("marketing",),
    order=8,
    sections=(
        Section("Campaign information", ("name", "owner", "type", "status")),
        Section("Planning", ("start_date", "end_date", "budget", "actual_cost", "description"), fixed=True),
    ),
    columns=("name", "type", "status", "start_date", "end_date", "budget", "owner"),
    highlights=("type", "status", "start_date", "end_date", "owner"),
    detail=("type", "status", "start_date"),
    views=(ListView("active", "Active campaigns", ("status:in:planned|in_progress",), sort="start_date"),),
    tones={"status": {"in_progress": "blue", "completed": "green", "aborted": "red"}},
    before_save=campaigns.check_dates,
    timeline=False,
)

MEMBERS = ObjectType(
    model=CampaignMember,
    slug="campaign-members",
    icon="megaphone",
    tone="pink",
    order=60,
    sections=(Section("Campaign member", ("campaign", "contact", "lead", "status"), fixed=True),),
    columns=("contact", "lead", "status"),
    related=(
        Related("campaign", ("contact", "lead", "status"), title="Members"),
        Related("contact", ("campaign", "status"), title="Campaigns"),
        Related("lead", ("campaign", "status"), title="Campaigns"),
    ),
    tones={
        "status": {
            "sent": "blue",
            "responded": "teal",
            "registered": "indigo",
            "attended": "green",
            "no_show": "amber",
            "declined": "red",
        }
    },
    before_save=campaigns.check_member,
)
