"""The wiki's categories, pages and their history."""

from django.db import models
from django.db.models import Q

from apps.workplace import clock
from apps.workplace.models import Row, Staff
from apps.workplace.models.people import ADMINISTERED
from apps.workplace.nature import Nature
from apps.workplace.rights import ADMIN, EVERYONE, FINANCE, MANAGERS, SALES, SUPPORT, Rights, Role

MAX_BODY = 60_000


class Audience(models.TextChoices):
    EVERYONE = "everyone"
    SALES = "sales"
    SUPPORT = "support"
    MANAGERS = "managers"
    FINANCE = "finance"


_READERS = dict(zip(Audience, (EVERYONE, SALES, SUPPORT, MANAGERS, FINANCE), strict=True))


def _open_to(user: Staff) -> Q:
    audiences = [audience for audience, roles in _READERS.items() if Role(user.role) in roles]
    return Q(audience__in=audiences) | Q(owner=user.pk)


class Category(Row):
    name = models.CharField(max_length=80)
    parent = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="children")

    rights = ADMINISTERED

    class Meta:
        ordering = ["name", "id"]
        verbose_name_plural = "categories"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/policies/category/{self.pk}/"


class Policy(Row):
    slug = models.SlugField(max_length=80, unique=True)
    title = models.CharField(max_length=160)
    summary = models.CharField(max_length=240, blank=True)
    category = models.ForeignKey(Category, models.PROTECT, related_name="policies")
    owner = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    effective = models.DateField("effective date")
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.EVERYONE)
    body = models.TextField(max_length=MAX_BODY, help_text="Markdown.")
    superseded_by = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="supersedes"
    )

    nature = Nature(derived=("slug",), free=("summary",), own=("owner",))
    rights = Rights(
        create=MANAGERS | FINANCE | ADMIN,
        edit=EVERYONE,
        sees=_open_to,
        sees_all=ADMIN,
        changes=lambda user: Q(owner=user.pk),
        changes_all=ADMIN,
    )
    searchable = ("title", "summary", "body")

    class Meta:
        ordering = ["title", "id"]
        verbose_name_plural = "policies"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"/policies/{self.slug}/"


class Revision(Row):
    policy = models.ForeignKey(Policy, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    body = models.TextField()
    note = models.CharField(max_length=200, blank=True)
    by = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=clock.now)

    nature = Nature(part_of="policy")

    class Meta:
        ordering = ["-number", "id"]
        constraints = [models.UniqueConstraint(fields=["policy", "number"], name="one_revision_a_number")]

    def __str__(self) -> str:
        return f"Version {self.number}"
