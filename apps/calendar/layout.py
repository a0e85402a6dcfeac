"""Place the occurrences of the chosen calendars on days, with overlaps side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import reduce
from operator import or_

from django.db.models import Q
from django.utils import timezone

from apps.calendar import availability, occurrences
from apps.calendar.models import Event, Room, involving
from apps.calendar.occurrences import DAY, Occurrence, midnight
from apps.workplace.models import Staff

TONES = ("teal", "purple", "orange", "pink", "green", "indigo", "amber", "red")
DAY_MINUTES = 24 * 60
SHORTEST_DRAWN = 22


@dataclass
class Block:
    """One occurrence on one calendar, on one day. Times are minutes since the viewer's midnight."""

    occurrence: Occurrence
    tone: str
    whose: str
    """Empty on the viewer's own calendar."""
    hidden: bool
    """Private to others: only its time is shown."""
    answer: str
    movable: bool
    top: int = 0
    minutes: int = 0
    column: int = 0
    columns: int = 1

    @property
    def title(self) -> str:
        return "Busy" if self.hidden else self.occurrence.event.title

    @property
    def label(self) -> str:
        return label_of(self.title, self.occurrence, self.whose, self.answer)

    @property
    def asks_before_moving(self) -> bool:
        return bool(self.occurrence.event.pattern or self.occurrence.event.guests.all())


@dataclass
class Day:
    date: date
    holiday: str = ""
    all_day: list[Block] = field(default_factory=list)
    timed: list[Block] = field(default_factory=list)

    @property
    def blocks(self) -> list[Block]:
        return self.all_day + self.timed


def label_of(title: str, occurrence: Occurrence, whose: str = "", answer: str = "") -> str:
    standing = {"pending": "not answered", "no": "declined", "maybe": "maybe"}.get(answer)
    return ", ".join(filter(None, [title, occurrence.hours, whose, standing]))


def minute_of(moment: datetime, day: date) -> int:
    local = timezone.localtime(moment)
    minute = (local.date() - day).days * DAY_MINUTES + local.hour * 60 + local.minute
    return min(max(minute, 0), DAY_MINUTES)


def tone_of(position: int) -> str:
    return TONES[position % len(TONES)]


def lay_out(user: Staff, others: Sequence[Staff | Room], first: date, count: int) -> list[Day]:
    holidays = availability.holidays(first, first + DAY * count)
    days = {date: Day(date, holidays.get(date, "")) for date in (first + DAY * n for n in range(count))}
    calendars = [user, *others]
    wanted = reduce(or_, (involving(c) if isinstance(c, Staff) else Q(room=c) for c in calendars))
    span = midnight(first - DAY), midnight(first + DAY * (count + 1))
    for occurrence in occurrences.between(Event.objects.filter(wanted), *span):
        event, (start, end) = occurrence.event, occurrence.dates
        answer = next((guest.response for guest in event.guests.all() if guest.staff_id == user.pk), "")
        mine = event.organizer_id == user.pk or bool(answer)
        shown = [("", "blue")] if mine else []
        shown += [(str(other), tone_of(n)) for n, other in enumerate(others) if _is_on(other, event)]
        for day in (day for day in days.values() if start <= day.date <= end):
            for whose, tone in shown:
                movable = event.organizer_id == user.pk and not whose and start == end
                block = Block(
                    occurrence, tone, whose, event.private and not mine, "" if whose else answer, movable
                )
                block.top = minute_of(occurrence.start, day.date)
                block.minutes = minute_of(occurrence.end, day.date) - block.top
                (day.all_day if event.all_day else day.timed).append(block)
    for day in days.values():
        _share_width(day.timed)
    return list(days.values())


def _is_on(calendar: Staff | Room, event: Event) -> bool:
    return (
        availability.attends(calendar, event) if isinstance(calendar, Staff) else event.room_id == calendar.pk
    )


def _share_width(blocks: list[Block]) -> None:
    """Give each block the first free column of its run of overlaps."""
    run: list[Block] = []
    ends: list[int] = []
    for block in blocks:
        if all(end <= block.top for end in ends):
            run, ends = [], []
        block.column = next((n for n, end in enumerate(ends) if end <= block.top), len(ends))
        ends[block.column : block.column + 1] = [block.top + max(block.minutes, SHORTEST_DRAWN)]
        run.append(block)
        for member in run:
            member.columns = len(ends)
