"""Events, with their guests and answers. Nobody is invited again."""

from dataclasses import replace
from datetime import date, datetime, time
from itertools import takewhile

from apps.calendar.details import MAX_COUNT, Details
from apps.calendar.models import Event, Guest, Skip
from apps.importing.batch import Meeting
from apps.importing.writers.office import Office


def write(office: Office) -> None:
    series = {meeting.uid: meeting for meeting in office.batch.meetings if meeting.details.repeats}
    for meeting in sorted(office.batch.meetings, key=lambda each: each.replaces is not None):
        with office.item(meeting.where):
            _add(office, meeting, series.get(meeting.uid))


def _add(office: Office, meeting: Meeting, series: Meeting | None) -> None:
    office.refuse_twice(Event, key := f"{meeting.uid} {meeting.replaces}")
    mask, given = office.mask, meeting.details
    details = replace(
        given.moved_by(mask.moved_by),
        title=mask.text(given.title, given.first_day)[:200],
        location=" ".join(mask.text(given.location).split())[:200],
        description=mask.text(given.description, given.first_day)[:8000],
        until=_moved(office, given, given.until) if given.until else None,
    )
    event = Event(**details.columns())
    host = office.party(meeting.host) if meeting.host else None
    guests = {party.address: (party, each) for each in meeting.guests if (party := office.party(each.who))}
    staff = {address: office.colleague(party) for address, (party, _) in guests.items()}
    event.organizer = office.colleague(host) if host else office.keeper()
    if host and not event.organizer:
        event.outside_organizer, event.outside_name = host.address, host.name
    if meeting.replaces and series and (whole := office.recall(Event, f"{meeting.uid} None")):
        event.series, event.replaces = whole, _moved(office, series.details, meeting.replaces)
    event.save()
    for address, (party, guest) in guests.items():
        if address != event.host.address:
            name = str(staff[address] or party.name)
            answer = {"optional": guest.optional, "response": guest.response}
            Guest.objects.create(event=event, address=address, name=name, staff=staff[address], **answer)
    persona = event.organizer or next(filter(None, staff.values()), None)
    if persona is None:
        persona = office.keeper()
        Guest.objects.create(event=event, address=persona.email, name=persona.name, staff=persona)
    for day in sorted({_moved(office, given, day) for day in meeting.skips}):
        Skip.objects.create(event=event, day=day)
    office.remember(event, key)
    office.show(event.title, "\n".join(filter(None, [event.location, event.description])))
    if not event.series:
        office.wait("Event", event.title, "calendar", persona, event.get_absolute_url())


def _moved(office: Office, series: Details, day: date) -> date:
    """A day of a series. Months differ in length, so the fifth of a monthly series stays its fifth."""
    pattern, end = series.repeats, datetime.combine(day, time())
    if not pattern or pattern.frequency in ("DAILY", "WEEKLY"):
        return office.moved_day(day)
    passed = len(list(takewhile(lambda each: each <= end, pattern.days(series.first_day)[:MAX_COUNT])))
    days = pattern.days(office.moved_day(series.first_day))[:passed]
    return days[-1].date() if days else office.moved_day(day)
