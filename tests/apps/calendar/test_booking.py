from datetime import date, timedelta

import pytest
from django.core.exceptions import ValidationError

from apps.calendar import booking, guests, occurrences
from apps.calendar.models import Event
from apps.calendar.patterns import WORKDAYS, Pattern
from apps.inbox.models import Message
from apps.workplace import clock
from apps.workplace.access import Denied

HOUR, WEEKLY = timedelta(hours=1), Pattern("WEEKLY")


@pytest.mark.parametrize(
    ("pattern", "words", "days"),
    [
        (Pattern("WEEKLY", weekdays=WORKDAYS), "Every weekday", ["04-15", "04-16", "04-17", "04-20"]),
        (
            Pattern("WEEKLY", 2, frozenset({0, 3})),
            "Every 2 weeks on Monday, Thursday",
            ["04-16", "04-27", "04-30", "05-11"],
        ),
        (Pattern("MONTHLY", monthly="nth"), "Monthly on the third Wednesday", ["04-15", "05-20"]),
        (Pattern("MONTHLY", monthly="last"), "Monthly on the last Wednesday", ["04-29", "05-27"]),
        (Pattern("MONTHLY"), "Monthly on day 15", ["04-15", "05-15"]),
    ],
)
def test_a_series_occurs_as_its_words_say(book, agenda, pattern, words, days):
    event = book(repeats=pattern, count=4)
    assert Pattern.read(event.pattern).in_words(event.first_day) == words
    assert agenda() == [f"{day} 10:00" for day in days]


def test_a_series_keeps_its_local_time_across_daylight_saving(book, at):
    event = book(start=at(10, 28), repeats=WEEKLY, count=2)
    assert [each.start.hour for each in occurrences.of(event, at(10, 1), at(12, 1))] == [14, 15]


@pytest.mark.parametrize(
    ("scope", "moved", "left"),
    [
        ("one", ["04-15 10:00", "04-23 14:00", "04-29 10:00"], ["04-15 10:00", "04-29 10:00"]),
        ("following", ["04-15 10:00", "04-23 14:00", "04-30 14:00"], ["04-15 10:00"]),
        ("all", ["04-16 14:00", "04-23 14:00", "04-30 14:00"], []),
    ],
)
@pytest.mark.parametrize("act", ["move", "delete"])
def test_a_change_reaches_as_far_as_its_scope(cast, book, at, agenda, scope, moved, left, act):
    second = occurrences.on(book(repeats=WEEKLY, count=3), date(2026, 4, 22))
    if act == "move":
        booking.change(cast.ravi, second, scope=scope, start=at(4, 23, 14), end=at(4, 23, 15))
    else:
        booking.cancel(cast.ravi, second, scope=scope)
    assert agenda() == (moved if act == "move" else left)


def test_a_deleted_occurrence_stays_deleted_when_the_series_moves(cast, book, at, agenda):
    event = book(repeats=WEEKLY, count=3)
    booking.cancel(cast.ravi, occurrences.on(event, date(2026, 4, 22)))
    booking.change(
        cast.ravi, occurrences.on(event, event.first_day), scope="all", start=at(4, 16), end=at(4, 16, 11)
    )
    assert agenda() == ["04-16 10:00", "04-30 10:00"]


def test_an_occurrence_that_is_moved_back_rejoins_its_series(cast, book, at):
    series = book(repeats=WEEKLY)
    single = booking.change(cast.ravi, occurrences.on(series, date(2026, 4, 22)), start=at(4, 22, 9))
    booking.change(cast.ravi, occurrences.nearest(single, single.start), start=at(4, 22))
    assert (list(Event.objects.all()), series.skips.count()) == ([series], 0)


def test_a_room_refuses_a_clash_with_any_occurrence_but_not_a_neighbour(cast, book, at, room):
    book(cast.mona, at(5, 6, 10, 30), room=room)
    with pytest.raises(ValidationError, match="Atlas is already booked on Wed, May 6, 2026, 10:30 AM"):
        book(room=room, repeats=WEEKLY)
    book(start=at(5, 6, 11, 30), room=room)
    assert Event.objects.count() == 2


@pytest.mark.parametrize(
    ("details", "field"),
    [
        ({"title": " "}, "title"),
        ({"zone": "Mars/Base"}, "zone"),
        ({"guests": ["nobody"]}, "guests"),
        ({"repeats": WEEKLY, "until": date(2026, 4, 1)}, "until"),
        ({"repeats": Pattern("YEARLY", 99), "count": 700}, "count"),
        ({"show_as": "gone"}, "show_as"),
    ],
)
def test_bad_details_name_their_field(book, details, field):
    with pytest.raises(ValidationError) as refusal:
        book(**details)
    assert list(refusal.value.message_dict) == [field]


def test_only_the_organizer_changes_an_event_and_only_a_guest_answers(cast, book):
    event = book(guests=[cast.petra.email])
    with pytest.raises(Denied):
        booking.cancel(cast.mona, occurrences.nearest(event, event.start))
    with pytest.raises(Denied):
        guests.respond(cast.mona, event, response="yes")


def test_guests_are_mailed_when_asked_and_their_answers_lapse_with_the_time(cast, book, at):
    event = book(guests=[cast.petra.email, cast.ravi.email], optional=[cast.mona.email])
    guests.respond(cast.petra, event, response="maybe", proposed=(at(4, 16), at(4, 16, 11)))
    booking.change(cast.ravi, occurrences.nearest(event, event.start), location="Phone", notify=False)
    assert [(g.staff, g.optional, g.response) for g in event.guests.all()] == [
        (cast.petra, False, "maybe"),
        (cast.mona, True, "pending"),
    ]
    booking.change(cast.ravi, occurrences.nearest(event, event.start), end=at(4, 15, 12), optional=[])
    assert event.guests.get().response == "pending"
    mail = {
        m.subject.partition(":")[0]: {r.address for r in m.recipients.all()} for m in Message.objects.all()
    }
    assert mail == {
        "Invitation": {cast.petra.email, cast.mona.email},
        "New time proposed": {cast.ravi.email},
        "Updated invitation": {cast.petra.email},
        "Cancelled": {cast.mona.email},
    }


def test_someone_who_is_out_of_office_declines_at_once(cast, book, at):
    book(cast.petra, at(4, 15, 0), end=at(4, 16, 0), all_day=True, show_as="away")
    guest = book(guests=[cast.petra.email]).guests.get()
    assert (guest.response, guest.note) == ("no", "Out of office")


def test_a_reminder_comes_before_each_occurrence(cast, book, at):
    book(repeats=WEEKLY, reminder=10, guests=[cast.petra.email])
    clock.advance(timedelta(days=9))
    assert [each.at for each in cast.petra.notifications.all()] == [at(4, 22, 9, 50), at(4, 15, 9, 50)]
