"""Who must agree to a quote or a refund, each request, and what was decided."""

from django.db import models
from django.db.models import Q

from apps.crm.models.billing import Refund
from apps.crm.models.numbered import money_field
from apps.crm.models.quotes import Quote
from apps.workplace import access, clock
from apps.workplace.models import Record, Row, Staff
from apps.workplace.nature import ALWAYS, Nature
from apps.workplace.rights import ADMIN, Reach, Rights

MAX_COMMENT = 2000
Approvable = Quote | Refund


class ApprovalRule(Row):
    """Of the active rules whose threshold a record exceeds, the one with the highest applies."""

    class Measure(models.TextChoices):
        DISCOUNT = "discount", "Quote: total discount in %"
        REFUNDED = "refunded", "Refund: total on the invoice"

    class Route(models.TextChoices):
        MANAGER = "manager", "The owner's manager"
        PERSON = "person", "A named approver"
        REFUSE = "refuse", "Nobody: refuse it"

    name = models.CharField("rule name", max_length=120)
    measure = models.CharField("applies to", max_length=20, choices=Measure)
    above = money_field()
    route = models.CharField("decided by", max_length=20, choices=Route, default=Route.MANAGER)
    approver = models.ForeignKey(Staff, models.PROTECT, null=True, blank=True, related_name="+")
    active = models.BooleanField(default=True)

    nature = Nature(free=("name",))
    rights = Rights(read=ADMIN, create=ADMIN, edit=ADMIN, delete=ADMIN, changes=Reach.ALL)

    class Meta:
        ordering = ["measure", "above", "id"]

    def __str__(self) -> str:
        return self.name


def _seen_by(user: Staff) -> Q:
    return Q(quote__in=access.visible(user, Quote)) | Q(refund__in=access.visible(user, Refund))


class Approval(Record):
    """One request. Its `owner` is the approver, and `created_by` asked."""

    class Status(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        REJECTED = "rejected"
        RECALLED = "recalled"
        VOIDED = "voided"

    subject = models.CharField(max_length=200, editable=False)
    quote = models.ForeignKey(Quote, models.CASCADE, null=True, editable=False, related_name="approvals")
    refund = models.ForeignKey(Refund, models.CASCADE, null=True, editable=False, related_name="approvals")
    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING, editable=False)
    comment = models.TextField(max_length=MAX_COMMENT, blank=True)
    position = models.PositiveIntegerField(default=0, editable=False)

    nature = Nature(
        derived=("subject", "owner", "status"),
        bookkeeping=("position",),
        free=("comment",),
        about=("quote", "refund"),
        final=ALWAYS,
    )
    rights = Rights(sees=_seen_by)
    searchable = ("subject",)

    class Meta:
        ordering = ["-created_at", "-position", "id"]

    def __str__(self) -> str:
        return self.subject

    @property
    def record(self) -> Approvable:
        record = self.quote or self.refund
        assert record
        return record


class Decision(Row):
    class Action(models.TextChoices):
        APPROVED = "approved"
        REJECTED = "rejected"
        REASSIGNED = "reassigned"
        RECALLED = "recalled"
        VOIDED = "voided", "Voided by a change"

    approval = models.ForeignKey(Approval, models.CASCADE, related_name="decisions")
    quote = models.ForeignKey(Quote, models.CASCADE, null=True, related_name="+", db_index=False)
    action = models.CharField(max_length=20, choices=Action)
    by = models.ForeignKey(Staff, models.PROTECT, related_name="+", db_index=False)
    to = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+", db_index=False)
    comment = models.TextField(max_length=MAX_COMMENT, blank=True)
    at = models.DateTimeField(default=clock.now)
    position = models.PositiveIntegerField(default=0)

    nature = Nature(
        derived=("quote",),
        bookkeeping=("at", "position"),
        free=("comment",),
        own=("by",),
        about=("quote",),
        final=ALWAYS,
    )
    rights = Rights(sees=lambda user: Q(approval__in=access.visible(user, Approval)))

    class Meta:
        ordering = ["-position", "id"]

    def __str__(self) -> str:
        return f"{self.get_action_display()}: {self.approval}"
