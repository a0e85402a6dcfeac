"""Each mailbox's own view of a thread."""

from django.db import models

from apps.inbox.addresses import Address
from apps.inbox.models.mailboxes import Label, Mailbox, opens
from apps.inbox.models.messages import Message, Thread
from apps.workplace import clock
from apps.workplace.models import Row
from apps.workplace.nature import Nature
from apps.workplace.rights import EVERYONE, Reach, Rights


class Folder(models.TextChoices):
    INBOX = "inbox"
    ARCHIVE = "archive"
    SPAM = "spam"
    TRASH = "trash"


class Conversation(Row):
    mailbox = models.ForeignKey(Mailbox, models.CASCADE, related_name="conversations")
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="conversations", db_index=False)
    folder = models.CharField(max_length=10, choices=Folder, default=Folder.INBOX)
    starred = models.BooleanField(default=False)
    snoozed_until = models.DateTimeField(null=True, help_text="Until then, the inbox does not list it.")
    unread = models.BooleanField(default=False)
    last_at = models.DateTimeField(default=clock.now)
    turn = models.PositiveIntegerField(default=0, help_text="Orders a mailbox's conversations of one moment.")

    nature = Nature(bookkeeping=("unread", "last_at", "turn"))
    rights = Rights(edit=EVERYONE, sees=opens("mailbox__"), changes=Reach.ALL)

    class Meta:
        ordering = ["-last_at", "-turn", "id"]
        constraints = [models.UniqueConstraint(fields=["thread", "mailbox"], name="one_view_of_a_thread")]

    def __str__(self) -> str:
        return str(self.thread)

    def get_absolute_url(self) -> str:
        return f"/mail/{self.pk}/"


class Copy(Row):
    """A message that this mailbox wrote or received. It sees no others of the thread."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="copies")
    message = models.ForeignKey(Message, models.CASCADE, related_name="copies")
    outgoing = models.BooleanField(default=False)
    opened = models.BooleanField(default=False)

    nature = Nature(bookkeeping=("opened",))
    rights = Rights(sees=opens("conversation__mailbox__"))

    class Meta:
        ordering = ["message__sent_at", "message__position", "id"]
        verbose_name_plural = "copies"

    @property
    def bcc(self) -> list[Address]:
        """The writer sees every blind copy, and a reader only their own."""
        mine = self.conversation.mailbox.identity.address
        return [each for each in self.message.addressed("bcc") if self.outgoing or each.address == mine]


class ConversationLabel(Row):
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="labels")
    label = models.ForeignKey(Label, models.CASCADE, related_name="uses")

    nature = Nature(part_of="conversation", key=("conversation", "label"))
    rights = Rights(sees=opens("conversation__mailbox__"))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["conversation", "label"], name="labelled_once")]

    def __str__(self) -> str:
        return str(self.label)
