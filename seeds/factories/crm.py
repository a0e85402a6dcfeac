"""Accounts, contacts and deals."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

import factory
from factory import LazyAttribute, LazyFunction, SelfAttribute

from apps.crm.models import Account, Contact, Deal, Stage
from apps.crm.models.deals import CLOSED, OPEN, OUTLOOK
from apps.workplace import clock
from apps.workplace.models import FieldChange
from seeds.dice import chance, dice, digits, office_moment, pick, weighted
from seeds.factories.business import business, with_own
from seeds.factories.business import products as products
from seeds.factories.memory import claim
from seeds.factories.workplace import RecordFactory
from seeds.stock import plain, stock

STAGE_SHARES = dict(zip(Stage, (12, 12, 13, 13, 10, 24, 16), strict=True))


def customers() -> Any:
    return stock("company/customers")


def new_brand() -> str:
    """The first word of an account's name, which no account has yet."""
    for _ in range(200):
        brand = pick(customers()["stems"]) + pick(customers()["endings"])
        if claim(Account, "name", brand, first_word=True):
            break
    return str(brand)


def an_industry() -> str:
    return str(weighted(business()["industries"]))


def place_of(account: Account | None) -> dict[str, str]:
    places: list[dict[str, str]] = stock("company/places")["places"]
    return next((place for place in places if account and place["city"] == account.billing_city), places[0])


def _phone_of(contact: Any) -> str:
    """One of their account's city, unless they live in another zone."""
    places = [place_of(contact.account), *stock("company/places")["places"]]
    return digits(next((place for place in places if place["zone"] == contact.zone), places[0])["phone"])


def street() -> str:
    return f"{dice().randint(2, 980)} {pick(stock('company/places')['streets'])}"


def address_of(first_name: str, last_name: str, account: Account | None) -> str:
    domain = account.website.removeprefix("www.") if account and account.website else "postbox.example"
    first, last = plain(first_name), plain(last_name)
    # One spelling for everyone at a domain, as companies have.
    local = (f"{first}.{last}", f"{first[:1]}{last}", f"{first}_{last}")[len(domain) % 3]
    address = f"{local}@{domain}"
    return address if claim(Contact, "email", address) else f"{local}2@{domain}"


def _added_later(record: Any) -> datetime:
    moment = office_moment(record.owner.zone, newest=7, oldest=record.oldest)
    return max(moment, record.account.created_at + timedelta(minutes=4)) if record.account else moment


def _close_date(deal: Any) -> date:
    if deal.stage in CLOSED:
        opened = deal.created_at.date()
        return date.fromordinal(dice().randint(opened.toordinal() + 1, clock.today().toordinal() - 1))
    return clock.today() + timedelta(days=dice().randint(-12, 130))


def _deal_name(deal: Any) -> str:
    brand = deal.account.name.split()[0]
    names = [f"{brand} {p} {scope}" for p in products() for scope in business()["deal_scopes"][deal.type]]
    dice().shuffle(names)
    return next((name for name in names if claim(Deal, "name", name)), names[0])


def next_step_at(stage: str) -> str:
    return "" if stage in CLOSED else pick(customers()["next_steps"][stage] + business()["next_steps"][stage])


def stage_line(deal: Deal, old: str, new: str, at: datetime) -> FieldChange:
    """An unsaved line of a deal's history."""
    about = {"model": deal._meta.label, "record_id": deal.pk, "field": "stage"}
    return FieldChange(**about, old=Stage(old).label, new=Stage(new).label, by=deal.owner, at=at)


def _write_history(deal: Deal) -> None:
    closed, zone = deal.stage in CLOSED, deal.owner.tzinfo
    path = [*(OPEN if closed else OPEN[: OPEN.index(Stage(deal.stage))]), deal.stage]
    last = datetime.combine(deal.close_date, deal.created_at.timetz()) if closed else deal.modified_at
    last = max(deal.created_at, min(last, clock.now()))
    days = (last - timedelta(days=back) for back in range(1, (last - deal.created_at).days))
    workdays = [day for day in days if day.astimezone(zone).weekday() < 5]
    moments = sorted(dice().sample(workdays, min(len(workdays), max(len(path) - 2, 0))))
    path = [*path[: len(moments) + 1], deal.stage]
    for old, new, at in zip(path, path[1:], [*moments, last], strict=False):
        if old != new:
            stage_line(deal, old, new, at).save()
    deal.modified_at = max(deal.modified_at, last)
    deal.save(update_fields=["modified_at"])


