from datetime import date

import pytest
from django.core.exceptions import ValidationError

from apps.calendar import booking, ics, occurrences
from apps.calendar.models import Event
from apps.calendar.patterns import Pattern
from apps.workplace.models import Export


def file(*events):
    body = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{body}END:VCALENDAR\n".encode()


def test_an_export_is_recorded_and_imports_as_the_same_occurrences(cast, book, at, agenda):
    series = book(
        title="Zoë; a, b",
        repeats=Pattern("WEEKLY", weekdays=frozenset({2, 4})),
        count=5,
        guests=[cast.mona.email],
    )
    booking.cancel(cast.ravi, occurrences.on(series, date(2026, 4, 17)))
    book(title="Away", start=at(5, 4, 0), end=at(5, 6, 0), all_day=True)
    before, content = agenda(), ics.export(cast.ravi, Event.objects.all())
    assert len(Export.objects.get().record_ids) == 2
    Event.objects.update(cancelled_at=at(4, 14))
    result = ics.import_file(cast.petra, content)
    assert (agenda(), result.skipped) == (before, [])
    assert [(each.title, each.all_day, each.guests.count()) for each in result.events] == [
        ("Zoë; a, b", False, 0),
        ("Away", True, 0),
    ]
    assert len(ics.import_file(cast.petra, content).skipped) == 2


def test_each_event_that_cannot_be_imported_is_reported_and_the_rest_come_in(cast, agenda):
    result = ics.import_file(
        cast.ravi,
        file(
            "SUMMARY:Paris\nDTSTART;TZID=Europe/Paris:20260420T160000\nDURATION:PT1H",
            "SUMMARY:Floating\nDTSTART:20260421T090000",
            "SUMMARY:Hourly\nDTSTART:20260420T160000Z\nRRULE:FREQ=HOURLY",
            "SUMMARY:Undated",
            "SUMMARY:Garbled\nDTSTART:soon",
        ),
    )
    assert agenda() == ["04-20 10:00", "04-21 09:00"]
    assert [reason.partition(":")[0] for reason in result.skipped] == ["Hourly", "Undated", "Garbled"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"name,date", "iCalendar"), (file(), "0 events"), (b"x" * (2**20 + 1), "1 MB")],
    ids=range(3),
)
def test_a_bad_file_names_its_cause(cast, content, cause):
    with pytest.raises(ValidationError, match=cause):
        ics.import_file(cast.ravi, content)


@pytest.mark.parametrize("ending", [b"\r", b"  \r\n"])
def test_line_endings_and_spaces_after_a_line_do_not_matter(cast, ending):
    content = ending.join(file("SUMMARY:Paris\nDTSTART:20260421T090000").splitlines())
    assert [each.title for each in ics.import_file(cast.ravi, content).events] == ["Paris"]
