from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from apps.calendar import booking, occurrences
from apps.calendar.models import Event, Room


@pytest.fixture
def at():
    """A time in New York, in 2026. Today is Tuesday, April 14."""
    return lambda month, day, hour=10, minute=0: datetime(
        2026, month, day, hour, minute, tzinfo=ZoneInfo("America/New_York")
    )


@pytest.fixture
def book(cast, at):
    def book(user=cast.ravi, start=None, **details):
        start = start or at(4, 15)
        return booking.book(
            user, **{"title": "Sync", "start": start, "end": start + timedelta(hours=1), **details}
        )

    return book


@pytest.fixture
def room(desk):
    return Room.objects.create(name="Atlas", seats=6)


@pytest.fixture
def agenda(at):
    """The local start of each occurrence until the end of May."""
    return lambda: [
        f"{each.start.astimezone(at(1, 1).tzinfo):%m-%d %H:%M}"
        for each in occurrences.between(Event.objects.all(), at(4, 1), at(6, 1))
    ]
