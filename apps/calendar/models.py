"""Events, their guests and rooms, and the notices that were sent about them."""

from datetime import date
from typing import ClassVar
from zoneinfo import ZoneInfo

from django.db import models
from django.db.models import Q

from apps.inbox.addresses import Address
from apps.inbox.models import Message
from apps.workplace import clock
from apps.workplace.models import Row, Staff
from apps.workplace.models.people import ADMINISTERED
from apps.workplace.nature import ALWAYS, Nature
from apps.workplace.rights import EVERYONE, Rights

REMINDERS = {0: "At the start", 5: "5 minutes before", 10: "10 minutes before", 30: "30 minutes before"}
REMINDERS |= {60: "1 hour before", 1440: "1 day before"}


class Room(Row):
    name = models.CharField(max_length=80, unique=True)
    floor = models.CharField(max_length=40, blank=True)
    seats = models.PositiveSmallIntegerField()
    equipment = models.CharField(max_length=120, blank=True)

    rights = ADMINISTERED

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def summary(self) -> str:
        return f"{self.name} ({', '.join(filter(None, [f'{self.seats} seats', self.equipment]))})"


class Holiday(Row):
    name = models.CharField(max_length=80)
    day = models.DateField(db_index=True)

    rights = ADMINISTERED

    class Meta:
        ordering = ["day", "id"]

    def __str__(self) -> str:
        return self.name


def involving(staff: Staff) -> Q:
    return Q(organizer=staff.pk) | Q(pk__in=Guest.objects.filter(staff=staff.pk).values("event"))


class _Uncancelled(models.Manager["Event"]):
    def get_queryset(self) -> models.QuerySet["Event"]:
        return super().get_queryset().filter(cancelled_at=None)


class Event(Row):
    """One event, or a series. The same occurrences are always stored as the same values."""

    class ShowAs(models.TextChoices):
        BUSY = "busy"
        FREE = "free"
        AWAY = "away", "Out of office"

    organizer = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    outside_organizer = models.EmailField(blank=True)
    outside_name = models.CharField(max_length=120, blank=True)
    title = models.CharField(max_length=200)
    start = models.DateTimeField(db_index=True, help_text="Of the first occurrence.")
    end = models.DateTimeField()
    all_day = models.BooleanField(default=False)
    zone = models.CharField("time zone", max_length=60, help_text="A series keeps its local time here.")
    pattern = models.CharField("repetition", max_length=80, blank=True, help_text="An RRULE with no end.")
    until = models.DateField("last occurrence", null=True, blank=True)
    series = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="exceptions", help_text="Taken out of."
    )
    replaces = models.DateField(null=True, blank=True, help_text="The series' day that this stands in for.")
    location = models.CharField(max_length=200, blank=True)
    room = models.ForeignKey(Room, models.SET_NULL, null=True, blank=True, related_name="events")
    description = models.TextField(max_length=8000, blank=True)
    show_as = models.CharField(max_length=4, choices=ShowAs, default=ShowAs.BUSY)
    private = models.BooleanField(default=False)
    reminder = models.PositiveSmallIntegerField(null=True, blank=True, choices=REMINDERS)
    record_model = models.CharField(max_length=60, blank=True)
    record_id = models.BigIntegerField("linked record", null=True, blank=True, db_index=True)
    cancelled_at = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[models.Manager["Event"]] = _Uncancelled()

    nature = Nature(
        derived=("series", "replaces", "record_model"),
        free=("title", "description", "location", "reminder", "zone"),
        own=("organizer",),
        bin="cancelled_at",
    )
    rights = Rights(
        create=EVERYONE,
        edit=EVERYONE,
        delete=EVERYONE,
        sees=lambda user: Q(private=False) | involving(user),
        changes=lambda user: Q(organizer=user.pk),
    )
    searchable = ("title", "location")

    class Meta:
        ordering = ["start", "end", "title", "id"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"/calendar/events/{self.pk}/"

    @property
    def tzinfo(self) -> ZoneInfo:
        return ZoneInfo(self.zone)

    @property
    def first_day(self) -> date:
        return self.start.astimezone(self.tzinfo).date()

    @property
    def host(self) -> Address:
        staff = self.organizer
        return (
            Address(staff.email, staff.name) if staff else Address(self.outside_organizer, self.outside_name)
        )


class Skip(Row):
    """A day on which a series does not occur: that occurrence was deleted, or became an event of its own."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="skips")
    day = models.DateField()

    nature = Nature(part_of="event", key=("event", "day"))

    class Meta:
        ordering = ["day", "id"]
        verbose_name = "removed occurrence"
        constraints = [models.UniqueConstraint(fields=["event", "day"], name="skipped_once")]

    def __str__(self) -> str:
        return self.day.isoformat()


class Guest(Row):
    class Response(models.TextChoices):
        PENDING = "pending", "Awaiting"
        YES = "yes"
        NO = "no"
        MAYBE = "maybe"

    event = models.ForeignKey(Event, models.CASCADE, related_name="guests")
    address = models.CharField(max_length=254, db_index=True)
    name = models.CharField(max_length=120, blank=True)
    staff = models.ForeignKey(Staff, models.CASCADE, null=True, related_name="+")
    optional = models.BooleanField(default=False)
    response = models.CharField(max_length=7, choices=Response, default=Response.PENDING)
    note = models.CharField(max_length=500, blank=True)
    proposed_start = models.DateTimeField(null=True)
    proposed_end = models.DateTimeField(null=True)

    nature = Nature(
        part_of="event",
        key=("event", "address"),
        derived=("name", "staff"),
        refuses={name: {"response": ("no",)} for name in ("start", "end")},
    )

    class Meta:
        ordering = ["optional", "name", "address", "id"]
        constraints = [models.UniqueConstraint(fields=["event", "address"], name="invited_once")]

    def __str__(self) -> str:
        return self.name or self.address


class Notice(Row):
    """Guests were told of an event by mail."""

    class Kind(models.TextChoices):
        INVITED = "invited", "Invitation"
        UPDATED = "updated", "Updated invitation"
        CANCELLED = "cancelled", "Cancelled"

    event = models.ForeignKey(Event, models.PROTECT, related_name="notices")
    kind = models.CharField(max_length=10, choices=Kind)
    message = models.ForeignKey(Message, models.PROTECT, related_name="+")

    nature = Nature(part_of="event", about=("event",), derived=("message",), final=ALWAYS, incidental=True)

    class Meta:
        verbose_name = "invitation"

    def __str__(self) -> str:
        return self.get_kind_display()


class Reply(Row):
    """A guest wrote to the organizer, with a note or another time."""

    guest = models.ForeignKey(Guest, models.CASCADE, related_name="replies")
    at = models.DateTimeField(default=clock.now)

    nature = Nature(part_of="guest", about=("guest",), bookkeeping=("at",), final=ALWAYS, incidental=True)

    class Meta:
        verbose_name_plural = "replies"
