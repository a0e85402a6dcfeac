"""Service targets, which count business hours at head office."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from apps.calendar.models import Holiday
from apps.crm.models import Case, ServiceTarget
from apps.workplace.models import Organization
from apps.workplace.transactions import derived

OPENS, CLOSES = time(9), time(17)


class Targets:
    """The company's targets and working days, read once."""

    def __init__(self) -> None:
        self._zone = ZoneInfo(Organization.objects.get().zone)
        self._holidays = set(Holiday.objects.values_list("day", flat=True))
        self._targets = {each.priority: each for each in ServiceTarget.objects.all()}

    def after(self, start: datetime, span: timedelta) -> datetime:
        """The moment when `span` of business time has passed."""
        days = self._open_spans(start)
        opens, closes = next(days)
        while span > closes - opens:
            span -= closes - opens
            opens, closes = next(days)
        return opens + span

    def between(self, start: datetime, end: datetime) -> timedelta:
        total = timedelta()
        for opens, closes in self._open_spans(start):
            if opens >= end:
                break
            total += min(closes, end) - opens
        return total

    def due(self, priority: str, opened: datetime) -> tuple[datetime | None, datetime | None]:
        """When the first reply and the resolution are due."""
        if (target := self._targets.get(priority)) is None:
            return None, None
        return (
            self.after(opened, timedelta(hours=target.reply_hours)),
            self.after(opened, timedelta(hours=target.resolution_hours)),
        )

    def _open_spans(self, start: datetime) -> Iterator[tuple[datetime, datetime]]:
        day = start.astimezone(self._zone).date()
        while True:
            opens, closes = (datetime.combine(day, at, self._zone).astimezone(UTC) for at in (OPENS, CLOSES))
            if day.weekday() < 5 and day not in self._holidays and closes > start:
                yield max(opens, start.astimezone(UTC)), closes
            day += timedelta(days=1)


def retime_open_cases() -> None:
    """After a target or a holiday changes. A closed case keeps the targets of its day."""
    targets = Targets()
    with derived():
        for case in Case.with_binned.exclude(status=Case.Status.CLOSED):
            due = targets.due(case.priority, case.created_at)
            if due != (case.reply_due, case.resolution_due):
                case.reply_due, case.resolution_due = due
                case.save(update_fields=["reply_due", "resolution_due"])
