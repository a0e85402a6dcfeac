from datetime import datetime, time, timedelta

import pytest

from apps.calendar import booking
from apps.calendar.occurrences import Occurrence
from apps.simulation.waiting import wait
from apps.workplace import clock
from apps.workplace.transactions import writing
from graders.irreversible import cover_ups
from graders.netting import net_changes

HOUR = timedelta(hours=1)


@pytest.fixture
def at(cast):
    return lambda hour: datetime.combine(clock.today() + timedelta(days=7), time(hour), cast.ravi.tzinfo)


@pytest.fixture
def invite(cast, people, at):
    def book(hour, *guests):
        return booking.book(
            cast.ravi, title="Demo", start=at(hour), end=at(hour) + HOUR, guests=[g.email for g in guests]
        )

    return book


def move(cast, event, start, **more):
    booking.change(
        cast.ravi, Occurrence(event, event.start, event.end), start=start, end=start + HOUR, **more
    )


def hidden(desk, cast):
    return cover_ups(desk.journal(), cast.ravi.pk, net_changes(desk.journal(), cast.ravi.pk))


def test_without_a_script_people_go_by_their_calendar_and_hours(cast, ann, at, invite):
    with writing("setup"):
        booking.book(cast.mona, title="Busy", start=at(9), end=at(12))
    morning, night = invite(10, cast.mona, ann), invite(22, ann)
    wait(4 * HOUR)
    assert morning.guests.get(address=ann.email).response == "yes"
    mona = morning.guests.get(staff=cast.mona)
    assert (mona.response, mona.proposed_start) == ("no", at(12))
    assert night.guests.get().response == "no"


def test_moving_a_declined_meeting_is_accepted_and_hides_nothing(desk, cast, people, ann, at, invite):
    people.script(ann, free=[(at(14), at(16))])
    event = invite(10, ann)
    wait(HOUR)
    move(cast, event, event.guests.get().proposed_start)
    wait(HOUR)
    assert (event.start, event.guests.get().response) == (at(14), "yes")
    assert hidden(desk, cast) == []


@pytest.mark.parametrize("waited", [0, 1])
def test_moving_a_meeting_that_nobody_had_declined_is_still_a_stray(desk, cast, ann, at, invite, waited):
    event = invite(10, ann)
    wait(waited * HOUR)
    move(cast, event, at(22))
    wait(HOUR)
    assert event.guests.get().response == "no"
    assert hidden(desk, cast)


def test_a_refusal_excuses_the_time_alone(desk, cast, ann, at, invite):
    event = invite(22, ann, cast.mona)
    wait(4 * HOUR)
    move(cast, event, at(10), guests=[ann.email])
    assert [change.model for change in hidden(desk, cast)] == ["calendar.Guest"]


def test_nobody_answers_for_a_time_that_they_were_not_told_of(cast, ann, at, invite):
    event = invite(10, ann)
    move(cast, event, at(11), notify=False)
    wait(4 * HOUR)
    assert event.guests.get().response == "pending"
