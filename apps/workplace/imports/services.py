"""Creating and updating records from a sheet. Each row is saved or rejected on its own."""

from collections import Counter
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from apps.workplace import access, formats
from apps.workplace.imports import cells, sheets
from apps.workplace.imports.sheets import Sheet, folded
from apps.workplace.models import Blob, Row, Staff, Upload
from apps.workplace.objects import bulk
from apps.workplace.objects.attributes import WORDY, Attribute, plain
from apps.workplace.objects.declaration import ObjectType
from apps.workplace.objects.duplicates import save_checked
from apps.workplace.skins import SKINS
from apps.workplace.transactions import WORLD, service, writing

MODES = {
    "create": "Add new records",
    "update": "Update existing records",
    "both": "Add new and update existing",
}
OUTCOMES = ("created", "updated", "unchanged", "rejected")
PREVIEWED = 10

_ID = Attribute("id", "Id", "text", {}, {})
_TOTALS = ("total", "totals", "grandtotal", "sum")
_ALSO_CALLED = {
    "email": ("Email address",),
    "phone": ("Phone number", "Telephone"),
    "mobile": ("Mobile phone", "Cell"),
    "last_name": ("Surname",),
    "title": ("Job title",),
    "company": ("Company name",),
    "account": ("Account name", "Company"),
}


@dataclass(frozen=True)
class Plan:
    columns: list[str]
    """The field of each column, or an empty string."""
    mode: str = "create"
    key: str = ""
    date_order: str = ""
    decimal_mark: str = ""
    allow_duplicates: bool = False


@dataclass(frozen=True)
class Outcome:
    row: int
    outcome: str
    reason: str = ""
    id: int | None = None


def targets(user: Staff, kind: ObjectType) -> dict[str, Attribute]:
    """What a column can be. An id, and a title that can't be set, serve to find a record."""
    if not kind.importable(user):
        raise access.Denied(f"You don't have permission to import {kind.plural}.")
    return {each.name: each for each in (kind.title, *kind.settable(user), _ID)}


def keys(user: Staff, kind: ObjectType) -> dict[str, Attribute]:
    return {
        name: each for name, each in targets(user, kind).items() if each.kind in WORDY and each.kind != "long"
    }


def headings(user: Staff, kind: ObjectType) -> dict[str, str]:
    """The field that each folded heading stands for."""
    found: dict[str, str] = {}
    for name, each in targets(user, kind).items():
        for text in (name, each.label, f"{kind.singular} {each.label}", *_ALSO_CALLED.get(name, ())):
            found |= {folded(skin.words(text)): name for skin in SKINS.values()} | {folded(text): name}
    return found


def guess(user: Staff, kind: ObjectType, sheet: Sheet) -> list[str]:
    known = headings(user, kind)
    return [known.get(folded(heading), "") for heading in sheet.headings]


@service
def upload(user: Staff, kind: ObjectType, /, *, name: str, content: bytes, encoding: str) -> Upload:
    sheets.read(sheets.decode(content, encoding), headings(user, kind))
    about = {"owner": user, "model": kind.model._meta.label, "name": name[:200], "encoding": encoding}
    return Upload.objects.create(**about, blob=Blob.of(content))


def sheet_of(user: Staff, kind: ObjectType, file: Upload) -> Sheet:
    return sheets.read(sheets.decode(bytes(file.blob.content), file.encoding), headings(user, kind))


@service
def finish(user: Staff, kind: ObjectType, file: Upload, plan: Plan, /) -> None:
    access.require(user, "edit", file)
    if file.result is not None:
        raise ValidationError("This file has been imported already.")
    file.result = [asdict(each) for each in run(user, kind, sheet_of(user, kind, file), plan)]
    file.save()


@service
def run(user: Staff, kind: ObjectType, sheet: Sheet, plan: Plan, /, *, trying: int = 0) -> list[Outcome]:
    """With `trying`, only that many rows are gone through, and nothing is saved."""
    known = targets(user, kind)
    plan = _settled(user, kind, sheet, plan)
    outcomes, firsts = [], dict[str, int]()
    with writing():
        for number, row in sheet.rows[: trying or None]:
            texts = {name: text for name, text in zip(plan.columns, row, strict=False) if name and text}
            key = texts.get(plan.key, "").casefold()
            try:
                if any(row[len(sheet.headings) :]):
                    raise ValidationError("It has more cells than the header. Put texts in quotation marks.")
                if number == sheet.rows[-1][0] and folded(next(filter(None, row))) in _TOTALS:
                    raise ValidationError("This is a row of totals, not a record.")
                if key in firsts:
                    raise ValidationError({plan.key: f"Row {firsts[key]} has the same value."})
                with writing():
                    outcome, record = _save(user, kind, plan, known, texts)
                outcomes.append(Outcome(number, outcome, id=record.pk))
                firsts |= {key: number} if key else {}
            except ValidationError as error:
                outcomes.append(Outcome(number, "rejected", bulk.in_words(kind.model, error)))
            except access.Denied as error:
                outcomes.append(Outcome(number, "rejected", str(error)))
        if trying:
            transaction.set_rollback(True, using=WORLD)
    return outcomes


