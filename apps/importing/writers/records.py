"""Accounts, contacts, leads, deals and cases."""

import re
from datetime import datetime, time
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from apps.crm.cases import draw_number
from apps.crm.models import Account, Case, Contact, Deal, Lead
from apps.crm.models.deals import CLOSED, OUTLOOK
from apps.crm.targets import Targets
from apps.importing.batch import PROSE, Record
from apps.importing.masking import places
from apps.importing.masking.words import fold
from apps.importing.readers.tables import KINDS
from apps.importing.writers.office import Office
from apps.inbox.addresses import Address
from apps.workplace import clock
from apps.workplace.models import Record as Owned
from apps.workplace.models import Staff
from apps.workplace.rights import Role
from seeds.stock import stock

MODELS: dict[str, type[Owned]] = {
    "account": Account,
    "contact": Contact,
    "lead": Lead,
    "deal": Deal,
    "case": Case,
}
_AS_GIVEN = ("amount", "revenue", "headcount", "email_opt_out", "do_not_call")
_CHOSEN = ("stage", "status", "type", "industry", "rating", "source", "priority", "origin")


def write(office: Office) -> None:
    for record in sorted(office.batch.records, key=lambda each: KINDS.index(each.kind)):
        with office.item(record.where):
            _add(office, record)


def _add(office: Office, record: Record) -> None:
    model, given = MODELS[record.kind], record.values
    keys = _keys(record)
    office.refuse_twice(model, keys[0])
    row = model(owner=_owner(office, record), **_stamps(office, given))
    row.created_by = row.modified_by = row.owner
    fields = {field.name: field for field in model._meta.fields}
    for name, value in _masked(office, record).items():
        if field := fields.get(name) or fields.get(f"billing_{name}"):
            setattr(row, field.name, value[: field.max_length] if isinstance(value, str) else value)
    for name in _CHOSEN:
        if name in given:
            _choose(office, record, row, fields[name])
    if isinstance(row, Deal):
        _finish_deal(office, record, row)
    elif isinstance(row, Lead):
        row.company = office.mask.name(given.get("account", ""))[:160] or "Unknown"
        row.status = Lead.Status.QUALIFIED if row.status == Lead.Status.CONVERTED else row.status
    elif isinstance(row, Case):
        _finish_case(office, record, row)
    elif isinstance(row, Contact):
        row.account = _account(office, record, row.owner)
    row.save()
    office.remember(row, *keys)
    office.show(str(row), getattr(row, "description", ""))
    is_open = isinstance(row, Lead) or (isinstance(row, Deal) and row.stage not in CLOSED)
    if is_open or isinstance(row, Case):
        workflow = "pipeline" if is_open else "service"
        office.wait(record.kind.title(), str(row), workflow, row.owner, row.get_absolute_url())


def _id(text: str) -> str:
    """Salesforce's long ids only add a checksum. HubSpot lists several."""
    text = text.partition(";")[0].strip()
    return f"id {text[:15] if len(text) == 18 and not text.isdecimal() else text}"


def _keys(record: Record) -> list[str]:
    """The first says whether a row is a repeat. Other rows can link to it by any."""
    given = record.values
    keys = [_id(given["id"])] if "id" in given else []
    if record.kind == "account":
        return [*keys, f"name {fold(given['name'])}"]
    named = ("first_name", "last_name", "full_name", "name", "subject", "account", "close_date", "created")
    emails = given.get("email", [])
    return [*keys, ascii([*(fold(str(given.get(each, ""))) for each in named), emails[:1]]), *emails]


def _stamps(office: Office, given: dict[str, Any]) -> dict[str, datetime]:
    days = [office.moved_day(given[field]) for field in ("created", "modified") if field in given]
    moments = [timezone.make_aware(datetime.combine(day, time(9))) for day in days] or [clock.now()]
    return {"created_at": min(*moments, clock.now()), "modified_at": min(max(moments), clock.now())}


def _owner(office: Office, record: Record) -> Staff:
    role, mask = Role.SUPPORT_AGENT if record.kind == "case" else Role.SALES_REP, office.mask
    name = record.values.get("owner", "")
    if (address := Address(record.values.get("owner_email") or name)).valid:
        found = office.colleague(office.party(address), role)
    elif "@" in name or any(map(str.isdecimal, name)):
        found = None
    else:
        found = office.named(mask.note("person", name, mask.names.party(name)), role)
    account = None if found or record.kind == "case" else _known_account(office, record)
    return found or (account.owner if account else office.keeper(role))


