"""The calendar's share of the shell, the home page, records' timelines and the inbox."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast
from urllib.parse import urlencode

from django.db.models import Q
from django.http import HttpRequest
from django.template.loader import render_to_string

from apps.calendar import availability, notices, occurrences
from apps.calendar.models import Event, Guest, Notice, involving
from apps.calendar.occurrences import DAY, midnight
from apps.inbox import extensions as inbox
from apps.inbox.models import Message
from apps.workplace import access, clock, fulltext
from apps.workplace.extensions import (
    Composer,
    Entry,
    Hit,
    HomePanel,
    SearchSource,
    Tab,
    TimelineSource,
    register,
)
from apps.workplace.models import Record, Staff
from apps.workplace.requests import DeskRequest

TIMELINE_LENGTH = 50


def plug_in() -> None:
    register(
        Tab("Calendar", "/calendar/", "calendar-days", order=70),
        SearchSource("Events", "calendar-days", _hits, "pink", order=70),
        HomePanel("calendar/today.html", _today, side=True, order=10),
        TimelineSource("Meetings", "calendar-days", _meetings, "pink", order=20),
        Composer("New event", "calendar-plus", _new_for_record, order=20),
    )
    inbox.cards.append(_invitations)
    inbox.actions.append(_new_for_message)


def _hits(user: Staff, text: str, limit: int) -> list[Hit]:
    events = Event.objects.filter(involving(user), fulltext.matching(Event, text))
    now = clock.now()
    found = [occurrences.nearest(event, now) for event in events.prefetch_related("skips")]
    found.sort(key=lambda each: (each.end <= now, abs(each.start - now), each.event.pk))
    return [Hit(each.event.title, each.url, each.when) for each in found[:limit]]


def _today(request: HttpRequest) -> dict[str, Any]:
    user, today = cast(DeskRequest, request).staff, clock.today()
    found = occurrences.between(Event.objects.filter(involving(user)), midnight(today), midnight(today + DAY))
    shown = [e for e in found if availability.attends(user, e.event) and e.dates[0] <= today <= e.dates[1]]
    return {"occurrences": shown}


def _meetings(user: Staff, record: Record) -> Iterable[Entry]:
    about = Q(record_id=record.pk)
    if address := getattr(record, "email", ""):
        about |= Q(pk__in=Guest.objects.filter(address=address.lower()).values("event"))
    events = access.visible(user, Event).filter(about).select_related("organizer").prefetch_related("skips")
    for event in events.order_by("-start", "id")[:TIMELINE_LENGTH]:
        each = occurrences.nearest(event, clock.now())
        yield Entry(
            at=each.start,
            title=event.title,
            url=each.url,
            summary=f"{event.host.name or event.host.address} · {each.hours}",
            body=event.description,
            upcoming=each.end > clock.now(),
            all_day=event.all_day,
        )


def _new_for_record(user: Staff, record: Record) -> str:
    guest = {"guest": address} if (address := getattr(record, "email", "")) else {}
    return f"/calendar/new/?{urlencode({'record': record.pk, **guest})}"


def _new_for_message(user: Staff, message: Message) -> list[inbox.Action]:
    guest = {} if message.author_id == user.pk else {"guest": message.reply_to or message.sender_address}
    query = urlencode({"title": message.subject, **guest})
    return [inbox.Action("Create event", "calendar-plus", f"/calendar/new/?{query}")]


def _invitations(request: DeskRequest, messages: Sequence[Message]) -> Mapping[int, str]:
    sent = Notice.objects.filter(message__in=[message.pk for message in messages])
    cards = {}
    for notice in sent.select_related("event__organizer", "event__room").prefetch_related("event__guests"):
        event = notice.event
        me = next((guest for guest in event.guests.all() if guest.staff_id == request.staff.pk), None)
        if me and notice.kind != Notice.Kind.CANCELLED:
            occurrence = occurrences.nearest(event, clock.now())
            context = {
                "event": event,
                "occurrence": occurrence,
                "me": me,
                "repetition": notices.repetition(event),
            }
            cards[notice.message_id] = render_to_string("calendar/invitation.html", context, request)
    return cards
