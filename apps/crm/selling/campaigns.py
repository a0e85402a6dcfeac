"""Putting contacts and leads in a campaign."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from apps.crm.models import Campaign, CampaignMember, Contact, Lead
from apps.workplace import access
from apps.workplace.models import Staff
from apps.workplace.objects import bulk
from apps.workplace.objects.declaration import Save
from apps.workplace.objects.related import MAX_PARTS
from apps.workplace.objects.services import create_record, update_record
from apps.workplace.transactions import service


def check_dates(save: Save) -> None:
    start, end = save.record.start_date, save.record.end_date
    if start and end and end < start:
        raise ValidationError({"end_date": "This can't be before the start date."})


def check_member(save: Save) -> None:
    member = save.record
    if bool(member.contact) == bool(member.lead):
        raise ValidationError({"contact": "Choose either a contact or a lead."})
    others = member.campaign.members.exclude(pk=member.pk)
    if {"contact", "lead"} & set(save.old) and others.filter(contact=member.contact, lead=member.lead):
        raise ValidationError({"lead" if member.lead else "contact": f"{member} is already a member."})
    if save.verb == "create" and others.count() >= MAX_PARTS:
        raise ValidationError(f"A campaign can have at most {MAX_PARTS} members.")


@service
def add_members(
    user: Staff,
    campaign: Campaign,
    *,
    people: Sequence[Contact | Lead],
    status: str = CampaignMember.Status.PLANNED,
    overwrite: bool = False,
) -> int:
    """Returns how many joined. Those who are members already keep their status, unless `overwrite`."""
    access.fetch(user, Campaign, campaign.pk, "edit")
    bulk.check_size(people)
    joined = 0
    for person in people:
        link = {"lead" if isinstance(person, Lead) else "contact": person}
        member = campaign.members.filter(**link).first()
        if member is None:
            create_record(user, CampaignMember, campaign=campaign, status=status, **link)
            joined += 1
        elif overwrite:
            update_record(user, member, status=status)
    return joined
