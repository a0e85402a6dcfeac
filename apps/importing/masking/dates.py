"""Dates in running text, moved as the records are and written as they were."""

import re
from datetime import date, timedelta

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_NAMES = sorted({*MONTHS, *(name[:3] for name in MONTHS), "Sept"}, key=lambda name: (-len(name), name))
_IN_ANY_CASE = [name for name in MONTHS if name not in ("May", "March")]
_MONTH = rf"(?P<month>{'|'.join(_NAMES)}|(?i:{'|'.join(_IN_ANY_CASE)}))\b"
_DAY = r"(?P<day>[0-3]?\d)(?P<nth>st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_ALONE, _END = r"(?<![\w+])(?<!\d[-./])", r"(?![-./]?\d)"
PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"{_ALONE}{_YEAR}([-/.])(?P<month>[01]?\d)\2(?P<day>[0-3]?\d){_END}",
        rf"{_ALONE}(?P<a>[0-3]?\d)(?P<mark>[-/.])(?P<b>[0-3]?\d)(?P=mark){_YEAR}{_END}",
        rf"{_ALONE}(?P<a>[0-3]?\d)(?P<mark>/)(?P<b>[0-3]?\d)/(?P<year>\d\d){_END}",
        rf"{_ALONE}(?<!:){_DAY}(?: of |\.? |-){_MONTH}(?:(?:\.?,? |-){_YEAR}\b)?",
        rf"\b{_MONTH}\.? (?:the )?{_DAY}\b(?!:\d)(?:,? {_YEAR}\b)?",
        rf"\b{_MONTH},? {_YEAR}\b",
    )
]


def moved(match: re.Match[str], by: timedelta, near: date, order: str) -> str | None:
    """None if it is no date, or could be either of two. One with no year is taken to be `near`."""
    parts = {name: text for name, text in match.groupdict().items() if text}
    roles: dict[str, str] = {name: name for name in ("year", "month", "day", "nth") if name in parts}
    if "a" in parts:
        a, b = int(parts["a"]), int(parts["b"])
        if a != b and max(a, b) <= 12 and not order and parts["mark"] != ".":
            return None
        day_first = a > 12 or (b <= 12 and (order == "day_first" or parts["mark"] == "."))
        roles |= {"day": "a", "month": "b"} if day_first else {"month": "a", "day": "b"}
    given = {role: parts[name] for role, name in roles.items()}
    try:
        day = _read(given, near) + by
    except (ValueError, OverflowError):
        return None
    text, padded = match[0], any(each.startswith("0") for each in given.values()) or match[0][:4].isdigit()
    for role, name in sorted(roles.items(), key=lambda pair: -match.start(pair[1])):
        start, end = (place - match.start() for place in match.span(name))
        text = text[:start] + _written(day, role, given[role], padded) + text[end:]
    return text


def _read(given: dict[str, str], near: date) -> date:
    named = given["month"][:3].title()
    month = int(named) if named.isdecimal() else [name[:3] for name in MONTHS].index(named) + 1
    day = int(given.get("day", 15))
    if "year" in given:
        year = int(given["year"])
        return date(
            year if year > 99 else year + (2000 if year + 2000 < near.year + 20 else 1900), month, day
        )
    years = [near.year - 1, near.year, near.year + 1]
    return date(min(years, key=lambda year: abs((year - near.year) * 12 + month - near.month)), month, day)


def _written(day: date, role: str, was: str, padded: bool) -> str:
    if role == "nth":
        return "th" if 10 < day.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    if role == "year":
        return str(day.year)[-len(was) :]
    if not was.isdecimal():
        return MONTHS[day.month - 1][: None if was.title() in MONTHS else 3]
    return f"{getattr(day, role):0{1 + padded}}"
