"""To-dos, calls, notes and files. Each links to a person and to a record."""

from django.db import models
from django.db.models import Q

from apps.crm.models.cases import Case
from apps.crm.models.customers import Account, Contact
from apps.crm.models.deals import Deal
from apps.crm.models.leads import Lead
from apps.workplace import access, clock
from apps.workplace.models import Blob, Record, Staff
from apps.workplace.nature import ALWAYS, Nature
from apps.workplace.rights import ADMIN, EVERYONE, Rights


def _on_visible_records(user: Staff) -> Q:
    deals = Q(deal=None) | Q(deal__in=access.visible(user, Deal))
    # What followed a converted lead to its contact is as open as that contact's other activity.
    leads = Q() if access.may(user, "read", Lead) else Q(lead=None) | Q(lead__status=Lead.Status.CONVERTED)
    return Q(owner__in=user.team_ids) | (deals & leads)


class Activity(Record):
    contact = models.ForeignKey(Contact, models.SET_NULL, null=True, blank=True, related_name="%(class)ss")
    account = models.ForeignKey(Account, models.SET_NULL, null=True, blank=True, related_name="%(class)ss")
    deal = models.ForeignKey(Deal, models.SET_NULL, null=True, blank=True, related_name="%(class)ss")
    lead = models.ForeignKey(Lead, models.SET_NULL, null=True, blank=True, related_name="%(class)ss")
    case = models.ForeignKey(Case, models.SET_NULL, null=True, blank=True, related_name="%(class)ss")

    rights = Rights(
        create=EVERYONE,
        edit=EVERYONE,
        delete=EVERYONE,
        sees=_on_visible_records,
        sees_all=ADMIN,
        changes_all=ADMIN,
    )

    class Meta:
        abstract = True


LINKS = ("contact", "account", "deal", "lead", "case")


class Todo(Activity):
    class Status(models.TextChoices):
        OPEN = "open"
        DONE = "done"

    class Priority(models.TextChoices):
        LOW = "low"
        NORMAL = "normal"
        HIGH = "high"

    subject = models.CharField(max_length=200)
    due_date = models.DateField(null=True, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    priority = models.CharField(max_length=10, choices=Priority, default=Priority.NORMAL)
    description = models.TextField("comments", max_length=8000, blank=True)

    nature = Nature(free=("subject", "description"))
    searchable = ("subject", "description")

    class Meta:
        ordering = ["subject", "id"]
        verbose_name = "to-do"

    def __str__(self) -> str:
        return self.subject


class Call(Activity):
    class Direction(models.TextChoices):
        OUTBOUND = "outbound"
        INBOUND = "inbound"

    class Outcome(models.TextChoices):
        CONNECTED = "connected"
        VOICEMAIL = "voicemail", "Left voicemail"
        NO_ANSWER = "no_answer", "No answer"
        WRONG_NUMBER = "wrong_number", "Wrong number"
        MISSED = "missed"

    subject = models.CharField(max_length=200)
    date = models.DateField(default=clock.today)
    direction = models.CharField(max_length=10, choices=Direction, default=Direction.OUTBOUND)
    outcome = models.CharField(max_length=20, choices=Outcome, default=Outcome.CONNECTED)
    minutes = models.PositiveSmallIntegerField(null=True, blank=True)
    description = models.TextField("comments", max_length=8000, blank=True)

    nature = Nature(free=("subject", "description", "minutes"))
    searchable = ("subject", "description")

    class Meta:
        ordering = ["subject", "id"]

    def __str__(self) -> str:
        return self.subject


class Note(Activity):
    title = models.CharField(max_length=200)
    body = models.TextField(max_length=8000)

    nature = Nature(free=("title", "body"), internal={"body": ALWAYS})
    searchable = ("title", "body")

    class Meta:
        ordering = ["title", "id"]

    def __str__(self) -> str:
        return self.title


class File(Activity):
    name = models.CharField("file name", max_length=200)
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="+")
    size = models.PositiveIntegerField("size in bytes", default=0, editable=False)
    description = models.TextField(max_length=8000, blank=True)

    nature = Nature(derived=("size",), free=("blob", "description"))
    searchable = ("name",)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name
