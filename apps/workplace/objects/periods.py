"""Relative dates, each as its first and last day. Weeks start on Monday, and quarters in January."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

_OFFSETS = {"last": -1, "this": 0, "next": 1}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}

PERIODS = {
    key: key.replace("_", " ").capitalize()
    for key in (
        *_DAYS,
        *(f"{which}_{unit}" for unit in ("week", *_MONTHS) for which in _OFFSETS),
        *(f"{which}_{count}_days" for which in ("last", "next") for count in (7, 30, 90)),
        "before_today",
        "after_today",
    )
}


def span(period: str, today: date) -> tuple[date, date]:
    """The last 7 days and the next 7 days both include today."""
    day = timedelta(days=1)
    match period.split("_"):
        case [name]:
            return today + day * _DAYS[name], today + day * _DAYS[name]
        case ["before", _]:
            return date(1900, 1, 1), today - day
        case ["after", _]:
            return today + day, date(2200, 1, 1)
        case [which, count, _]:
            other = today + day * (int(count) - 1) * _OFFSETS[which]
            return min(today, other), max(today, other)
        case [which, "week"]:
            monday = today + day * (7 * _OFFSETS[which] - today.weekday())
            return monday, monday + day * 6
        case [which, unit]:
            length = _MONTHS[unit]
            first = today.replace(month=(today.month - 1) // length * length + 1, day=1)
            first += relativedelta(months=length * _OFFSETS[which])
            return first, first + relativedelta(months=length) - day
    raise ValueError(period)
