"""An admin's changes to the open picklists."""

from typing import Any

from django.db import models

from apps.workplace.models.base import Row
from apps.workplace.models.people import ADMINISTERED
from apps.workplace.nature import Nature
from apps.workplace.transactions import state

_KEPT = "picklist_values"


class PicklistValue(Row):
    """A value that was added, or a built-in one that is renamed or retired. Records store `value`."""

    picklist = models.CharField(max_length=40)
    value = models.CharField(max_length=40)
    label = models.CharField(max_length=60)
    retired = models.BooleanField(default=False)

    nature = Nature(key=("picklist", "value"))
    rights = ADMINISTERED

    class Meta:
        ordering = ["picklist", "label", "id"]
        constraints = [models.UniqueConstraint(fields=["picklist", "value"], name="one_row_for_a_value")]

    def __str__(self) -> str:
        return self.label

    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        vars(state()).pop(_KEPT, None)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        vars(state()).pop(_KEPT, None)
        return super().delete(*args, **kwargs)

    @classmethod
    def every(cls) -> list["PicklistValue"]:
        """Read once in a transaction, because every cell of a list asks."""
        kept = vars(state())
        if _KEPT not in kept:
            kept[_KEPT] = list(cls.objects.all())
        rows: list[PicklistValue] = kept[_KEPT]
        return rows
