"""Dates, times, amounts and addresses as people type or paste them. Each raises `ValueError` in words."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from email.utils import parseaddr

from dateutil import parser

MAX_TYPED = 60
YEARS = range(1900, 2200)

_NEAR_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_TIME = re.compile(r"(\d\d?)(?:[:.h]?(\d\d))?(?::\d\d)?\s*(?:([ap])\.?\s?m?\.?)?")
_CURRENCY = re.compile(r"(?:us|ca|a)?[$€£¥]|usd|eur|gbp|cad|aud|jpy|[\s'’%]")
_AMOUNT = re.compile(r"([-+]?)([\d.,]+)(k|m|b|bn|thousand|million|billion)?")
_POINTED = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+")
_COMMAED = re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d\d?)?")
_SCALES = {"k": 3, "t": 3, "m": 6, "b": 9}
_ENTRY = re.compile(r'(?:"[^"]*"|[^,;\n])+')
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(?:\.[\w-]+)+")


def parse_date(text: str, today: date) -> date:
    """The month comes before the day in 3/4/2026. A date without a year is in this one."""
    text = text.strip().lower()
    if text in _NEAR_DAYS:
        return today + timedelta(days=_NEAR_DAYS[text])
    wrong = ValueError(f"Enter a date such as {today:%b} {today.day}, {today.year}.")
    if len(text) > MAX_TYPED:
        raise wrong
    try:
        # Whatever the text leaves out comes from the default, so two defaults show a missing day or month.
        first, second = (
            parser.parse(text, default=datetime.combine(date(today.year, *start), time()), ignoretz=True)
            for start in ((1, 1), (3, 15))
        )
    except (ValueError, ArithmeticError):
        raise wrong from None
    if first != second or first.year not in YEARS:
        raise wrong
    # dateutil would read 2026-13-01 as the 13th of January.
    if (iso := re.match(r"\d{4}[-/.](\d+)", text)) and int(iso[1]) != first.month:
        raise wrong
    return first.date()


def parse_time(text: str) -> time:
    text = text.strip().lower()
    match = _TIME.fullmatch({"noon": "12pm", "midnight": "12am"}.get(text, text))
    if match:
        hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return time(hour % 12 + 12 * (half == "p") if half else hour, minute)
    raise ValueError("Enter a time such as 2:30 PM.")


def parse_amount(text: str) -> Decimal:
    """Reads $12,500.50, 12.500,50 €, 12 500 and 12.5k."""
    match = len(text) <= MAX_TYPED and _AMOUNT.fullmatch(_CURRENCY.sub("", text.lower()).replace("−", "-"))
    if match:
        sign, digits, scale = match.groups()
        power = _SCALES[scale[0]] if scale else 0
        if _POINTED.fullmatch(digits):
            return _scaled(sign + digits.replace(",", ""), power)
        if _COMMAED.fullmatch(digits):
            return _scaled(sign + digits.replace(".", "").replace(",", "."), power)
    raise ValueError("Enter a number such as 12,500.")


def _scaled(digits: str, power: int) -> Decimal:
    return Decimal(f"{Decimal(digits).scaleb(power).normalize():f}")


def split_addresses(text: str) -> list[str]:
    """The entries of `Ann Lee <ann@a.com>; bo@b.com cy@c.com`, valid or not, without the names."""
    found: list[str] = []
    for entry in _ENTRY.findall(text):
        entry = entry.strip().removeprefix("mailto:")
        words = entry.split()
        if all(_ADDRESS.fullmatch(word) for word in words):
            found += words
        else:
            found.append(parseaddr(entry)[1] or entry if entry.endswith(">") else entry)
    return found


def parse_address(text: str) -> str:
    entries = split_addresses(text) if len(text) <= 320 else []
    if len(entries) != 1 or not _ADDRESS.fullmatch(entries[0]):
        raise ValueError(f"“{text[:MAX_TYPED]}” is not an email address.")
    return entries[0].lower()
