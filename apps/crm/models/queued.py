"""Records that are either with a user or waiting in a queue."""

from django.db import models

from apps.workplace.models import Queue, Record, Staff


def queue_field(holds: str) -> "models.ForeignKey[Queue | None, Queue | None]":
    limit = {"holds": holds}
    return models.ForeignKey(
        Queue, models.PROTECT, null=True, blank=True, related_name="+", limit_choices_to=limit
    )


class Queued(Record):
    """It never has both an owner and a queue: setting one clears the other."""

    owner = models.ForeignKey(Staff, models.PROTECT, null=True, blank=True, related_name="+")  # type: ignore[assignment]

    class Meta:
        abstract = True
