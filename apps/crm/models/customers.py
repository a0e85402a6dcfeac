"""Accounts and the people who work at them."""

from django.db import models

from apps.workplace.models import Record
from apps.workplace.nature import Nature
from apps.workplace.picklists import PicklistField
from apps.workplace.rights import ADMIN, FINANCE, MANAGERS, SALES, SUPPORT, Rights

INDUSTRIES = (
    "Agriculture",
    "Construction",
    "Education",
    "Energy",
    "Financial services",
    "Government",
    "Healthcare",
    "Hospitality",
    "Logistics",
    "Manufacturing",
    "Media",
    "Retail",
    "Technology",
)


def industry_field() -> PicklistField:
    choices = [(name, name) for name in INDUSTRIES]
    return PicklistField(picklist="industry", max_length=40, choices=choices, blank=True)


class Account(Record):
    class Type(models.TextChoices):
        PROSPECT = "prospect"
        CUSTOMER = "customer"
        PARTNER = "partner"
        FORMER_CUSTOMER = "former_customer", "Former customer"

    class Tier(models.TextChoices):
        STANDARD = "standard"
        SILVER = "silver"
        GOLD = "gold"
        PLATINUM = "platinum"

    name = models.CharField("account name", max_length=160, db_index=True)
    type = models.CharField(max_length=20, choices=Type, default=Type.PROSPECT)
    industry = industry_field()
    tier = models.CharField(max_length=20, choices=Tier, default=Tier.STANDARD)
    website = models.CharField(max_length=200, blank=True)
    phone = models.CharField(max_length=40, blank=True)
    revenue = models.DecimalField("annual revenue", max_digits=15, decimal_places=2, null=True, blank=True)
    headcount = models.PositiveIntegerField(null=True, blank=True)
    credit_limit = models.DecimalField(max_digits=15, decimal_places=2, null=True, blank=True)
    parent = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="children", verbose_name="parent account"
    )
    billing_street = models.CharField(max_length=160, blank=True)
    billing_city = models.CharField(max_length=80, blank=True)
    billing_region = models.CharField(max_length=80, blank=True)
    billing_postcode = models.CharField(max_length=20, blank=True)
    billing_country = models.CharField(max_length=80, blank=True)
    shipping_street = models.CharField(max_length=160, blank=True)
    shipping_city = models.CharField(max_length=80, blank=True)
    shipping_region = models.CharField(max_length=80, blank=True)
    shipping_postcode = models.CharField(max_length=20, blank=True)
    shipping_country = models.CharField(max_length=80, blank=True)
    description = models.TextField(max_length=8000, blank=True)

    nature = Nature(free=("description",))
    rights = Rights(
        create=SALES | ADMIN,
        edit=SALES | FINANCE | ADMIN,
        delete=SALES | ADMIN,
        changes_all=FINANCE | ADMIN,
        shown_to={"credit_limit": FINANCE | MANAGERS | ADMIN},
        set_by={"credit_limit": FINANCE | ADMIN},
    )
    searchable = ("name", "website", "phone", "billing_city")

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class Contact(Record):
    first_name = models.CharField(max_length=80, blank=True)
    last_name = models.CharField(max_length=80)
    account = models.ForeignKey(Account, models.SET_NULL, null=True, blank=True, related_name="contacts")
    title = models.CharField(max_length=120, blank=True)
    department = models.CharField(max_length=80, blank=True)
    email = models.EmailField(blank=True, db_index=True)
    phone = models.CharField(max_length=40, blank=True)
    mobile = models.CharField(max_length=40, blank=True)
    reports_to = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="reports")
    zone = models.CharField("time zone", max_length=60, blank=True)
    email_opt_out = models.BooleanField("email opt-out", default=False)
    do_not_call = models.BooleanField(default=False)
    description = models.TextField(max_length=8000, blank=True)

    nature = Nature(free=("description",))
    rights = Rights(
        create=SALES | SUPPORT | ADMIN,
        edit=SALES | SUPPORT | ADMIN,
        delete=SALES | ADMIN,
        changes_all=SUPPORT | ADMIN,
    )
    searchable = ("first_name", "last_name", "email", "title", "phone", "mobile")

    class Meta:
        ordering = ["last_name", "first_name", "id"]
        indexes = [models.Index(fields=["last_name", "first_name"])]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()
