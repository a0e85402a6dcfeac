"""A column's texts as a field's values. What could be read in two ways is never guessed."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q

from apps.workplace import access, fields
from apps.workplace.imports.sheets import folded
from apps.workplace.models import Row, Staff
from apps.workplace.objects.attributes import Attribute
from apps.workplace.objects.cells import prepared
from apps.workplace.objects.declaration import OBJECTS, ObjectType
from apps.workplace.objects.forms import form_field

DATE_ORDERS = {"month_first": "Month first (3/31/2026)", "day_first": "Day first (31/3/2026)"}
DECIMAL_MARKS = {"point": "Point (1,234.50)", "comma": "Comma (1.234,50)"}

_FLAGS = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_SHORT_DATE = re.compile(r"(\d\d?)([-/.] ?)(\d\d?)(?=[-/.] ?\d\d|$)")
_DOTTED = re.compile(r"\D*[1-9]\d{0,2}\.\d{3}\D*")
_COMMAED = re.compile(r"\D*[1-9]\d{0,2},\d{3}\D*")
_SCIENTIFIC = re.compile(r"\d\.\d{1,15}[eE][-+]\d\d")
_MARKS = {"point": r"\.\d\d?(?!\d)|,\d{3}[.,]", "comma": r",\d\d?(?!\d)|\.\d{3}[.,]"}

Texts = list[tuple[int, str]]


def date_order(texts: Texts) -> str:
    """A day past the 12th settles it for the whole file."""
    pairs = [(n, text, int(m[1]), int(m[3])) for n, text in texts if (m := _SHORT_DATE.match(text))]
    shown = {"day_first" if a > 12 else "month_first" for _, _, a, b in pairs if min(a, b) <= 12 < max(a, b)}
    unclear = [(number, text) for number, text, a, b in pairs if a != b and max(a, b) <= 12]
    return _settled(shown, unclear, "date_order", "whether the month or the day comes first")


def decimal_mark(texts: Texts) -> str:
    """No field has three decimals, so 1,234 is a whole number unless the file has decimal commas."""
    shown = {name for name, sign in _MARKS.items() if any(re.search(sign, text) for _, text in texts)}
    unclear = [(number, text) for number, text in texts if _DOTTED.fullmatch(text)]
    return _settled(shown, unclear, "decimal_mark", "the decimal mark")


def _settled(shown: set[str], unclear: Texts, option: str, question: str) -> str:
    if len(shown) != 1 and unclear:
        number, text = unclear[0]
        raise ValidationError(
            {option: f"“{text[:60]}” in row {number} can be read in two ways. Choose {question}."}
        )
    return shown.pop() if len(shown) == 1 else ""


def value(user: Staff, attribute: Attribute, text: str, order: str, mark: str) -> Any:
    if attribute.kind != "long":
        text = " ".join(text.split())
    if attribute.numeric:
        text = plain_number(text, mark)
    if attribute.kind == "link":
        return _linked(user, attribute, text)
    if attribute.kind == "flag":
        return flag(text)
    if attribute.kind == "choice":
        names = {folded(name): key for key, label in attribute.choices.items() for name in (key, label)}
        return _one_of(names, text, ", ".join(attribute.offered.values()))
    if attribute.kind == "date":
        text = month_first(text, order)
    try:
        return form_field(user, attribute).clean(text)
    except ValidationError as error:
        said = " ".join(error.messages)
        raise ValidationError(said if text[:60] in said else f"“{text[:60]}” can't be read. {said}") from None


def flag(text: str) -> bool:
    return bool(_one_of(_FLAGS, text, "Yes, No"))


def month_first(text: str, order: str) -> str:
    """A date in figures, in the order that `parse_date` reads."""
    if not (short := _SHORT_DATE.match(text)):
        return text
    month, day = (short[3], short[1]) if order == "day_first" else (short[1], short[3])
    if order and int(month) > 12:
        raise ValidationError(f"“{text[:60]}” is no date in a file written {DATE_ORDERS[order].lower()}.")
    return f"{month}/{day}{re.sub(r'^[-/.] ?', '/', text[short.end() :])}"


def plain_number(text: str, mark: str) -> str:
    """Without what only the whole file can settle, or only a spreadsheet writes."""
    text = unicodedata.normalize("NFKC", text)
    if _SCIENTIFIC.fullmatch(text):
        return f"{Decimal(text).normalize():f}"
    if mark == "comma" and (_DOTTED.fullmatch(text) or _COMMAED.fullmatch(text)):
        return text.replace(".", "").replace(",", ".")
    return text


def _one_of(options: Mapping[str, Any], text: str, listed: str) -> Any:
    if folded(text) not in options:
        raise ValidationError(f"“{text[:60]}” is not one of {listed}.")
    return options[folded(text)]


def _linked(user: Staff, attribute: Attribute, text: str) -> Row:
    """By id, name or email address."""
    target, noun = OBJECTS.get(attribute.target), attribute.target._meta.verbose_name
    if target is None:
        rows = access.visible(user, attribute.target).complex_filter(attribute.field.get_limit_choices_to())
        found = [each for each in rows if text.casefold() in (str(each).casefold(), str(each.pk))]
    else:
        names = [target.title, *target.shown(user, ["email"])]
        found = matching(user, target, text, names, by_id=True)
    if not found:
        raise ValidationError(f"No {noun} that you can see is called “{text[:60]}”.")
    if found[1:]:
        raise ValidationError(f"More than one {noun} is called “{text[:60]}”. Give its id, or its email.")
    return found[0]


def matching(
    user: Staff, kind: ObjectType, text: str, attributes: list[Attribute], *, by_id: bool
) -> list[Row]:
    """At most two, which is enough to tell whether there is exactly one."""
    found = Q(pk__in=fields.whole_numbers([text] * by_id))
    for each in attributes:
        # SQLite ignores the case of ASCII letters only.
        for spelling in {text} if text.isascii() else {text, text.lower(), text.upper(), text.title()}:
            found |= Q((f"{each.lookup}__iexact", spelling[:400]))
    return list(prepared(kind, access.visible(user, kind.model), []).filter(found)[:2])
