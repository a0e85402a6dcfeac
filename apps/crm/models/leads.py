"""People who have shown interest, and are not contacts yet."""

from django.db import models

from apps.crm.models.customers import Account, Contact, industry_field
from apps.crm.models.deals import Deal
from apps.crm.models.queued import Queued, queue_field
from apps.workplace.nature import Nature
from apps.workplace.picklists import PicklistField
from apps.workplace.rights import ADMIN, SALES, Rights


class Source(models.TextChoices):
    WEB = "web", "Website"
    EMAIL = "email"
    PHONE = "phone"
    REFERRAL = "referral"
    PARTNER = "partner"
    EVENT = "event", "Trade show"
    WEBINAR = "webinar"
    OUTBOUND = "outbound"


def source_field() -> PicklistField:
    return PicklistField("lead source", picklist="lead_source", max_length=20, choices=Source, blank=True)


class Lead(Queued):
    class Status(models.TextChoices):
        NEW = "new"
        CONTACTED = "contacted"
        NURTURING = "nurturing"
        QUALIFIED = "qualified"
        CONVERTED = "converted"
        UNQUALIFIED = "unqualified"

    class Rating(models.TextChoices):
        HOT = "hot"
        WARM = "warm"
        COLD = "cold"

    class Reason(models.TextChoices):
        NO_BUDGET = "no_budget", "No budget"
        NO_NEED = "no_need", "No need"
        NO_RESPONSE = "no_response", "No response"
        COMPETITOR = "competitor", "Chose a competitor"
        DUPLICATE = "duplicate"
        NOT_A_BUYER = "not_a_buyer", "Not a buyer"

    queue = queue_field("leads")
    first_name = models.CharField(max_length=80, blank=True)
    last_name = models.CharField(max_length=80)
    company = models.CharField(max_length=160)
    title = models.CharField(max_length=120, blank=True)
    status = models.CharField(max_length=20, choices=Status, default=Status.NEW)
    rating = models.CharField(max_length=10, choices=Rating, blank=True)
    source = source_field()
    unqualified_reason = PicklistField(
        picklist="unqualified_reason", max_length=20, choices=Reason, blank=True
    )
    email = models.EmailField(blank=True, db_index=True)
    phone = models.CharField(max_length=40, blank=True)
    mobile = models.CharField(max_length=40, blank=True)
    email_opt_out = models.BooleanField("email opt-out", default=False)
    do_not_call = models.BooleanField(default=False)
    website = models.CharField(max_length=200, blank=True)
    industry = industry_field()
    headcount = models.PositiveIntegerField(null=True, blank=True)
    city = models.CharField(max_length=80, blank=True)
    country = models.CharField(max_length=80, blank=True)
    description = models.TextField(max_length=8000, blank=True)
    converted_at = models.DateTimeField("converted", null=True, editable=False)
    account = models.ForeignKey(Account, models.SET_NULL, null=True, editable=False, related_name="leads")
    contact = models.ForeignKey(Contact, models.SET_NULL, null=True, editable=False, related_name="leads")
    deal = models.ForeignKey(Deal, models.SET_NULL, null=True, editable=False, related_name="leads")

    nature = Nature(derived=("converted_at", "deal"), free=("description",))
    rights = Rights(
        read=SALES | ADMIN, create=SALES | ADMIN, edit=SALES | ADMIN, delete=SALES | ADMIN, changes_all=ADMIN
    )
    searchable = ("first_name", "last_name", "company", "email", "phone")

    class Meta:
        ordering = ["last_name", "first_name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return " ".join(filter(None, (self.first_name, self.last_name)))
