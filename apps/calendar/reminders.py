"""Notifications before an event."""

from datetime import timedelta

from django.utils import timezone

from apps.calendar import availability, occurrences
from apps.calendar.models import Event
from apps.calendar.occurrences import HORIZON
from apps.workplace import clock
from apps.workplace.models import Notification

TIMER = "calendar.reminder"


def arm(event: Event) -> None:
    """Set the timer for the next occurrence whose reminder is still to come."""
    clock.cancel_timer(TIMER, event.pk)
    if event.reminder is not None:
        lead = timedelta(minutes=event.reminder)
        after = clock.now() + lead
        starts = (
            found.start for found in occurrences.of(event, after, after + HORIZON) if found.start > after
        )
        if start := next(starts, None):
            clock.set_timer(TIMER, event.pk, start - lead)


@clock.on_timer(TIMER)
def _remind(pk: int) -> None:
    event = Event.objects.filter(pk=pk).first()
    if event is None:
        return
    start = clock.now() + timedelta(minutes=event.reminder or 0)
    occurrence = occurrences.on(event, start.astimezone(event.tzinfo).date())
    for staff in [event.organizer, *(guest.staff for guest in event.guests.select_related("staff"))]:
        if occurrence and staff and availability.attends(staff, event):
            with timezone.override(staff.tzinfo):
                text = f"Reminder: {event.title}, {occurrence.when}"
            Notification.objects.create(owner=staff, text=text[:300], url=occurrence.url)
    arm(event)
