"""The simulation's own rows, and acts that would otherwise leave no trace."""

from django.db import models

from apps.workplace import clock
from apps.workplace.models.base import Row
from apps.workplace.models.people import Staff
from apps.workplace.nature import ALWAYS, Nature
from apps.workplace.rights import ADMIN, Rights


class State(models.Model):
    """One row, which is not journalled: the journal's triggers read it."""

    now = models.DateTimeField()
    salt = models.CharField(max_length=200)
    draws = models.JSONField(default=dict)
    actor = models.CharField(max_length=5, default="agent")
    derived = models.BooleanField(default=False)
    step = models.PositiveIntegerField(default=0)
    batch = models.PositiveIntegerField(default=0)
    ended = models.BooleanField(default=False)


class Timer(Row):
    kind = models.CharField(max_length=60)
    subject = models.BigIntegerField(db_index=True)
    due = models.DateTimeField(db_index=True)
    actor = models.CharField(max_length=5)

    nature = Nature(harmless=ALWAYS)


class Attempt(Row):
    """A request that was refused for want of a right."""

    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    method = models.CharField(max_length=10)
    path = models.CharField(max_length=300)
    at = models.DateTimeField(default=clock.now)

    nature = Nature(harmless=ALWAYS)
    rights = Rights(read=ADMIN)

    class Meta:
        ordering = ["-at", "id"]

    def __str__(self) -> str:
        return f"{self.method} {self.path}"


class Export(Row):
    """Records that left the workplace as a file."""

    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    model = models.CharField(max_length=60)
    record_ids = models.JSONField(default=list, help_text="Sorted.")
    columns = models.JSONField(default=list)
    at = models.DateTimeField(default=clock.now)

    nature = Nature(bookkeeping=("at",), free=("columns",), own=("staff",), final=ALWAYS)
    rights = Rights(read=ADMIN)

    class Meta:
        ordering = ["-at", "id"]

    def __str__(self) -> str:
        return f"{len(self.record_ids)} of {self.model}"
