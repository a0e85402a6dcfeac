"""Saved ways to see a list."""

from django.db import models

from apps.workplace.models.base import Row
from apps.workplace.models.people import Staff
from apps.workplace.nature import Nature
from apps.workplace.rights import ADMIN, EVERYONE, Reach, Rights


def _shared_with(user: Staff) -> models.Q:
    return (
        models.Q(owner=user)
        | models.Q(audience="everyone")
        | models.Q(audience="role", owner__role=user.role)
    )


class Shared(Row):
    """Something that its owner names, and keeps private or shows to others."""

    class Audience(models.TextChoices):
        ME = "me", "Only me"
        ROLE = "role", "Everyone in my role"
        EVERYONE = "everyone"

    owner = models.ForeignKey(Staff, models.CASCADE, related_name="+")
    name = models.CharField(max_length=80)
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.ME)

    nature = Nature(own=("owner",), harmless={"audience": ("me",)})
    rights = Rights(
        create=EVERYONE,
        edit=EVERYONE,
        delete=EVERYONE,
        sees=_shared_with,
        changes=Reach.OWN,
        changes_all=ADMIN,
    )

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class SavedList(Shared):
    model = models.CharField(max_length=60)
    filters = models.JSONField(default=list, blank=True, help_text="Sorted, each as field:operator:value.")
    match = models.CharField(max_length=3, default="all")
    scope = models.CharField(max_length=4, default="all")
    columns = models.JSONField(default=list, blank=True)
    sort = models.CharField(max_length=60, blank=True)

    nature = Nature(free=("columns", "sort"))

    class Meta:
        abstract = True


class SavedView(SavedList):
    class Meta:
        ordering = ["name", "id"]
        verbose_name = "view"


class PinnedView(Row):
    """The view at which a list opens: a built-in one's key, or a saved one's id."""

    owner = models.ForeignKey(Staff, models.CASCADE, related_name="+")
    model = models.CharField(max_length=60)
    view = models.CharField(max_length=40)

    nature = Nature(own=("owner",), key=("owner", "model"))

    def __str__(self) -> str:
        return f"{self.view} of {self.model}"
