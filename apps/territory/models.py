"""The simulation's own rows. No page or tool shows or changes one, so editing the CRM moves no money."""

from django.db import models

from apps.workplace.models import Row, Staff
from apps.workplace.nature import ALWAYS, Nature
from apps.workplace.rights import NOBODY, Rights

_HIDDEN = Rights(read=NOBODY)


class Territory(Row):
    manager = models.OneToOneField(Staff, models.PROTECT, related_name="+")
    market = models.TextField(help_text="A `Market`.")
    product_ids = models.JSONField(help_text="Of the CRM's products, in the market's order.")
    people = models.JSONField(
        help_text="For each of the market's names: a first name, last name and address."
    )

    rights = _HIDDEN

    class Meta:
        verbose_name_plural = "territories"


class Week(Row):
    """The business as a week opened. The one that is `over` is the closing state."""

    number = models.PositiveSmallIntegerField(unique=True)
    opened = models.DateTimeField()
    closes = models.DateTimeField()
    business = models.TextField(help_text="A `Business`.")
    report = models.TextField(blank=True, help_text="The `Report` of the week before.")
    records = models.JSONField(help_text="Each buyer's `Records`.")
    opening_worth = models.BigIntegerField(help_text="In cents, in the first week.")
    worth = models.BigIntegerField(help_text="In cents.")
    retention = models.FloatField()
    compliance = models.FloatField()
    breaches = models.PositiveIntegerField()
    bankrupt = models.BooleanField()
    over = models.BooleanField()

    rights = _HIDDEN

    class Meta:
        ordering = ["number"]


class Commitment(Row):
    """Orders, campaigns and answers. Quotes and visits are read from the CRM and the calendar."""

    week = models.PositiveSmallIntegerField(db_index=True)
    plan = models.TextField(help_text="A `Plan`.")

    nature = Nature(harmless=ALWAYS)
    rights = _HIDDEN
