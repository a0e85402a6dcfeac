"""Leads. Give one an `owner` or a `queue`."""

from datetime import timedelta
from typing import Any

from factory import LazyAttribute, LazyFunction

from apps.crm.models import Case, Lead
from apps.workplace import clock
from apps.workplace.models import FieldChange
from apps.workplace.rights import Role
from seeds.dice import chance, dice, digits, office_moment, pick, weighted
from seeds.factories.crm import an_industry, customers, new_brand, products
from seeds.factories.inbox import small_talk, worded
from seeds.factories.memory import organization, staff_in
from seeds.factories.workplace import RecordFactory
from seeds.stock import plain, stock


def talk(record: Any) -> dict[str, object]:
    return {**small_talk(record.created_at), "product": pick(products())}


def _last_change(record: Any) -> Any:
    if record.status == "new":
        return record.created_at
    room = min(clock.now() - record.created_at, timedelta(hours=7))
    return record.created_at + timedelta(seconds=int(room.total_seconds() * dice().uniform(0.3, 0.9)))


def status_line(record: Lead | Case) -> FieldChange:
    """The unsaved line of history that took it from New to its status."""
    return FieldChange(
        model=record._meta.label,
        record_id=record.pk,
        field="status",
        old="New",
        new=record.get_status_display(),
        by=record.owner,
        at=record.modified_at,
    )


class QueuedFactory(RecordFactory):
    """One that has moved on from New has the line of history that says so."""

    class Meta:
        abstract = True

    class Params:
        role = Role.SALES_REP
        oldest = LazyAttribute(lambda each: 4 if each.status == "new" else 60)

    status = "new"
    queue = None
    owner = LazyAttribute(lambda each: None if each.queue else pick(staff_in(each.role)))
    created_at = LazyAttribute(lambda each: office_moment(organization().zone, newest=1, oldest=each.oldest))
    modified_at = LazyAttribute(_last_change)

    @classmethod
    def _create(cls, model_class: Any, *args: Any, **given: Any) -> Lead | Case:
        record: Lead | Case = super()._create(model_class, *args, **given)
        if record.status != "new":
            status_line(record).save()
        return record


class LeadFactory(QueuedFactory):
    class Meta:
        model = Lead

    class Params:
        place = LazyFunction(lambda: pick(stock("company/places")["places"]))

    first_name = LazyFunction(lambda: pick(stock("company/names")["first"]))
    last_name = LazyFunction(lambda: pick(stock("company/names")["last"]))
    industry = LazyFunction(an_industry)
    company = LazyAttribute(lambda lead: f"{new_brand()} {pick(customers()['industries'][lead.industry])}")
    title = LazyFunction(lambda: pick(pick(list(customers()["jobs"].values()))))
    website = LazyAttribute(lambda lead: f"www.{plain(lead.company)}.example")
    email = LazyAttribute(
        lambda lead: f"{plain(lead.first_name)}.{plain(lead.last_name)}@{plain(lead.company)}.example"
    )
    phone = LazyAttribute(lambda lead: digits(lead.place["phone"]) if chance(0.85) else "")
    city = LazyAttribute(lambda lead: lead.place["city"])
    country = LazyAttribute(lambda lead: lead.place["country"])
    headcount = LazyFunction(lambda: 8 + int(dice().lognormvariate(5.3, 1.3)))
    source = LazyFunction(lambda: pick(["web", "web", *stock("company/leads")]))
    rating = LazyAttribute(
        lambda lead: "" if lead.status == "new" else weighted({"hot": 2, "warm": 5, "cold": 3})
    )
    unqualified_reason = LazyAttribute(
        lambda lead: pick(Lead.Reason.values) if lead.status == "unqualified" else ""
    )
    description = LazyAttribute(lambda lead: worded(pick(stock("company/leads")[lead.source]), talk(lead)))
