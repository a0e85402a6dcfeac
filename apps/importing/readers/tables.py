"""CSV exports of Salesforce, HubSpot, Google and Outlook. The headings say what a file holds."""

import re
from datetime import date
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError

from apps.importing.batch import Batch, Record
from apps.importing.errors import Refused
from apps.importing.masking.words import tidy
from apps.workplace import parsing
from apps.workplace.imports import cells, sheets
from apps.workplace.imports.sheets import Sheet, folded
from deskgym.spec.importing import MAX_MB, NewImport
from seeds.stock import stock

MAX_ROWS = 5000
KINDS = ("account", "contact", "lead", "deal", "case")
_LIMITS = sheets.Limits(MAX_MB * 2**20, MAX_ROWS, 1000)
_DATES, _AMOUNTS = ("created", "modified", "close_date"), ("amount", "revenue", "headcount")
_FLAGS = ("deleted", "email_opt_out", "do_not_call")
_NEEDED = {
    "account": ("name",),
    "contact": ("last_name", "first_name", "full_name"),
    "lead": ("last_name", "first_name", "full_name"),
    "deal": ("name",),
    "case": ("subject",),
}
_CURRENCIES = {"€": "EUR", "£": "GBP", "EUR": "EUR", "GBP": "GBP"}
_ANY_DAY = date(2000, 1, 1)


def read(name: str, text: str, batch: Batch, options: NewImport) -> None:
    known = {heading for kind in KINDS for names in _headings(kind).values() for heading in names}
    sheet = sheets.read(text, known, _LIMITS)
    if len(batch.records) + len(sheet.rows) > MAX_ROWS:
        raise Refused(f"An import can hold {MAX_ROWS:,} rows. Import the files in turns.")
    headings = [folded(heading) for heading in sheet.headings]
    kind = _kind(set(headings))
    columns = {
        field: [place for each in names for place, heading in enumerate(headings) if heading == each]
        for field, names in _headings(kind).items()
    }
    if "jobtitle" in headings and "title" in columns:
        # Outlook's Title is Mr or Ms.
        del columns["title"][1:]
    used = {place for places in columns.values() for place in places}
    unused = [each for place, each in enumerate(sheet.headings) if place not in used and sheet.column(place)]
    batch.notes.append(
        f"{name} is read as {kind}s." + f" Columns left out: {', '.join(unused)[:600]}." * bool(unused)
    )

    def texts(fields: tuple[str, ...]) -> cells.Texts:
        return [each for field in fields for place in columns.get(field, []) for each in sheet.column(place)]

    order = options.date_order or cells.date_order(texts(_DATES))
    mark = options.decimal_mark or cells.decimal_mark(texts(_AMOUNTS))
    for number, row in sheet.rows:
        where = f"{name}, row {number}"
        try:
            batch.records.append(Record(where, kind, _values(kind, sheet, row, columns, order, mark)))
        except ValueError as error:
            batch.skip(where, str(error))


def _headings(kind: str) -> dict[str, list[str]]:
    columns = stock("importing/columns")
    return {
        field: [folded(each) for each in names] for field, names in (columns["every"] | columns[kind]).items()
    }


def _kind(headings: set[str]) -> str:
    if (
        headings & {"stagename", "dealstage", "dealname", "opportunityname"}
        or {"stage", "closedate"} <= headings
    ):
        return "deal"
    if "ticketname" in headings or ("subject" in headings and headings & {"status", "casenumber", "caseid"}):
        return "case"
    named = headings & {"firstname", "lastname", "givenname", "familyname", "fullname", "contactname"}
    if named or ("name" in headings and headings & {"email", "emailaddress", "email1value"}):
        has_status = headings & {"company", "companyaccount"} and headings & {"status", "leadstatus"}
        return "lead" if has_status or headings & {"leadid", "leadowner", "isconverted"} else "contact"
    described = headings & {
        "industry",
        "website",
        "billingcity",
        "billingstreet",
        "companydomainname",
        "phone",
    }
    if headings & {"accountname", "companyname"} or (described and "name" in headings):
        return "account"
    raise Refused(
        "Its headings are not those of contacts, accounts, leads, deals or cases. It needs one such as "
        "Last Name, Account Name, Deal Name or Ticket Name. Export a calendar as .ics, and mail as .mbox."
    )


def _values(
    kind: str, sheet: Sheet, row: list[str], columns: dict[str, list[int]], order: str, mark: str
) -> dict[str, Any]:
    if any(row[len(sheet.headings) :]):
        raise ValueError("It has more cells than the header. Check its separators and quotation marks.")
    if len(row) == 1 < len(sheet.headings):
        raise ValueError("It has one cell, as a report's footer does.")
    values: dict[str, Any] = {}
    for field, places in columns.items():
        for place in [place for place in places if place < len(row) and tidy(row[place]).strip()][:1]:
            text = tidy(row[place])[:20_000].strip()
            try:
                values |= _read(field, text, order, mark)
            except (ValueError, ValidationError) as error:
                cause = " ".join(error.messages) if isinstance(error, ValidationError) else str(error)
                said = cause if text[:60] in cause else f"“{text[:60]}” can't be read. {cause}"
                raise ValueError(f"{sheet.headings[place]}: {said}") from None
    if values.get("deleted"):
        raise ValueError("It is marked as deleted.")
    if not any(field in values for field in _NEEDED[kind]):
        raise ValueError(f"It has no {'subject' if kind == 'case' else 'name'}.")
    if kind == "deal" and "close_date" not in values:
        raise ValueError("It has no close date.")
    return values


def _read(field: str, text: str, order: str, mark: str) -> dict[str, Any]:
    if field == "description":
        return {field: text}
    text = " ".join((re.sub(r"\s*\n\s*", ", ", text) if field == "street" else text).split())
    if field in _DATES:
        day = parsing.parse_date(cells.month_first(text, order), _ANY_DAY)
        if abs(day - _ANY_DAY).days < 367 and not re.search(r"00|99", text):
            raise ValueError("Give its year.")
        return {field: day}
    if field in _AMOUNTS:
        amount = parsing.parse_amount(cells.plain_number(text, mark))
        if not 0 <= amount < (10**9 if field == "headcount" else 10**13):
            raise ValueError("It is negative or too large.")
        signs = [code for sign, code in _CURRENCIES.items() if sign in text.upper() and field == "amount"]
        value = int(amount) if field == "headcount" else amount.quantize(Decimal("0.01"))
        return {field: value} | ({"currency": signs[0]} if signs else {})
    if field in _FLAGS:
        return {field: cells.flag(text)}
    if field in ("email", "other_email"):
        entries = parsing.split_addresses(text[:2000].replace(":::", ";"))
        return {field: [parsing.parse_address(each) for each in entries]}
    if field in ("id", "account_id", "contact_id"):
        # A spreadsheet writes a long id as 9.04E+10, which many rows would share.
        return {} if re.fullmatch(r"\d[.,]\d+E\+\d+", text) else {field: text[:400].removesuffix(".0")}
    if field in ("phone", "mobile"):
        return {field: text.split(":::")[0].strip()[:60]}
    return {field: text[:400]}
