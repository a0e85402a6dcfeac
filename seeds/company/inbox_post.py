"""Writes the company's old mail in bulk. Delivering it message by message would take half a minute."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from apps.inbox import markup, quoting
from apps.inbox.addresses import Address
from apps.inbox.models import (
    Attachment,
    Conversation,
    ConversationLabel,
    Copy,
    Folder,
    Label,
    Mailbox,
    Message,
    Recipient,
    Thread,
)
from apps.inbox.parts import File
from apps.workplace import clock
from apps.workplace.models import Blob
from seeds.company.rows import Rows
from seeds.dice import chance


@dataclass(frozen=True)
class Writer:
    """One side of a thread. Those inside the company have a mailbox."""

    address: Address
    first_name: str = ""
    signature: str = ""
    mailbox: Mailbox | None = None
    author: int | None = None
    zone: str = ""


@dataclass(frozen=True)
class Turn:
    sender: Writer
    to: Sequence[Writer]
    text: str
    at: datetime
    cc: Sequence[Writer] = ()
    file: File | None = None
    automatic: bool = False


class Post:
    def __init__(self, zone: ZoneInfo, rows: Rows) -> None:
        self._zone, self._now = zone, clock.now()
        self._add = rows.add
        self.sent = 0
        self._labels = {
            (label.mailbox_id, str(label)): label.pk for label in Label.objects.select_related("parent")
        }

    def thread(
        self, subject: str, turns: Sequence[Turn], *, label: str = "", folder: Folder | None = None
    ) -> list[Message]:
        thread = self._add(Thread(subject=subject))
        views: dict[int, Conversation] = {}
        copies: dict[int, list[Copy]] = defaultdict(list)
        messages: list[Message] = []
        for turn in turns:
            message = self._message(thread, messages[-1] if messages else None, turn)
            messages.append(message)
            for party in (turn.sender, *turn.to, *turn.cc):
                if box := party.mailbox:
                    if box.pk not in views:
                        views[box.pk] = self._add(
                            Conversation(mailbox_id=box.pk, thread_id=thread.pk, last_at=turn.at)
                        )
                    views[box.pk].last_at = turn.at
                    copy = Copy(
                        conversation_id=views[box.pk].pk, message_id=message.pk, outgoing=party is turn.sender
                    )
                    copies[box.pk].append(self._add(copy))
        for pk, view in views.items():
            self._sort(view, copies[pk], label, folder)
        self.sent += len(messages)
        return messages

    def _message(self, thread: Thread, parent: Message | None, turn: Turn) -> Message:
        box = turn.sender.mailbox
        prefix = "Automatic reply: " if turn.automatic else "Re: "
        message = Message(
            thread=thread,
            author_id=turn.sender.author,
            sent_as=box if box and not box.owner_id else None,
            sender_address=turn.sender.address.address,
            sender_name=turn.sender.address.name,
            subject=prefix + thread.subject if parent else thread.subject,
            body_html=markup.from_text(turn.text),
            body_text=turn.text,
            signature=turn.sender.signature,
            quoted_html=quoting.quote(parent, self._zone, forwarded=False) if parent else "",
            parent=parent,
            automatic=turn.automatic,
            sent_at=turn.at,
            position=parent.position + 1 if parent else 1,
        )
        self._add(message)
        parties = [("to", each.address) for each in turn.to] + [("cc", each.address) for each in turn.cc]
        for position, (kind, who) in enumerate(parties):
            self._add(
                Recipient(
                    message_id=message.pk, kind=kind, address=who.address, name=who.name, position=position
                )
            )
        if file := turn.file:
            self._add(
                Attachment(
                    message=message, name=file.name, blob=Blob.of(file.content), size=len(file.content)
                )
            )
        return message

    def _sort(self, view: Conversation, copies: list[Copy], label: str, folder: Folder | None) -> None:
        """Leave a conversation as its owner would have: the new in the inbox, most of the old put away."""
        age = self._now - view.last_at
        received = not all(copy.outgoing for copy in copies)
        kept = received and chance(0.9 if age < timedelta(days=12) else 0.15)
        view.folder = folder or (Folder.INBOX if kept else Folder.ARCHIVE)
        waiting = not copies[-1].outgoing and view.folder in (Folder.INBOX, Folder.SPAM)
        view.unread = waiting and chance(0.85 if age < timedelta(days=5) else 0.12)
        view.starred = folder is None and chance(0.04)
        for copy in copies:
            copy.opened = not (view.unread and copy is copies[-1])
        for name, likelihood in ((label, 0.75), ("Follow up", 0.08 * (kept and not folder))):
            if (view.mailbox_id, name) in self._labels and chance(likelihood):
                self._add(ConversationLabel(conversation=view, label_id=self._labels[view.mailbox_id, name]))
