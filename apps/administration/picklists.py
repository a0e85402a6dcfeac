"""Adding, renaming and retiring the values of open picklists."""

from django.core.exceptions import ValidationError
from django.utils.text import slugify

from apps.administration.pages import require_admin
from apps.workplace.models import PicklistValue, Staff
from apps.workplace.objects.services import log
from apps.workplace.picklists import PicklistField, open_picklists
from apps.workplace.transactions import service

MAX_LABEL = 60
MAX_VALUES = 100


def title_of(picklist: str) -> str:
    return picklist.replace("_", " ").capitalize()


@service
def add_value(user: Staff, /, *, picklist: str, label: str) -> PicklistValue:
    require_admin(user)
    field = _field(picklist)
    label, taken = _checked(field, label), dict(field.flatchoices)
    if len(taken) >= MAX_VALUES:
        raise ValidationError({"label": f"A picklist can have up to {MAX_VALUES} values."})
    stem = slugify(label).replace("-", "_")[:16] or "value"
    candidates = (stem if number == 1 else f"{stem}_{number}" for number in range(1, MAX_VALUES + 2))
    value = next(each for each in candidates if each not in taken)
    row = PicklistValue.objects.create(picklist=picklist, value=value, label=label)
    log(user, row, [(picklist, "", label)])
    return row


@service
def change_value(
    user: Staff, /, *, picklist: str, value: str, label: str | None = None, retired: bool | None = None
) -> None:
    """Records keep a retired value, and show a renamed one by its new label."""
    require_admin(user)
    field = _field(picklist)
    if value not in (labels := dict(field.flatchoices)):
        raise ValidationError(f"{title_of(picklist)} has no value “{value[:60]}”.")
    row = PicklistValue.objects.filter(picklist=picklist, value=value).first()
    row = row or PicklistValue(picklist=picklist, value=value, label=labels[value])
    before = _written(row)
    row.label = row.label if label is None else _checked(field, label, value)
    row.retired = row.retired if retired is None else retired
    if _written(row) == before:
        return
    row.save()
    if not field.offered():
        raise ValidationError("A picklist needs at least one value in use.")
    log(user, row, [(picklist, before, _written(row))])
    if not row.retired and field.built_in().get(value) == row.label:
        # Back as it began, so that a change and its undoing leave nothing.
        row.delete()


@service
def delete_value(user: Staff, /, *, picklist: str, value: str) -> None:
    """Only an added value that nothing holds."""
    require_admin(user)
    row = PicklistValue.objects.filter(picklist=picklist, value=value).first()
    if row is None or value in _field(picklist).built_in():
        raise ValidationError("Only a value that was added can be deleted. Retire this one.")
    if any(each.model._base_manager.filter(**{each.name: value}) for each in open_picklists()[picklist]):
        raise ValidationError(f"“{row}” is in use. Retire it instead.")
    log(user, row, [(picklist, _written(row), "")])
    row.delete()


def _written(row: PicklistValue) -> str:
    return row.label + " (retired)" * row.retired


def _field(picklist: str) -> PicklistField:
    if picklist not in (known := open_picklists()):
        raise ValidationError(f"There is no open picklist “{picklist[:60]}”. There are: {', '.join(known)}.")
    return known[picklist][0]


def _checked(field: PicklistField, label: str, own: str = "") -> str:
    label = " ".join(label.split())
    if not 0 < len(label) <= MAX_LABEL:
        raise ValidationError({"label": f"Use 1 to {MAX_LABEL} characters."})
    if any(value != own and other.casefold() == label.casefold() for value, other in field.flatchoices):
        raise ValidationError({"label": f"This picklist already has “{label}”."})
    return label
