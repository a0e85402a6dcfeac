"""Compare a series by its occurrences, whichever rule and exceptions produce them."""

from datetime import datetime
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from apps.calendar import occurrences
from apps.calendar.models import Event

MODEL = Event._meta.label
OCCURRENCES = "occurrences"
FIELDS = frozenset({"start", "pattern", "until", "skips"})
"""What a list of occurrences speaks for."""


def occurring(events: QuerySet[Event], starts: Any) -> QuerySet[Event]:
    """Those of the events that start at exactly these moments, and never again."""
    wanted = sorted(map(datetime.fromisoformat, starts))

    def fits(event: Event) -> bool:
        if event.pattern and event.until is None:
            return False
        last = occurrences.falling_on(event, event.until or event.first_day)
        return [
            each.start for each in islice(occurrences.of(event, event.start, last.end), len(wanted) + 1)
        ] == wanted

    return events.filter(pk__in=[event.pk for event in events if fits(event)])
