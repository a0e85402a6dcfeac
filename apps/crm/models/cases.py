"""Customers' requests, what is said about them, and how fast they are to be answered."""

from django.db import models

from apps.crm.models.customers import Account, Contact
from apps.crm.models.queued import Queued, queue_field
from apps.inbox.models import Message
from apps.workplace import access, clock
from apps.workplace.models import Row, Staff
from apps.workplace.nature import ALWAYS, Nature
from apps.workplace.picklists import PicklistField
from apps.workplace.rights import ADMIN, EVERYONE, SUPPORT, Reach, Rights, Role

LEADERS = frozenset({Role.SUPPORT_LEAD}) | ADMIN
HANDLERS = SUPPORT | ADMIN


class Priority(models.TextChoices):
    LOW = "low"
    NORMAL = "normal"
    HIGH = "high"
    URGENT = "urgent"


class Origin(models.TextChoices):
    EMAIL = "email"
    PHONE = "phone"
    WEB = "web"


class CaseType(models.TextChoices):
    QUESTION = "question"
    PROBLEM = "problem"
    INCIDENT = "incident"
    BILLING = "billing"
    ACCESS = "access", "Account access"
    FEATURE = "feature", "Feature request"


def type_field() -> PicklistField:
    return PicklistField(picklist="case_type", max_length=20, choices=CaseType, blank=True)


class Case(Queued):
    class Status(models.TextChoices):
        NEW = "new"
        WORKING = "working"
        WAITING = "waiting", "Waiting on customer"
        CLOSED = "closed"

    class Resolution(models.TextChoices):
        FIXED = "fixed"
        ANSWERED = "answered"
        WORKAROUND = "workaround"
        PASSED_ON = "passed_on", "Passed on"
        DUPLICATE = "duplicate"
        DECLINED = "declined"
        NO_RESPONSE = "no_response", "No response"

    queue = queue_field("cases")
    number = models.CharField("case number", max_length=6, unique=True, editable=False)
    subject = models.CharField(max_length=255)
    description = models.TextField(max_length=8000, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.NEW)
    priority = models.CharField(max_length=10, choices=Priority, default=Priority.NORMAL)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.PHONE)
    type = type_field()
    contact = models.ForeignKey(Contact, models.SET_NULL, null=True, blank=True, related_name="cases")
    account = models.ForeignKey(Account, models.SET_NULL, null=True, blank=True, related_name="cases")
    supplied_email = models.EmailField(blank=True)
    parent = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="children", verbose_name="parent case"
    )
    escalated = models.BooleanField(default=False)
    resolution = PicklistField(picklist="case_resolution", max_length=20, choices=Resolution, blank=True)
    resolution_notes = models.TextField(max_length=8000, blank=True)
    reply_due = models.DateTimeField("first reply due", null=True, editable=False)
    replied_at = models.DateTimeField("first replied", null=True, editable=False)
    resolution_due = models.DateTimeField(null=True, editable=False)
    closed_at = models.DateTimeField("closed", null=True, editable=False)

    nature = Nature(
        derived=("number", "reply_due", "replied_at", "resolution_due", "closed_at"),
        free=("subject", "description", "resolution_notes"),
    )
    rights = Rights(
        create=EVERYONE,
        edit=HANDLERS,
        delete=LEADERS,
        changes_all=LEADERS,
        set_by=dict.fromkeys(
            ("owner", "queue", "status", "escalated", "resolution", "resolution_notes"), HANDLERS
        ),
    )
    searchable = ("number", "subject", "description")

    class Meta:
        ordering = ["number", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return f"{self.number} {self.subject}"

    @property
    def requester_address(self) -> str:
        return (self.supplied_email or (self.contact.email if self.contact else "")).lower()


class CaseNote(Row):
    """For colleagues alone. It is never mailed, and never changed."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="internal_notes")
    author = models.ForeignKey(Staff, models.PROTECT, related_name="+", db_index=False)
    body = models.TextField("note", max_length=8000)
    at = models.DateTimeField(default=clock.now)
    position = models.PositiveIntegerField(
        default=0, help_text="Orders a case's notes and mail of one moment."
    )

    nature = Nature(
        bookkeeping=("at", "position"), free=("body",), own=("author",), internal={"body": ALWAYS}
    )
    searchable = ("body",)
    rights = Rights(
        create=EVERYONE,
        delete=EVERYONE,
        sees=access.rights_of_part(Case, "case").sees,
        changes=lambda user: models.Q(author=user.pk),
    )

    class Meta:
        ordering = ["at", "position", "id"]
        verbose_name = "internal note"

    def __str__(self) -> str:
        return self.body[:60]


class CaseMail(Row):
    """A message of the support mailbox that belongs to a case. Only its delivery makes one."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="mail")
    message = models.OneToOneField(Message, models.PROTECT, related_name="+")
    position = models.PositiveIntegerField(default=0)

    nature = Nature(bookkeeping=("position",))
    rights = Rights(sees=access.rights_of_part(Case, "case").sees)

    class Meta:
        ordering = ["message__sent_at", "position", "id"]
        verbose_name = "case message"

    def __str__(self) -> str:
        return str(self.message)


class CannedText(Row):
    name = models.CharField(max_length=80, unique=True)
    text = models.TextField(max_length=8000)

    nature = Nature(free=("text",))
    rights = Rights(read=HANDLERS, create=LEADERS, edit=LEADERS, delete=LEADERS, changes=Reach.ALL)
    searchable = ("name", "text")

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class ServiceTarget(Row):
    """In business hours from the opening of a case."""

    priority = models.CharField(max_length=10, choices=Priority, unique=True)
    reply_hours = models.PositiveSmallIntegerField("hours to first reply")
    resolution_hours = models.PositiveSmallIntegerField("hours to resolution")

    nature = Nature(key=("priority",))
    rights = Rights(create=ADMIN, edit=ADMIN, delete=ADMIN, changes=Reach.ALL)

    class Meta:
        ordering = ["reply_hours", "id"]

    def __str__(self) -> str:
        return self.get_priority_display()