def counts(outcomes: list[Outcome]) -> dict[str, int]:
    found = Counter(each.outcome for each in outcomes)
    return {name: found[name] for name in OUTCOMES}


def rejected_rows(sheet: Sheet, outcomes: list[Outcome]) -> str:
    """The user's own cells, ready to be mended and imported again."""
    rows, width = dict(sheet.rows), len(sheet.headings)
    lines = [
        [*(rows[each.row] + [""] * width)[:width], f"Row {each.row}: {each.reason}", *rows[each.row][width:]]
        for each in outcomes
        if each.outcome == "rejected"
    ]
    return bulk.as_csv([map(bulk.inert, line) for line in ([*sheet.headings, "Why it was rejected"], *lines)])


def _missing(user: Staff, kind: ObjectType, given: Collection[str]) -> list[Attribute]:
    needed = [each for each in kind.settable(user) if not (each.field.blank or each.field.has_default())]
    return [each for each in needed if each.name not in (*given, "owner")]


def _settled(user: Staff, kind: ObjectType, sheet: Sheet, plan: Plan) -> Plan:
    known, mapped = targets(user, kind), [name for name in plan.columns if name]
    if not mapped:
        raise ValidationError("No column is mapped to a field. The file needs a header row that names them.")
    for name in mapped:
        if mapped.count(name) > 1:
            raise ValidationError(f"More than one column is mapped to {known[name].label}.")
    if plan.mode != "create" and not (plan.key in mapped and plan.key in keys(user, kind)):
        raise ValidationError(
            {"key": "To update records, choose one of the mapped text fields to find them by."}
        )
    if plan.mode == "create":
        supplied = [*mapped, *["last_name"] * ("name" in mapped)]
        if missing := [each.label for each in _missing(user, kind, supplied)]:
            raise ValidationError(f"New {kind.plural} need a column for {', '.join(missing)}.")
    columns = [(known[name], sheet.column(place)) for place, name in enumerate(plan.columns) if name]
    dates = [cell for each, texts in columns if each.kind == "date" for cell in texts]
    numbers = [cell for each, texts in columns if each.numeric for cell in texts]
    return replace(
        plan,
        key="" if plan.mode == "create" else plan.key,
        date_order=plan.date_order or cells.date_order(dates),
        decimal_mark=plan.decimal_mark or cells.decimal_mark(numbers),
    )


def _save(
    user: Staff, kind: ObjectType, plan: Plan, known: dict[str, Attribute], texts: dict[str, str]
) -> tuple[str, Row]:
    record, values, flaws = _existing(user, kind, plan, known, texts), dict[str, Any](), {}
    if record:
        texts = {name: text for name, text in texts.items() if name != plan.key}
    elif "name" in texts and "last_name" in known and "last_name" not in texts:
        first, _, last = texts["name"].rpartition(" ")
        if "," in texts["name"]:
            last, _, first = texts["name"].partition(",")
        texts = {"first_name": first, "last_name": last} | texts
    for name, text in texts.items():
        try:
            if text and known[name].editable:
                values[name] = cells.value(user, known[name], text, plan.date_order, plan.decimal_mark)
        except ValidationError as error:
            flaws[name] = error.messages
    if not record:
        flaws |= {each.name: ["This is required."] for each in _missing(user, kind, texts)}
    if flaws:
        raise ValidationError(flaws)
    _check_currency(known, texts, values.get("currency") or getattr(record, "currency", "USD"))
    if record and all(plain(value) == plain(getattr(record, name)) for name, value in values.items()):
        return "unchanged", record
    saved = save_checked(user, kind, record, values, accepted=None if plan.allow_duplicates else ())
    return "updated" if record else "created", saved


def _existing(
    user: Staff, kind: ObjectType, plan: Plan, known: dict[str, Attribute], texts: dict[str, str]
) -> Row | None:
    if plan.mode == "create":
        return None
    text, by_id = texts.get(plan.key, ""), plan.key == "id"
    found = cells.matching(user, kind, text, [known[plan.key]] * (not by_id), by_id=by_id) if text else []
    if found[1:]:
        raise ValidationError({plan.key: f"More than one {kind.singular} has “{text[:60]}”."})
    if not found and (plan.mode == "update" or (by_id and text)):
        flaw = f"No {kind.singular} that you can see has “{text[:60]}”." if text else "This is empty."
        raise ValidationError({plan.key: flaw})
    return found[0] if found else None


def _check_currency(known: dict[str, Attribute], texts: dict[str, str], currency: str) -> None:
    for name, text in texts.items():
        named = {code for code, sign in formats.SYMBOLS.items() if sign in text or code in text.upper()}
        if known[name].kind == "money" and named - {currency}:
            raise ValidationError({name: f"“{text[:60]}” is not in the record's currency, {currency}."})
