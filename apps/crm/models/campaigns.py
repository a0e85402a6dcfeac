"""Campaigns, and the contacts and leads in them."""

from django.db import models

from apps.crm.models.customers import Contact
from apps.crm.models.leads import Lead
from apps.crm.models.numbered import money_field
from apps.workplace import access
from apps.workplace.models import Record, Row
from apps.workplace.nature import Nature
from apps.workplace.rights import ADMIN, FINANCE, SALES, Reach, Rights, Role

_ORGANIZERS = ADMIN | {Role.SALES_MANAGER}


class Campaign(Record):
    class Type(models.TextChoices):
        EMAIL = "email"
        WEBINAR = "webinar"
        TRADE_SHOW = "trade_show", "Trade show"
        EVENT = "event", "Hosted event"
        CALLING = "calling"
        REFERRAL = "referral"

    class Status(models.TextChoices):
        PLANNED = "planned"
        IN_PROGRESS = "in_progress", "In progress"
        COMPLETED = "completed"
        ABORTED = "aborted"

    name = models.CharField("campaign name", max_length=160)
    type = models.CharField(max_length=20, choices=Type, default=Type.EMAIL)
    status = models.CharField(max_length=20, choices=Status, default=Status.PLANNED)
    start_date = models.DateField(null=True, blank=True)
    end_date = models.DateField(null=True, blank=True)
    budget = money_field(null=True, blank=True)
    actual_cost = money_field(null=True, blank=True)
    description = models.TextField(max_length=8000, blank=True)

    nature = Nature(free=("description",))
    rights = Rights(
        read=SALES | FINANCE | ADMIN,
        create=_ORGANIZERS,
        edit=SALES | ADMIN,
        delete=_ORGANIZERS,
        changes=Reach.ALL,
        set_by=dict.fromkeys(("owner", "budget", "actual_cost"), _ORGANIZERS),
    )
    searchable = ("name",)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class CampaignMember(Row):
    class Status(models.TextChoices):
        PLANNED = "planned"
        SENT = "sent"
        RESPONDED = "responded"
        REGISTERED = "registered"
        ATTENDED = "attended"
        NO_SHOW = "no_show", "No show"
        DECLINED = "declined"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    contact = models.ForeignKey(Contact, models.CASCADE, null=True, blank=True, related_name="campaigns")
    lead = models.ForeignKey(Lead, models.CASCADE, null=True, blank=True, related_name="campaigns")
    status = models.CharField(max_length=20, choices=Status, default=Status.PLANNED)

    nature = Nature(part_of="campaign", key=("campaign", "contact", "lead"))
    rights = access.rights_of_part(Campaign, "campaign")

    class Meta:
        ordering = ["contact__last_name", "lead__last_name", "id"]

    def __str__(self) -> str:
        return str(self.contact or self.lead)
