"""What merging records and importing files leave behind."""

from django.db import models

from apps.workplace import clock
from apps.workplace.models.base import Row
from apps.workplace.models.people import Staff
from apps.workplace.models.records import Blob
from apps.workplace.nature import ALWAYS, Nature
from apps.workplace.rights import ADMIN, EVERYONE, Reach, Rights


class Merge(Row):
    """One record went into another. Restoring the loser doesn't move anything back, so this is final."""

    model = models.CharField(max_length=60)
    survivor_id = models.BigIntegerField()
    loser_id = models.BigIntegerField()
    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=clock.now)

    nature = Nature(bookkeeping=("at",), derived=("model",), own=("staff",), final=ALWAYS)
    rights = Rights(read=ADMIN)

    def __str__(self) -> str:
        return f"{self.model} {self.loser_id} into {self.survivor_id}"


class Upload(Row):
    """A CSV file on its way in. The records that it makes or changes are what counts."""

    owner = models.ForeignKey(Staff, models.CASCADE, related_name="+")
    model = models.CharField(max_length=60)
    name = models.CharField(max_length=200)
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="+")
    encoding = models.CharField(max_length=20)
    result = models.JSONField(null=True, help_text="Set once it has been imported.")

    nature = Nature(harmless=ALWAYS)
    rights = Rights(edit=EVERYONE, sees=Reach.OWN, changes=Reach.OWN)

    def __str__(self) -> str:
        return self.name
