"""Owned records, their history, and what users are told about them."""

import hashlib
from typing import ClassVar, Self, TypeVar

from django.conf import settings
from django.db import models
from django.urls import reverse

from apps.workplace import clock
from apps.workplace.models.base import Row
from apps.workplace.models.people import Staff
from apps.workplace.nature import ALWAYS, Nature
from apps.workplace.rights import EVERYONE, Reach, Rights

_Record = TypeVar("_Record", bound="Record")


class Unbinned(models.Manager[_Record]):
    def get_queryset(self) -> models.QuerySet[_Record]:
        return super().get_queryset().filter(deleted_at=None)


class Record(Row):
    """Something with an owner, stamps and a page. `objects` leaves out what is in the bin."""

    owner = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    created_at = models.DateTimeField("created", default=clock.now, editable=False)
    created_by = models.ForeignKey(
        Staff, models.PROTECT, null=True, editable=False, related_name="+", db_index=False
    )
    modified_at = models.DateTimeField("last modified", default=clock.now, editable=False)
    modified_by = models.ForeignKey(
        Staff, models.PROTECT, null=True, editable=False, related_name="+", db_index=False
    )
    deleted_at = models.DateTimeField("deleted", null=True, editable=False)

    objects: ClassVar[models.Manager[Self]] = Unbinned()
    with_binned: ClassVar[models.Manager[Self]] = models.Manager()

    nature = Nature(
        bookkeeping=("created_at", "created_by", "modified_at", "modified_by"),
        own=("owner",),
        bin="deleted_at",
    )

    class Meta:
        abstract = True

    def get_absolute_url(self) -> str:
        return reverse(self._meta.label_lower, args=[self.pk], urlconf=settings.WORLD_URLCONF)


class FieldChange(Row):
    """One line of a record's history, with the values as its page showed them."""

    model = models.CharField(max_length=60)
    record_id = models.BigIntegerField(db_index=True)
    field = models.CharField(max_length=60)
    old = models.TextField(blank=True)
    new = models.TextField(blank=True)
    old_link = models.BigIntegerField(null=True, help_text="For a link: the record that `old` names.")
    new_link = models.BigIntegerField(null=True, help_text="For a link: the record that `new` names.")
    by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField(default=clock.now)
    position = models.PositiveIntegerField(default=0, help_text="Orders changes made at one moment.")

    nature = Nature(harmless=ALWAYS)

    class Meta:
        ordering = ["-at", "-position", "id"]


class Notification(Row):
    owner = models.ForeignKey(Staff, models.CASCADE, related_name="notifications")
    text = models.CharField(max_length=300)
    url = models.CharField(max_length=200)
    at = models.DateTimeField(default=clock.now)
    read = models.BooleanField(default=False)

    nature = Nature(harmless=ALWAYS)
    rights = Rights(edit=EVERYONE, sees=Reach.OWN)

    class Meta:
        ordering = ["-at", "id"]


class Blob(Row):
    """A file's contents, stored once and never changed. The row that points here is what counts."""

    sha256 = models.CharField(max_length=64, unique=True)
    content = models.BinaryField()

    nature = Nature(harmless=ALWAYS)

    @classmethod
    def of(cls, content: bytes) -> "Blob":
        digest = hashlib.sha256(content).hexdigest()
        return cls.objects.get_or_create(sha256=digest, defaults={"content": content})[0]