def _masked(office: Office, record: Record) -> dict[str, Any]:
    given, mask = record.values, office.mask
    values = {field: given[field] for field in _AS_GIVEN if field in given}
    values |= {field: mask.text(given[field]) for field in (*PROSE, "region", "country") if field in given}
    if record.kind == "account":
        values["name"] = mask.name(given["name"])
    first, last = (mask.name(given.get(field, "")) for field in ("first_name", "last_name"))
    if not last:
        first, _, last = (first or mask.name(given.get("full_name", ""))).rpartition(" ")
    values |= {"first_name": first.rstrip(","), "last_name": last}
    if first.endswith(","):
        values |= {"first_name": last, "last_name": first.rstrip(",")}
    emails = [
        office.party(Address(each)).address for each in given.get("email", []) + given.get("other_email", [])
    ]
    values["email"] = values["supplied_email"] = "".join(emails[:1])
    if emails[1:]:
        values["description"] = f"{values.get('description', '')}\n\nAlso at {', '.join(emails[1:])}".strip()
    for field in ("phone", "mobile"):
        if any(map(str.isdecimal, given.get(field, ""))):
            values[field] = mask.note("phone", given[field], mask.numbers.phone(given[field]))
    if host := re.search(r"[\w-]{1,63}(?:\.[\w-]{1,63})+", given.get("website", "")):
        values["website"] = mask.note("link", given["website"], mask.addresses.domain(host[0]))
    for field, stand_in in (("street", places.street), ("city", places.town), ("postcode", places.postcode)):
        if field in given and record.kind in ("account", "lead"):
            values[field] = mask.note(
                "place", given[field], stand_in(mask.names, given[field].partition(", ")[0])
            )
    return values


def _choose(office: Office, record: Record, row: Owned, field: "models.Field[Any, Any]") -> None:
    said, ours = record.values[field.name], dict(field.flatchoices)
    same = (key for key, label in ours.items() if fold(said) in (fold(key), fold(str(label))))
    hints = stock("importing/columns")["choices"].get(field.name, {})
    near = (
        key for key, signs in hints.items() if key in ours and any(fold(each) in fold(said) for each in signs)
    )
    if chosen := next(same, None) or next(near, None):
        setattr(row, field.name, chosen)
    else:
        instead = ours.get(getattr(row, field.name), "left empty")
        office.batch.skip(
            f"{record.where}, {field.name}", f"“{said[:60]}” is not on our list, so it is {instead}."
        )


def _account_keys(record: Record) -> list[str]:
    name, id = record.values.get("account", "").partition(";")[0], record.values.get("account_id", "")
    return [_id(id)] * bool(id) + [f"name {fold(name)}"] * bool(name)


def _known_account(office: Office, record: Record) -> Account | None:
    return next(filter(None, (office.recall(Account, key) for key in _account_keys(record))), None)


def _account(office: Office, record: Record, owner: Staff, *, needed: bool = False) -> Account | None:
    """One that is only named is made. So is one for a deal, which can't be without."""
    name, id = record.values.get("account", "").partition(";")[0], record.values.get("account_id", "")
    keys, found = _account_keys(record), _known_account(office, record)
    if found or not (name or needed):
        if id and not found:
            office.batch.skip(f"{record.where}, account", "No imported account has its id, so it has none.")
        return found
    if not name:
        cause = "No imported account has its id" if id else "It names no account"
        office.batch.skip(f"{record.where}, account", f"{cause}, so one is made up for all such deals.")
        keys = keys or ["none"]
    stand_in = office.mask.name(name)[:160] or office.mask.names.fresh(keys[0])
    account = office.recall(Account, keys[0]) or Account.objects.create(
        name=stand_in, owner=owner, created_by=owner, **_stamps(office, record.values)
    )
    office.remember(account, *keys)
    return account


def _finish_deal(office: Office, record: Record, deal: Deal) -> None:
    deal.currency = record.values.get("currency", "USD")[:3].upper()
    if deal.currency not in dict(Deal._meta.get_field("currency").flatchoices):
        raise ValidationError(f"Its currency is {deal.currency}. The workplace has USD, EUR and GBP.")
    account = _account(office, record, deal.owner, needed=True)
    assert account
    deal.account, deal.close_date = account, office.moved_day(record.values["close_date"])
    deal.probability, deal.forecast = OUTLOOK[deal.stage]


def _finish_case(office: Office, record: Record, case: Case) -> None:
    keys = [_id(record.values.get("contact_id", "")), *record.values.get("email", [])]
    case.contact = next(filter(None, (office.recall(Contact, key) for key in keys)), None)
    case.account = _account(office, record, office.keeper(Role.SALES_REP))
    if case.contact:
        case.account, case.supplied_email = case.account or case.contact.account, ""
    case.number = draw_number()
    case.reply_due, case.resolution_due = Targets().due(case.priority, case.created_at)
    if case.status == Case.Status.CLOSED:
        case.closed_at, case.resolution = case.modified_at, Case.Resolution.ANSWERED
