"""Accounts and contacts."""

from django.db.models import Value
from django.db.models.functions import Concat, Trim

from apps.crm.models import Account, Contact
from apps.workplace.objects.declaration import Alike, Computed, ListView, ObjectType, Related, Section

ZONES = (
    "America/Los_Angeles", "America/Vancouver", "America/Denver", "America/Phoenix", "America/Chicago",
    "America/New_York", "America/Toronto", "America/Sao_Paulo", "Europe/London", "Europe/Dublin",
    "Europe/Amsterdam", "Europe/Berlin", "Europe/Madrid", "Europe/Paris", "Europe/Stockholm", "Asia/Dubai",
    "Asia/Kolkata", "Asia/Singapore", "Asia/Tokyo", "Australia/Sydney",
)  # fmt: skip


def _address(use: str) -> tuple[str, ...]:
    return tuple(f"{use}_{part}" for part in ("street", "city", "region", "postcode", "country"))


ACCOUNTS = ObjectType(
    model=Account,
    slug="accounts",
    icon="building-2",
    tone="indigo",
    apps=("sales", "service", "finance"),
    order=10,
    sections=(
        Section(
            "Account information", ("name", "owner", "type", "parent", "industry", "phone", "tier", "website")
        ),
        Section("Company profile", ("revenue", "headcount", "credit_limit", "description"), fixed=True),
        Section("Billing address", _address("billing"), fixed=True),
        Section("Shipping address", _address("shipping"), collapsed=True, fixed=True),
    ),
    columns=("name", "type", "industry", "tier", "billing_city", "phone", "owner"),
    highlights=("type", "tier", "industry", "phone", "website", "owner"),
    detail=("billing_city", "type", "owner"),
    related=(Related("parent", ("name", "type", "billing_city", "owner"), title="Child accounts"),),
    views=(
        ListView("customers", "Customers", ("type:is:customer",)),
        ListView("prospects", "Prospects", ("type:is:prospect",)),
        ListView("key", "Gold and platinum", ("tier:in:gold|platinum",), sort="-tier"),
    ),
    alike=(Alike("same name", ("name",)), Alike("same website", ("website",))),
    tones={"type": {"customer": "green", "prospect": "blue", "partner": "purple"}},
)

CONTACTS = ObjectType(
    model=Contact,
    slug="contacts",
    icon="contact",
    tone="purple",
    apps=("sales", "service", "marketing"),
    order=15,
    sections=(
        Section("Name", ("first_name", "last_name"), fixed=True),
        Section("Contact information", ("account", "owner", "title", "department", "reports_to", "zone")),
        Section("Reaching them", ("email", "phone", "mobile")),
        Section("Preferences", ("email_opt_out", "do_not_call", "description"), fixed=True),
    ),
    columns=("name", "account", "title", "email", "phone", "owner"),
    highlights=("title", "account", "email", "phone", "owner"),
    detail=("account", "title"),
    related=(
        Related("account", ("name", "title", "email")),
        Related("reports_to", ("name", "title", "email"), title="Direct reports"),
    ),
    views=(ListView("opted-out", "Opted out", ("do_not_call:is:yes", "email_opt_out:is:yes"), match="any"),),
    alike=(
        Alike("same email", ("email",)),
        Alike("same name and account", ("first_name", "last_name", "account")),
    ),
    computed=(Computed("name", Trim(Concat("first_name", Value(" "), "last_name"))),),
    choices={"zone": {zone: zone for zone in ZONES}},
)
