"""The calendar's forms. They read what was typed; `Details` and the services judge it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.core.exceptions import ValidationError

from apps.calendar.details import MAX_COUNT, Details
from apps.calendar.links import RecordField
from apps.calendar.models import REMINDERS, Event, Guest, Room
from apps.calendar.occurrences import DAY
from apps.calendar.patterns import MAX_INTERVAL, UNITS, WEEKDAYS, WORKDAYS, Pattern
from apps.inbox import directory
from apps.workplace.fields import AddressesField, DateField, Form, TimeField, WholeNumberField
from apps.workplace.models import Staff

COMMON_ZONES = """America/Los_Angeles America/Denver America/Chicago America/New_York America/Sao_Paulo UTC
    Europe/London Europe/Paris Europe/Berlin Asia/Kolkata Asia/Singapore Asia/Tokyo Australia/Sydney"""
PRESETS = {
    "daily": ("Daily", Pattern("DAILY")),
    "weekdays": ("Every weekday", Pattern("WEEKLY", weekdays=WORKDAYS)),
    "weekly": ("Weekly", Pattern("WEEKLY")),
    "fortnightly": ("Every 2 weeks", Pattern("WEEKLY", 2)),
    "monthly": ("Monthly", Pattern("MONTHLY")),
    "yearly": ("Annually", Pattern("YEARLY")),
}
MONTHLY = {"day": "The same date", "nth": "The same week and weekday", "last": "The last such weekday"}
_SHOWN_ON = {"start": "date", "end": "end_time"}


class SpanForm(Form):
    date = DateField(label="Date")
    start_time = TimeField(label="Start time", required=False)
    end_time = TimeField(label="End time", required=False)

    def span(self, zone: ZoneInfo) -> tuple[datetime, datetime]:
        given = self.cleaned_data
        first, last = given["date"], given.get("end_date") or given["date"]
        if given.get("all_day"):
            return datetime.combine(first, time(), zone), datetime.combine(last + DAY, time(), zone)
        if missing := {name: "Give a time." for name in ("start_time", "end_time") if given[name] is None}:
            raise ValidationError(missing)
        if given["end_time"] == time() and last == first:
            last += DAY
        return datetime.combine(first, given["start_time"], zone), datetime.combine(
            last, given["end_time"], zone
        )

    @contextmanager
    def catching(self) -> Iterator[None]:
        """A service names whole moments, which the form splits into a date and times."""
        with super().catching():
            try:
                yield
            except ValidationError as error:
                if not hasattr(error, "error_dict"):
                    raise
                named = error.message_dict.items()
                raise ValidationError({_SHOWN_ON.get(name, name): texts for name, texts in named}) from None

    @staticmethod
    def spelled(start: datetime, end: datetime) -> dict[str, Any]:
        return {"date": start.date(), "start_time": start.time(), "end_time": end.time()}


class _RoomField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Room) -> str:
        return obj.summary


class EventForm(SpanForm):
    title = forms.CharField(max_length=200)
    end_date = DateField(label="End date", required=False)
    all_day = forms.BooleanField(required=False)
    zone = forms.ChoiceField(label="Time zone")
    repeat = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Does not repeat"),
            *((key, name) for key, (name, _) in PRESETS.items()),
            ("custom", "Custom"),
        ],
    )
    interval = WholeNumberField(label="Every", required=False, min_value=1, max_value=MAX_INTERVAL, initial=1)
    unit = forms.ChoiceField(
        required=False, choices=[(k, f"{v}s") for k, v in UNITS.items()], initial="WEEKLY"
    )
    weekdays = forms.TypedMultipleChoiceField(
        label="On",
        required=False,
        coerce=int,
        choices=[(number, name[:3]) for number, name in enumerate(WEEKDAYS)],
        widget=forms.CheckboxSelectMultiple,
    )
    monthly = forms.ChoiceField(label="Each month on", required=False, choices=MONTHLY)
    ends = forms.ChoiceField(
        required=False, choices={"": "Never", "on": "On a date", "after": "After a number"}
    )
    until = DateField(label="Last date", required=False)
    count = WholeNumberField(label="Occurrences", required=False, min_value=1, max_value=MAX_COUNT)
    guests = AddressesField("/calendar/people/", required=False)
    optional = AddressesField("/calendar/people/", label="Optional guests", required=False)
    room = _RoomField(Room.objects.all(), required=False, empty_label="No room")
    location = forms.CharField(max_length=200, required=False)
    record = RecordField(Event.objects.none(), "/calendar/records/", label="Related to", required=False)
    description = forms.CharField(max_length=8000, required=False, widget=forms.Textarea({"rows": 2}))
    show_as = forms.ChoiceField(choices=Event.ShowAs)
    reminder = forms.TypedChoiceField(
        required=False, coerce=int, empty_value=None, choices=[("", "None"), *REMINDERS.items()]
    )
    private = forms.BooleanField(required=False)

    def __init__(self, user: Staff, details: Details, data: Any = None) -> None:
        super().__init__(data, initial=_initial(details))
        fields: Any = self.fields
        fields["record"].user = user
        zones = dict.fromkeys([*COMMON_ZONES.split(), user.zone, details.zone])
        fields["zone"].choices = [(zone, zone.rpartition("/")[2].replace("_", " ")) for zone in zones]
        fields["guests"].widget.domain = fields["optional"].widget.domain = directory.home_domain()
        fields["end_date"].widget.attrs["placeholder"] = "Same day"
        # A link to a record that the user can't see is not theirs to lose.
        self.link_hidden = bool(details.record_id) and not fields["record"].find([str(details.record_id)])

    def details(self) -> dict[str, Any]:
        given, record = self.cleaned_data, self.cleaned_data["record"]
        start, end = self.span(ZoneInfo(given["zone"]))
        same = "title zone all_day guests optional room location description show_as reminder private"
        link = {
            "record_model": record._meta.label if record else "",
            "record_id": record.pk if record else None,
        }
        return {
            **{name: given[name] for name in same.split()},
            **({} if self.link_hidden and not record else link),
            **self._repetition(),
            "start": start,
            "end": end,
        }

    def _repetition(self) -> dict[str, Any]:
        given = self.cleaned_data
        if not given["repeat"]:
            return {"repeats": None, "until": None}
        if given["repeat"] == "custom":
            unit = given["unit"] or "WEEKLY"
            weekdays = frozenset(given["weekdays"] if unit == "WEEKLY" else ())
            monthly: Any = given["monthly"] if unit == "MONTHLY" and given["monthly"] else "day"
            pattern = Pattern(unit, given["interval"] or 1, weekdays, monthly)
        else:
            pattern = PRESETS[given["repeat"]][1]
        ending = {"on": "until", "after": "count"}.get(given["ends"])
        if ending and not given[ending]:
            raise ValidationError({ending: "Say when the series ends."})
        return {"repeats": pattern, "until": None, **({ending: given[ending]} if ending else {})}


class AnswerForm(SpanForm):
    response = forms.ChoiceField(label="Going?", choices=Guest.Response.choices[1:], widget=forms.RadioSelect)
    note = forms.CharField(max_length=500, required=False)
    propose = forms.BooleanField(label="Propose a new time", required=False)


class ImportForm(Form):
    file = forms.FileField(label="Calendar file", help_text="An .ics file of up to 1 MB and 500 events.")


def _initial(details: Details) -> dict[str, Any]:
    zone, pattern = ZoneInfo(details.zone), details.repeats
    start, end = details.start.astimezone(zone), details.end.astimezone(zone)
    last: date = (end - timedelta(seconds=1)).date()
    if end.time() == time() and not details.all_day and last != start.date():
        last = end.date()
    hours = {"start_time": time(9), "end_time": time(10)} if details.all_day else {}
    initial = {
        **vars(details),
        **SpanForm.spelled(start, end),
        **hours,
        "end_date": last if last != start.date() else None,
        "record": details.record_id,
        "ends": "on" if details.until else "",
    }
    if pattern:
        initial["repeat"] = next((key for key, (_, known) in PRESETS.items() if known == pattern), "custom")
        initial |= {"interval": pattern.interval, "unit": pattern.frequency, "monthly": pattern.monthly}
        initial["weekdays"] = sorted(pattern.weekdays)
    return initial
