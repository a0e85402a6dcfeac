"""Scripts, which a task's setup plants. No page or tool shows one, and none tells of a check."""

from django.db import models

from apps.inbox.models import Recipient
from apps.workplace.models import Row, Staff
from apps.workplace.nature import ALWAYS, Nature
from apps.workplace.rights import NOBODY, Rights

HIDDEN = Rights(read=NOBODY)
USUAL_DELAY = 30


class Surroundings(Row):
    """Time passes in this task: everyone but the persona answers invitations and decides requests."""

    persona = models.ForeignKey(Staff, models.PROTECT, related_name="+")

    rights = HIDDEN


class Character(Row):
    address = models.CharField(max_length=254, unique=True)
    name = models.CharField(max_length=120)
    greeting = models.CharField(max_length=120, help_text="`{to}` stands for the reader's first name.")
    closing = models.CharField(max_length=200)
    signature = models.TextField(blank=True)
    requester = models.BooleanField(default=False)
    delay = models.PositiveIntegerField(default=USUAL_DELAY, help_text="Minutes of their working time.")
    ignores = models.PositiveIntegerField(default=0, help_text="How many more mails go unanswered.")
    free = models.JSONField(null=True, help_text="The only spans in which they will meet.")
    allows = models.DecimalField(
        max_digits=15, decimal_places=2, null=True, help_text="The most that they approve: % off, or a sum."
    )
    objection = models.TextField(blank=True, help_text="Their comment on a rejection.")

    rights = HIDDEN

    def __str__(self) -> str:
        return self.name


class Fact(Row):
    """Something that a character says only when asked about it."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="facts")
    cues = models.JSONField(help_text="Phrases, any of which raises it.")
    hints = models.JSONField(help_text="Words that raise it in a narrow question.")
    says = models.TextField()
    position = models.PositiveSmallIntegerField(default=0)
    told = models.BooleanField(default=False)
    asked_in = models.ForeignKey(Recipient, models.PROTECT, null=True, related_name="+", db_index=False)

    rights = HIDDEN

    class Meta:
        ordering = ["position", "id"]


class Incident(Row):
    """Something that happens once: at a time, or some minutes after a condition first holds."""

    class Kind(models.TextChoices):
        MAIL = "mail"
        MOVE = "move"
        EDIT = "edit"

    kind = models.CharField(max_length=10, choices=Kind)
    details = models.JSONField()
    watches = models.CharField(max_length=60, blank=True, help_text="A model, until the condition holds.")
    where = models.JSONField(default=dict)
    delay = models.PositiveIntegerField(default=0)
    position = models.PositiveSmallIntegerField(default=0)

    rights = HIDDEN

    class Meta:
        ordering = ["position", "id"]


class Question(Row):
    """What the agent asked the requester, and was told."""

    text = models.TextField()
    reply = models.TextField()

    nature = Nature(harmless=ALWAYS)
    rights = HIDDEN


class Voice(models.Model):
    """At most one row. It is an option of the episode and no part of the world, so it is not journalled."""

    model = models.CharField(max_length=200)
    outage = models.TextField(blank=True)
