"""Rooms and holidays."""

from django.core.exceptions import ValidationError

from apps.administration.views.tables import Table
from apps.calendar.models import Holiday, Room
from apps.crm.targets import retime_open_cases
from apps.workplace.objects.declaration import ObjectType, Save, Section


def retime(save: Save) -> None:
    retime_open_cases()


def _check_room(save: Save) -> None:
    if save.record.seats < 1:
        raise ValidationError({"seats": "A room has at least one seat."})


ROOMS = Table(
    ObjectType(
        model=Room,
        slug="rooms",
        icon="door-open",
        sections=(Section("Room", ("name", "floor", "seats", "equipment"), fixed=True),),
        columns=("name", "floor", "seats", "equipment"),
        before_save=_check_room,
    )
).page(group="Company", about="The rooms that events can book. Deleting one takes it off its events.")

HOLIDAYS = Table(
    ObjectType(
        model=Holiday,
        slug="holidays",
        icon="calendar-off",
        sections=(Section("Holiday", ("name", "day"), fixed=True),),
        columns=("name", "day"),
        labels={"day": "Date"},
        after_change=retime,
    )
).page(group="Company", about="Days off for everyone. They show on calendars, and service targets skip them.")
