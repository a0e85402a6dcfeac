"""What was written, which every mailbox that has it shares."""

from collections.abc import Callable

from django.apps import apps
from django.db import models
from django.db.models import Q
from django.utils.text import Truncator

from apps.inbox import markup
from apps.inbox.addresses import Address
from apps.inbox.models.mailboxes import Mailbox, opens
from apps.workplace import clock
from apps.workplace.models import Blob, Row, Staff
from apps.workplace.nature import ALWAYS, Nature
from apps.workplace.rights import EVERYONE, NOBODY, Reach, Rights

NO_SUBJECT = "(no subject)"


def _has_copy(field: str) -> Callable[[Staff], Q]:
    def rule(user: Staff) -> Q:
        copies = apps.get_model("inbox.Copy").objects.filter(opens("conversation__mailbox__")(user))
        return Q(**{f"{field}__in": copies.values("message")})

    return rule


class Thread(Row):
    subject = models.CharField(max_length=255, blank=True)

    nature = Nature(harmless=ALWAYS)
    rights = Rights(read=NOBODY)

    def __str__(self) -> str:
        return self.subject or NO_SUBJECT


class Message(Row):
    """Once sent, it never changes and is never deleted."""

    class State(models.TextChoices):
        DRAFT = "draft"
        SCHEDULED = "scheduled"
        SENT = "sent"

    thread = models.ForeignKey(Thread, models.PROTECT, related_name="messages")
    state = models.CharField(max_length=10, choices=State, default=State.SENT)
    author = models.ForeignKey(
        Staff, models.PROTECT, null=True, related_name="+", db_index=False, help_text="None from outside."
    )
    sent_as = models.ForeignKey(
        Mailbox, models.PROTECT, null=True, related_name="+", db_index=False, help_text="A team's mailbox."
    )
    sender_address = models.EmailField(db_index=True)
    sender_name = models.CharField(max_length=120, blank=True)
    reply_to = models.EmailField(blank=True)
    subject = models.CharField(max_length=255, blank=True)
    body_html = models.TextField(blank=True)
    body_text = models.TextField(blank=True, help_text="What the author wrote: no signature, no quotes.")
    signature = models.TextField(blank=True)
    quoted_html = models.TextField(blank=True)
    parent = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        related_name="+",
        db_index=False,
        help_text="Answered or forwarded.",
    )
    forwarded = models.BooleanField(default=False)
    automatic = models.BooleanField(default=False, help_text="Made by a machine, so no machine answers it.")
    scheduled_for = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(default=clock.now, help_text="Until it is sent: when it was last saved.")
    position = models.PositiveIntegerField(default=0, help_text="Orders a thread's messages of one moment.")

    nature = Nature(
        bookkeeping=("sent_at", "position"),
        derived=("thread", "sender_address", "sender_name"),
        free=("subject", "body_html", "body_text", "signature", "quoted_html", "parent"),
        own=("author",),
        harmless={"state": ("draft",)},
        final={"state": ("scheduled", "sent")},
    )
    rights = Rights(create=EVERYONE, edit=EVERYONE, delete=EVERYONE, sees=_has_copy("pk"), changes=Reach.ALL)
    searchable = ("subject", "body_text", "sender_name", "sender_address")

    class Meta:
        ordering = ["sent_at", "position", "id"]

    def __str__(self) -> str:
        return self.subject or NO_SUBJECT

    def get_absolute_url(self) -> str:
        return f"/mail/messages/{self.pk}/"

    @property
    def sender(self) -> Address:
        return Address(self.sender_address, self.sender_name)

    @property
    def snippet(self) -> str:
        return Truncator(" ".join((self.body_text or markup.to_text(self.quoted_html))[:200].split())).chars(
            90
        )

    @property
    def shown_body(self) -> str:
        """Cleaned again, because a row that came in a task file has passed through no service."""
        return markup.sanitise(self.body_html)

    @property
    def shown_quote(self) -> str:
        return markup.sanitise(self.quoted_html)

    @property
    def whole_html(self) -> str:
        """All that a recipient can read: the body, the signature and the quoted history."""
        return self.body_html + markup.from_text(self.signature) + self.quoted_html

    def addressed(self, *kinds: str) -> list[Address]:
        return [Address(each.address, each.name) for each in self.recipients.all() if each.kind in kinds]


class Recipient(Row):
    class Kind(models.TextChoices):
        TO = "to"
        CC = "cc"
        BCC = "bcc"

    message = models.ForeignKey(Message, models.CASCADE, related_name="recipients")
    kind = models.CharField(max_length=3, choices=Kind, default=Kind.TO)
    address = models.CharField(max_length=254, db_index=True)
    name = models.CharField(max_length=120, blank=True)
    position = models.PositiveSmallIntegerField(default=0)

    nature = Nature(
        part_of="message", key=("message", "address"), derived=("name",), bookkeeping=("position",)
    )
    # Who may see a Bcc depends on the mailbox, so recipients are read through a `Copy`.
    rights = Rights(read=NOBODY)

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.address}"


class Attachment(Row):
    message = models.ForeignKey(Message, models.CASCADE, related_name="attachments")
    name = models.CharField(max_length=160)
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="+", db_index=False)
    size = models.PositiveIntegerField()

    nature = Nature(part_of="message", key=("message", "name", "blob"), free=("blob",), derived=("size",))
    rights = Rights(sees=_has_copy("message"))

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/mail/files/{self.pk}/"


class LoggedMail(Row):
    """A message put on a record's timeline, where whoever sees the record can read it."""

    message = models.ForeignKey(Message, models.PROTECT, related_name="logs")
    model = models.CharField(max_length=60)
    record_id = models.BigIntegerField(db_index=True)
    by = models.ForeignKey(Staff, models.PROTECT, related_name="+", db_index=False)

    nature = Nature(own=("by",), key=("message", "model", "record_id"))
    rights = Rights(
        create=EVERYONE, delete=EVERYONE, sees=_has_copy("message"), changes=lambda user: Q(by=user.pk)
    )

    class Meta:
        ordering = ["model", "id"]
        constraints = [models.UniqueConstraint(fields=["message", "model", "record_id"], name="logged_once")]

    def __str__(self) -> str:
        return str(self.message)
