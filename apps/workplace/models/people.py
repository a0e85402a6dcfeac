"""The company, its staff and their queues."""

from datetime import time
from functools import cached_property
from zoneinfo import ZoneInfo

from django.db import models

from apps.workplace.models.base import Row
from apps.workplace.nature import Nature
from apps.workplace.rights import ADMIN, Reach, Rights, Role

ADMINISTERED = Rights(create=ADMIN, edit=ADMIN, delete=ADMIN, changes=Reach.ALL)


class Organization(Row):
    """The company itself: one row."""

    name = models.CharField(max_length=120)
    domain = models.CharField(max_length=120)
    zone = models.CharField("time zone", max_length=60)
    currency = models.CharField(max_length=3, default="USD")

    def __str__(self) -> str:
        return self.name


class Staff(Row):
    name = models.CharField(max_length=120)
    email = models.EmailField(unique=True)
    role = models.CharField(max_length=20, choices=Role)
    title = models.CharField(max_length=80, blank=True)
    department = models.CharField(max_length=80, blank=True)
    manager = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="reports")
    phone = models.CharField(max_length=40, blank=True)
    zone = models.CharField("time zone", max_length=60)
    day_starts = models.TimeField(default=time(9))
    day_ends = models.TimeField(default=time(17))
    active = models.BooleanField(default=True)

    nature = Nature(free=("phone",))
    rights = Rights(create=ADMIN, edit=ADMIN, changes=Reach.ALL)
    searchable = ("name", "email", "title")

    class Meta:
        ordering = ["name", "id"]
        verbose_name = "user"

    def __str__(self) -> str:
        return self.name

    @property
    def first_name(self) -> str:
        return self.name.partition(" ")[0]

    @property
    def tzinfo(self) -> ZoneInfo:
        return ZoneInfo(self.zone)

    @cached_property
    def team_ids(self) -> frozenset[int]:
        """This person, and everyone below them."""
        managers = dict(Staff.objects.order_by().values_list("id", "manager"))
        team = {self.pk}
        while joining := {pk for pk, manager in managers.items() if manager in team} - team:
            team |= joining
        return frozenset(team)


class Queue(Row):
    name = models.CharField(max_length=80, unique=True)
    holds = models.CharField(max_length=10, choices=[("leads", "Leads"), ("cases", "Cases")])

    rights = ADMINISTERED

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class QueueMember(Row):
    queue = models.ForeignKey(Queue, models.CASCADE, related_name="members")
    staff = models.ForeignKey(Staff, models.CASCADE, related_name="memberships")

    nature = Nature(part_of="queue", key=("queue", "staff"))
    rights = ADMINISTERED

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "staff"], name="one_seat_in_a_queue")]

    def __str__(self) -> str:
        return str(self.staff)