class AccountFactory(RecordFactory):
    class Meta:
        model = Account

    class Params:
        place = LazyFunction(lambda: pick(stock("company/places")["places"]))
        brand = LazyFunction(new_brand)

    industry = LazyFunction(an_industry)
    name = LazyAttribute(lambda a: f"{a.brand} {pick(customers()['industries'][a.industry])}")
    type = LazyFunction(lambda: weighted(dict(zip(Account.Type, (35, 52, 5, 8), strict=True))))
    tier = LazyFunction(lambda: weighted(dict(zip(Account.Tier, (50, 25, 17, 8), strict=True))))
    website = LazyAttribute(lambda a: f"www.{plain(a.name)}.example")
    phone = LazyAttribute(lambda a: digits(a.place["phone"]))
    headcount = LazyFunction(lambda: 12 + int(dice().lognormvariate(5.2, 1.1)))
    revenue = LazyAttribute(lambda a: Decimal(round(a.headcount * dice().randint(90_000, 260_000), -5)))
    credit_limit = LazyFunction(lambda: Decimal(pick([25, 50, 75, 100, 150, 250]) * 1000))
    billing_street = LazyFunction(street)
    billing_city = LazyAttribute(lambda a: a.place["city"])
    billing_region = LazyAttribute(lambda a: a.place["region"])
    billing_postcode = LazyAttribute(lambda a: digits(a.place["postcode"]))
    billing_country = LazyAttribute(lambda a: a.place["country"])
    shipping_street = LazyAttribute(lambda a: a.billing_street if chance(0.7) else street())
    shipping_city = SelfAttribute("billing_city")
    shipping_region = SelfAttribute("billing_region")
    shipping_postcode = SelfAttribute("billing_postcode")
    shipping_country = SelfAttribute("billing_country")
    description = LazyFunction(
        lambda: pick(with_own("company/customers", "descriptions")) if chance(0.6) else ""
    )


class ContactFactory(RecordFactory):
    class Meta:
        model = Contact

    account = factory.SubFactory(AccountFactory)
    owner = SelfAttribute("account.owner")
    created_at = LazyAttribute(_added_later)
    first_name = LazyFunction(lambda: pick(stock("company/names")["first"]))
    last_name = LazyFunction(lambda: pick(stock("company/names")["last"]))
    department = LazyFunction(lambda: pick(list(customers()["jobs"])))
    title = LazyAttribute(lambda c: pick(customers()["jobs"][c.department]))
    email = LazyAttribute(lambda c: address_of(c.first_name, c.last_name, c.account))
    phone = LazyAttribute(_phone_of)
    mobile = LazyAttribute(lambda c: _phone_of(c) if chance(0.5) else "")
    zone = LazyAttribute(lambda c: place_of(c.account)["zone"])


class DealFactory(RecordFactory):
    """It was entered at its stage, as a quarter of a company's deals were, unless `history` is true."""

    class Meta:
        model = Deal
        skip_postgeneration_save = True

    class Params:
        oldest = 300

    account = factory.SubFactory(AccountFactory)
    owner = SelfAttribute("account.owner")
    created_at = LazyAttribute(_added_later)
    type = LazyAttribute(lambda d: pick(list(Deal.Type)) if d.account.type == "customer" else "new_business")
    name = LazyAttribute(_deal_name)
    stage = LazyFunction(lambda: weighted(STAGE_SHARES))
    close_date = LazyAttribute(_close_date)
    amount = LazyFunction(lambda: Decimal(2000 + 50 * int(dice().lognormvariate(6.3, 0.8))))
    currency = LazyAttribute(lambda d: place_of(d.account)["currency"])
    probability = LazyAttribute(lambda d: OUTLOOK[d.stage][0])
    forecast = LazyAttribute(lambda d: OUTLOOK[d.stage][1])
    next_step = LazyAttribute(lambda d: next_step_at(d.stage))
    loss_reason = LazyAttribute(lambda d: pick(list(Deal.LossReason)) if d.stage == Stage.CLOSED_LOST else "")

    @factory.post_generation  # type: ignore[untyped-decorator]
    def history(deal: Any, create: bool, wanted: bool | None) -> None:
        if wanted:
            _write_history(deal)
