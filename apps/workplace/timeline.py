"""A record's activity from every app: what is to come, then the past by month."""

from dataclasses import dataclass
from itertools import groupby

from django.utils import timezone

from apps.workplace.extensions import Entry, TimelineSource, registered
from apps.workplace.models import Record, Staff

PREVIEWED = 8
MAX_ENTRIES = 200

Line = tuple[TimelineSource, Entry]


@dataclass(frozen=True)
class Timeline:
    kinds: list[tuple[str, str]]
    only: str
    groups: list[tuple[str, list[Line]]]
    left_out: int


def timeline(user: Staff, record: Record, only: str, whole: bool) -> Timeline:
    sources = registered(TimelineSource)
    lines = [
        (each, entry) for each in sources if only in ("", each.label) for entry in each.entries(user, record)
    ]
    lines.sort(key=lambda line: (line[1].at, line[1].title, line[1].url))
    upcoming = [line for line in lines if line[1].upcoming]
    past = [line for line in reversed(lines) if not line[1].upcoming]
    limit = MAX_ENTRIES if whole else PREVIEWED

    groups = [("Upcoming and overdue", upcoming[:limit])] if upcoming else []
    months = groupby(past[:limit], lambda line: f"{timezone.localtime(line[1].at):%B %Y}")
    groups += [(month, list(within)) for month, within in months]
    kinds = [("", "All activity"), *((each.label, each.label) for each in sources)]
    return Timeline(kinds, only, groups, len(upcoming[limit:]) + len(past[limit:]))
