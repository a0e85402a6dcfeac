"""Mailboxes, and what their users set up in them."""

import re
from collections.abc import Callable

from django.db import models
from django.db.models import Q

from apps.inbox.addresses import Address
from apps.workplace.models import Row, Staff
from apps.workplace.nature import Nature
from apps.workplace.rights import EVERYONE, FINANCE, SALES, SUPPORT, Reach, Rights
from apps.workplace.transactions import derived

TEAMS = {"sales": SALES, "support": SUPPORT, "finance": FINANCE}
COLOURS = ("gray", "blue", "teal", "green", "amber", "orange", "red", "pink", "purple", "indigo")


def opens(path: str = "") -> Callable[[Staff], Q]:
    """The rule that the mailbox at `path` is the user's own or their team's. No role reaches further."""

    def rule(user: Staff) -> Q:
        teams = [team for team, roles in TEAMS.items() if user.role in roles]
        return Q(**{f"{path}owner": user.pk}) | Q(**{f"{path}team__in": teams})

    return rule


KEPT_IN_MAILBOX = Rights(
    create=EVERYONE, edit=EVERYONE, delete=EVERYONE, sees=opens("mailbox__"), changes=Reach.ALL
)


class Mailbox(Row):
    """One person's mail, or a team's."""

    owner = models.OneToOneField(Staff, models.PROTECT, null=True, blank=True, related_name="+")
    team = models.CharField(max_length=20, choices=[(team, team.title()) for team in TEAMS], blank=True)
    team_name = models.CharField(max_length=120, blank=True)
    team_address = models.EmailField(blank=True)
    signature = models.TextField(max_length=1000, blank=True)
    shortcuts = models.BooleanField("keyboard shortcuts", default=False)

    nature = Nature(bookkeeping=("shortcuts",))
    rights = Rights(edit=EVERYONE, sees=opens(), changes=Reach.ALL)

    class Meta:
        ordering = ["team_name", "id"]
        verbose_name_plural = "mailboxes"

    def __str__(self) -> str:
        return self.identity.name

    @classmethod
    def of(cls, user: Staff) -> "Mailbox":
        """A person's own mailbox, which comes to be when it is first needed."""
        if found := cls.objects.select_related("owner").filter(owner=user).first():
            return found
        with derived():
            return cls.objects.create(owner=user)

    @property
    def identity(self) -> Address:
        if self.owner:
            return Address(self.owner.email, self.owner.name)
        return Address(self.team_address, self.team_name)


class Label(Row):
    mailbox = models.ForeignKey(Mailbox, models.CASCADE, related_name="labels")
    name = models.CharField("label name", max_length=60)
    parent = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="children", verbose_name="nest under"
    )
    colour = models.CharField(max_length=10, choices=[(c, c.title()) for c in COLOURS], default="gray")

    nature = Nature(free=("colour",))
    rights = KEPT_IN_MAILBOX

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return f"{self.parent}/{self.name}" if self.parent else self.name

    @property
    def depth(self) -> int:
        return self.parent.depth + 1 if self.parent else 0

    @classmethod
    def tree(cls, mailbox: Mailbox) -> list["Label"]:
        """A mailbox's labels from one query, each parent before its children."""
        labels = {label.pk: label for label in mailbox.labels.all()}
        for label in labels.values():
            label.parent = labels[label.parent_id] if label.parent_id else None
        return sorted(labels.values(), key=lambda label: str(label).casefold().split("/"))


class Automation(Row):
    """Something that acts on new mail. Its effects belong to whoever set it up, not to the sender."""

    actor = models.CharField(max_length=5, default="setup", editable=False)

    nature = Nature(bookkeeping=("actor",))
    rights = KEPT_IN_MAILBOX

    class Meta:
        abstract = True


class Rule(Automation):
    mailbox = models.ForeignKey(Mailbox, models.CASCADE, related_name="rules")
    sender = models.CharField("from", max_length=200, blank=True)
    recipient = models.CharField("to", max_length=200, blank=True)
    subject = models.CharField(max_length=200, blank=True)
    words = models.CharField("has the words", max_length=200, blank=True)
    without = models.CharField("doesn't have", max_length=200, blank=True)
    has_attachment = models.BooleanField(default=False)

    archive = models.BooleanField("skip the inbox", default=False)
    mark_read = models.BooleanField("mark as read", default=False)
    star = models.BooleanField("star it", default=False)
    trash = models.BooleanField("delete it", default=False)
    label = models.ForeignKey(
        Label, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name="apply the label"
    )
    forward_to = models.EmailField("forward it to", blank=True)

    class Meta:
        ordering = ["sender", "recipient", "subject", "words", "id"]

    def __str__(self) -> str:
        return self.query

    @property
    def query(self) -> str:
        """The search that finds what this rule acts on."""
        fields = {"from:": self.sender, "to:": self.recipient, "subject:": self.subject, "": self.words}
        terms = [f"{op}({text})" if " " in text else op + text for op, text in fields.items() if text]
        terms += [f"-{word}" for word in re.findall(r'"[^"]*"|\S+', self.without)]
        return " ".join(terms + ["has:attachment"] * self.has_attachment)

    @property
    def effects(self) -> list[str]:
        effects = {
            "Skip the inbox": self.archive,
            "Mark as read": self.mark_read,
            "Star it": self.star,
            f"Apply the label “{self.label}”": self.label,
            f"Forward it to {self.forward_to}": self.forward_to,
            "Delete it": self.trash,
        }
        return [effect for effect, wanted in effects.items() if wanted]


class AwayReply(Automation):
    mailbox = models.OneToOneField(Mailbox, models.CASCADE, related_name="away")
    active = models.BooleanField("send an away reply", default=False)
    first_day = models.DateField(null=True, blank=True)
    last_day = models.DateField(null=True, blank=True)
    subject = models.CharField(max_length=200, blank=True)
    text = models.TextField("message", max_length=4000, blank=True)
    colleagues_only = models.BooleanField("only reply to colleagues", default=False)

    nature = Nature(free=("subject", "text"), harmless={"active": (False,)})

    class Meta:
        verbose_name_plural = "away replies"

    def __str__(self) -> str:
        return f"for {self.mailbox}"


class Template(Row):
    """Text to start a message from. One with no owner is the whole company's."""

    owner = models.ForeignKey(Staff, models.CASCADE, null=True, blank=True, related_name="+")
    name = models.CharField("template name", max_length=80)
    subject = models.CharField(max_length=200, blank=True)
    text = models.TextField("message", max_length=8000)

    nature = Nature(own=("owner",), free=("subject", "text"))
    rights = Rights(
        create=EVERYONE,
        edit=EVERYONE,
        delete=EVERYONE,
        sees=lambda user: Q(owner=user.pk) | Q(owner=None),
        changes=Reach.OWN,
    )

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name
