"""Assignment rules. The first active rule whose conditions all hold takes a record."""

from django.db import models

from apps.crm.models.cases import Origin, Priority, type_field
from apps.crm.models.customers import Account, industry_field
from apps.crm.models.leads import source_field
from apps.crm.models.queued import queue_field
from apps.workplace.models import Row, Staff
from apps.workplace.nature import Nature
from apps.workplace.rights import ADMIN, Reach, Rights


class AssignmentRule(Row):
    position = models.PositiveSmallIntegerField("order")
    name = models.CharField("rule name", max_length=80)
    active = models.BooleanField(default=True)
    assignee = models.ForeignKey(
        Staff, models.PROTECT, null=True, blank=True, related_name="+", verbose_name="user"
    )

    nature = Nature(free=("name",))
    rights = Rights(read=ADMIN, create=ADMIN, edit=ADMIN, delete=ADMIN, changes=Reach.ALL)

    class Meta:
        abstract = True
        ordering = ["position", "name", "id"]

    def __str__(self) -> str:
        return self.name


class LeadRule(AssignmentRule):
    min_headcount = models.PositiveIntegerField("headcount from", null=True, blank=True)
    max_headcount = models.PositiveIntegerField("headcount up to", null=True, blank=True)
    source = source_field()
    industry = industry_field()
    country = models.CharField(max_length=80, blank=True)
    queue = queue_field("leads")
    to_account_owner = models.BooleanField("the existing account's owner", default=False)


class CaseRule(AssignmentRule):
    priority = models.CharField(max_length=10, choices=Priority, blank=True)
    type = type_field()
    origin = models.CharField(max_length=10, choices=Origin, blank=True)
    tier = models.CharField("account tier", max_length=20, choices=Account.Tier, blank=True)
    words = models.CharField("subject contains", max_length=80, blank=True)
    queue = queue_field("cases")
