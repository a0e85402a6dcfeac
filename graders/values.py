"""Find amounts, dates, times and words in text, by value and in any usual spelling."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS.split(), start=1)}
_MONTH = "(?P<month>" + "|".join(f"{name}|{name[:3]}" for name in _MONTHS.split()) + r"|sept)\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b(?![:.,]\d)"
_YEAR = r"(?:,?\s(?P<year>(?:19|20)\d\d)\b(?![:.,]\d))?"
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"\b(?P<year>\d{4})[-/.](?P<month>\d{1,2})[-/.](?P<day>\d{1,2})(?:t(?=\d)|\b)",
        r"\b(?P<month>\d{1,2})[-/](?P<day>\d{1,2})[-/](?P<year>\d{4}|\d\d)\b",
        r"\b(?P<day>\d{1,2})\.(?P<month>\d{1,2})\.(?P<year>\d{4})\b",
        rf"(?<![\d:.,$€£])\b{_DAY}[\s-](?:of\s)?{_MONTH}(?!\s\d{{1,2}}\b(?![:.]\d|\s?[ap]m)){_YEAR}",
        rf"\b{_MONTH}\s(?:the\s)?{_DAY}{_YEAR}",
    )
]
_TIME = re.compile(
    r"(?<![\d:.,])\b(?P<hour>\d{1,2})"
    r"(?:(?:[:.](?P<minute>\d\d))?\s?(?P<half>[ap])\.?m\b\.?|:(?P<exact>\d\d)(?::\d\d)?z?\b)"
)

CURRENCIES = {
    **dict.fromkeys(["$", "us$", "usd", "dollar", "dollars"], "USD"),
    **dict.fromkeys(["€", "eur", "euro", "euros"], "EUR"),
    **dict.fromkeys(["£", "gbp", "pound", "pounds"], "GBP"),
}
_SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "bn": 10**9, "billion": 10**9}
_CURRENCY = "|".join(re.escape(mark) for mark in sorted(CURRENCIES, key=len, reverse=True))
_NUMBER = re.compile(
    rf"(?<![\w.,])(?P<minus>-)?(?:(?P<before>{_CURRENCY})\s?(?P<inner_minus>-)?)?"
    r"(?P<digits>\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*|\.\d+)"
    rf"(?:\s?(?P<scale>{'|'.join(_SCALES)})\b)?(?:\s?(?P<after>{_CURRENCY})(?![a-z\d]))?(?![.,]?\d)"
)
PHONE = re.compile(r"\+?\(?\d(?:[ ().-]{0,2}\d){6,14}")
LOCAL_DIGITS = 7
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_CONTINENTAL = re.compile(r"\d{1,3}(\.\d{3})+,\d+|\d{1,3}(\.\d{3}){2,}|\d+,\d{1,2}")
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty"""
NUMBER_WORDS = {word: Decimal(number) for number, word in enumerate(_SMALL.split())}


@dataclass(frozen=True)
class Amount:
    value: Decimal | None
    """None for digits that spell no one number, such as `1,2,3`."""
    currency: str | None = None


@dataclass(frozen=True)
class Day:
    month: int
    day: int
    year: int | None

    def fits(self, other: date) -> bool:
        return (self.month, self.day) == (other.month, other.day) and self.year in (None, other.year)


@dataclass(frozen=True)
class Reading:
    """Each stretch of a text is read once: the 21 of a date is not also a number."""

    days: frozenset[Day]
    times: frozenset[time]
    amounts: frozenset[Amount]


def fold(text: str) -> str:
    """The text without the differences that a reader would pass over: case, accents, spacing, quotes."""
    if text.isascii():
        return " ".join(text.lower().split())
    letters = unicodedata.normalize("NFKD", text.casefold())
    kept = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return " ".join(kept.translate(str.maketrans("’‘“”–—−ø", "''\"\"---o")).split())


def words(text: str) -> list[str]:
    """Whole words. An address, a reference such as Q-1042 or a decimal is one word."""
    plain = re.sub(r"'s\b", "", fold(text)).replace("&", " and ")
    return re.findall(r"[^\W_]+(?:(?:[-.@'+_]|(?<=\d),(?=\d))[^\W_]+)*", plain)


def has_phrase(text: str, phrase: str) -> bool:
    wanted = words(phrase)
    return bool(wanted) and f" {' '.join(wanted)} " in f" {' '.join(words(text))} "


def phones(text: str) -> set[str]:
    """The last digits of each run that could be a phone number, so that an area code is optional."""
    runs = (re.sub(r"\D", "", run) for run in PHONE.findall(text))
    return {digits[-LOCAL_DIGITS:] for digits in runs if len(digits) >= LOCAL_DIGITS}


def read(text: str) -> Reading:
    found = [value for _, value in spellings(text)]
    return Reading(
        frozenset(value for value in found if isinstance(value, Day)),
        frozenset(value for value in found if isinstance(value, time)),
        frozenset(value for value in found if isinstance(value, Amount)),
    )


def spellings(text: str) -> Iterator[tuple[str, Day | time | Amount]]:
    """Each date, time and amount, with its folded spelling."""
    rest = fold(text)
    readers = [*((pattern, _day) for pattern in _DATES), (_TIME, _time), (_NUMBER, _amount)]
    for pattern, reader in readers:
        for match in pattern.finditer(rest):
            if (value := reader(match)) is not None:
                yield match.group().rstrip("."), value
        rest = pattern.sub(" ; ", rest)


def _day(match: re.Match[str]) -> Day:
    month = int(match["month"]) if match["month"].isdigit() else _MONTH_NUMBERS[match["month"][:3]]
    day, year = int(match["day"]), match["year"] and int(match["year"])
    # With slashes the month comes first, as on the workplace's pages, unless it can't.
    if month > 12:
        month, day = day, month
    return Day(month, day, (year + 2000 if year < 100 else year) if year else None)


def _time(match: re.Match[str]) -> time | None:
    hour, minute = int(match["hour"]), int(match["minute"] or match["exact"] or 0)
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    return time(hour, minute) if hour < 24 and minute < 60 else None


def _amount(match: re.Match[str]) -> Amount:
    digits = re.sub("[ ']", "", match["digits"])
    if _GROUPED.fullmatch(digits):
        digits = digits.replace(",", "")
    elif _CONTINENTAL.fullmatch(digits):
        digits = digits.replace(".", "").replace(",", ".")
    currencies = {CURRENCIES[mark] for mark in (match["before"], match["after"]) if mark}
    if len(currencies) > 1 or not re.fullmatch(r"\d{0,30}(\.\d{1,30})?", digits):
        return Amount(None)
    value = Decimal(digits) * _SCALES.get(match["scale"], 1)
    return Amount(-value if match["minus"] or match["inner_minus"] else value, next(iter(currencies), None))
