"""Book, change and cancel events."""

from dataclasses import replace
from datetime import date, datetime, time
from typing import Any, Literal

from django.apps import apps
from django.core.exceptions import ValidationError

from apps.calendar import availability, guests, notices, occurrences, reminders
from apps.calendar.details import Details
from apps.calendar.models import Event, Notice, Skip
from apps.calendar.occurrences import HORIZON, Occurrence
from apps.calendar.patterns import Pattern
from apps.inbox.addresses import Address
from apps.workplace import access, clock
from apps.workplace.models import Staff
from apps.workplace.transactions import derived, service

Scope = Literal["one", "following", "all"]


@service
def book(user: Staff, *, notify: bool = True, **details: Any) -> Event:
    """Keywords are those of `Details`. The zone is the user's unless it is given."""
    access.require(user, "create", Event)
    wanted = Details(**{"zone": user.zone, **details})
    _check_link(user, wanted)
    event = _store(Event(organizer=user), wanted)
    if notify:
        notices.send(event, Notice.Kind.INVITED)
    return event


@service
def receive(organizer: Staff | Address, *, sent_at: datetime | None = None, **details: Any) -> Event:
    """An invitation that no signed-in user made: from outside, or from the past. It checks no right."""
    event = Event(organizer=organizer) if isinstance(organizer, Staff) else Event()
    if isinstance(organizer, Address):
        event.outside_organizer, event.outside_name = organizer.address, organizer.name
    notices.send(_store(event, Details(**details)), Notice.Kind.INVITED, at=sent_at)
    return event


@service
def change(
    user: Staff, occurrence: Occurrence, *, scope: Scope = "one", notify: bool = True, **changes: Any
) -> Event:
    """Apply `changes` to the occurrence as it stands, and to as much of its series as `scope` says."""
    event, before = occurrence.event, Details.of(occurrence)
    access.require(user, "edit", event)
    wanted = replace(before, **changes)
    wanted.check()
    if wanted.record_id != before.record_id:
        _check_link(user, wanted)
    if wanted.columns() == before.columns() and guests.listed(event, wanted) == guests.listed(event, before):
        return event
    invited = [guest.address for guest in event.guests.all()]
    if not event.pattern:
        result = _rejoined(_store(event, wanted))
    elif scope == "one":
        Skip.objects.create(event=event, day=occurrence.day)
        single = replace(wanted, repeats=None, until=None, count=None)
        result = _store(Event(organizer=user, series=event, replaces=occurrence.day), single, like=occurrence)
    else:
        result = _change_series(occurrence, wanted, whole=scope == "all")
    if notify:
        notices.send(result, Notice.Kind.UPDATED)
        if dropped := set(invited) - {guest.address for guest in result.guests.all()}:
            notices.send(event, Notice.Kind.CANCELLED, about=occurrence, to=sorted(dropped))
    return result


@service
def cancel(user: Staff, occurrence: Occurrence, *, scope: Scope = "one", notify: bool = True) -> None:
    event = occurrence.event
    access.require(user, "delete", event)
    if event.pattern and scope == "one":
        Skip.objects.create(event=event, day=occurrence.day)
    else:
        if scope == "all" or not _end_before(occurrence):
            event.cancelled_at = clock.now()
            event.save()
        with derived():
            exceptions = event.exceptions.filter(
                replaces__gte=date.min if event.cancelled_at else occurrence.day
            )
            exceptions.update(cancelled_at=clock.now())
    if notify:
        reach = {"one": "", "following": "This and all later events.", "all": "The whole series."}[scope]
        notices.send(event, Notice.Kind.CANCELLED, about=occurrence, remark=reach if event.pattern else "")


def _change_series(occurrence: Occurrence, wanted: Details, *, whole: bool) -> Event:
    event, shift = occurrence.event, wanted.first_day - occurrence.day
    if wanted.until and wanted.until == event.until:
        wanted = replace(wanted, until=wanted.until + shift)
    skips = event.skips.all()
    if whole or not _end_before(occurrence):
        wanted, target, like = wanted.moved_by(event.first_day - occurrence.day), event, None
    else:
        skips, target, like = (
            skips.filter(day__gte=occurrence.day),
            Event(organizer=event.organizer),
            occurrence,
        )
    # Removed occurrences stay removed, wherever the series goes.
    with derived():
        days = [skip.day + shift for skip in skips]
        skips.delete()
    return _store(target, wanted, like=like, skipping=days)


def _end_before(occurrence: Occurrence) -> bool:
    """End a series before this occurrence, unless it is the first."""
    event = occurrence.event
    if not event.pattern or occurrence.day == event.first_day:
        return False
    previous = (
        Pattern.read(event.pattern).days(event.first_day).before(datetime.combine(occurrence.day, time()))
    )
    event.until = previous.date() if previous else event.first_day
    event.save()
    return True


def _store(
    event: Event, wanted: Details, *, like: Occurrence | None = None, skipping: list[date] | None = None
) -> Event:
    """Save the event and its guests. `like` is the occurrence that a new event takes over from."""
    earlier = like or (Occurrence(event, event.start, event.end) if event.pk else None)
    for name, value in wanted.columns().items():
        setattr(event, name, value)
    event.clean_fields(exclude=["id", "organizer", "series", "room"])
    event.save()
    with derived():
        Skip.objects.bulk_create(Skip(event=event, day=day) for day in skipping or [])
    event.refresh_from_db()
    _check_room(event)
    guests.invite(event, wanted, earlier)
    reminders.arm(event)
    return event


def _rejoined(event: Event) -> Event:
    """An occurrence that was changed and then changed back is part of its series again."""
    series = event.series
    if series is None or series.cancelled_at or event.replaces is None or event.notices.exists():
        return event
    own = Details.of(Occurrence(event, event.start, event.end))
    usual = Details.of(occurrences.falling_on(series, event.replaces))
    if own != replace(usual, repeats=None, until=None):
        return event
    series.skips.filter(day=event.replaces).delete()
    event.delete()
    return series


def _check_room(event: Event) -> None:
    if event.room is None:
        return
    start = max(event.start, clock.now()) if event.pattern else event.start
    span = start, start + HORIZON if event.pattern else event.end
    others = [other for other in availability.booked(event.room, *span) if other.event.pk != event.pk]
    for own in occurrences.of(event, *span):
        if clash := next((other for other in others if other.overlaps(own.start, own.end)), None):
            raise ValidationError({"room": f"{event.room} is already booked on {clash.when}."})


def _check_link(user: Staff, wanted: Details) -> None:
    if wanted.record_id is not None:
        rows = access.visible(user, apps.get_model(wanted.record_model))
        if not rows.filter(pk=wanted.record_id).exists():
            raise ValidationError({"record": "That record doesn't exist, or isn't shared with you."})
