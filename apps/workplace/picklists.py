"""Open picklists: a field's built-in choices, under whatever an admin has added, renamed or retired."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import models

from apps.workplace.models import PicklistValue

if TYPE_CHECKING:
    _CharField = models.CharField[str, str]
else:
    _CharField = models.CharField


class PicklistField(_CharField):
    """Fields that name the same `picklist` share its values. No code may depend on one of them."""

    def __init__(self, *args: Any, picklist: str = "", **kwargs: Any) -> None:
        self.picklist = picklist
        super().__init__(*args, **kwargs)

    def deconstruct(self) -> Any:
        # To the database it is a plain column, so opening a picklist needs no migration.
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.CharField", args, kwargs

    def clone(self) -> Any:
        _, _, args, kwargs = self.deconstruct()
        return models.CharField(*args, **kwargs)

    def built_in(self) -> dict[str, str]:
        return {value: str(label) for value, label in super().flatchoices}

    def changes(self) -> list[PicklistValue]:
        return [each for each in PicklistValue.every() if each.picklist == self.picklist]

    @property
    def flatchoices(self) -> list[tuple[str, str]]:
        return list((self.built_in() | {each.value: each.label for each in self.changes()}).items())

    def offered(self) -> dict[str, str]:
        retired = {each.value for each in self.changes() if each.retired}
        return {value: label for value, label in self.flatchoices if value not in retired}

    def validate(self, value: Any, model_instance: models.Model | None) -> None:
        if value in self.empty_values:
            super().validate(value, model_instance)
        elif value not in dict(self.flatchoices):
            raise ValidationError(f"Choose one of {', '.join(self.offered().values())}.")


class LiveChoices(Mapping[str, str]):
    """A field's choices in whichever company is bound when they are read."""

    def __init__(self, field: PicklistField) -> None:
        self.field = field

    def __getitem__(self, value: str) -> str:
        return dict(self.field.flatchoices)[value]

    def __iter__(self) -> Iterator[str]:
        return iter(dict(self.field.flatchoices))

    def __len__(self) -> int:
        return len(self.field.flatchoices)


def open_picklists() -> dict[str, list[PicklistField]]:
    """Each picklist's fields."""
    found: dict[str, list[PicklistField]] = {}
    for model in apps.get_models():
        for field in model._meta.fields:
            if isinstance(field, PicklistField):
                found.setdefault(field.picklist, []).append(field)
    return dict(sorted(found.items()))
