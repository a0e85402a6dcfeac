"""A list of conversations: a folder, a label or a search of one mailbox."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self
from urllib.parse import urlencode

from django.db.models import Count, Prefetch, Q, QuerySet
from django.http import Http404
from django.utils import timezone

from apps.inbox import search
from apps.inbox.addresses import Address, distinct
from apps.inbox.models import Conversation, ConversationLabel, Copy, Label, Mailbox, Message
from apps.workplace import access, clock, formats
from apps.workplace.fields import whole_numbers
from apps.workplace.models import Staff

PLACES = {
    "inbox": ("Inbox", "inbox", "You're all caught up"),
    "starred": ("Starred", "star", "No starred conversations"),
    "snoozed": ("Snoozed", "clock", "Nothing is snoozed"),
    "sent": ("Sent", "send", "Nothing has been sent"),
    "scheduled": ("Scheduled", "calendar-clock", "Nothing is scheduled"),
    "drafts": ("Drafts", "file", "No drafts"),
    "all": ("All mail", "mails", "No mail"),
    "spam": ("Spam", "octagon-alert", "No spam"),
    "trash": ("Trash", "trash-2", "The trash is empty"),
}
"""Each folder's title, icon, and what it says when empty."""

_UNREAD = Q(conversation__unread=True)
_COUNTED = {"inbox": _UNREAD, "spam": _UNREAD, "drafts": Q(), "scheduled": Q()}


def chosen_mailbox(user: Staff, given: Mapping[str, object]) -> Mailbox:
    keys = whole_numbers([str(given.get("box", ""))])
    return access.fetch(user, Mailbox, keys[0]) if keys else Mailbox.of(user)


def mail_url(mailbox: Mailbox, path: str = "", **params: object) -> str:
    """A URL of the mail app that stays in this mailbox."""
    every = {**params, "box": "" if mailbox.owner_id else mailbox.pk}
    query = urlencode({name: value for name, value in every.items() if value})
    return f"/mail/{path}?{query}" if query else f"/mail/{path}"


@dataclass(frozen=True)
class Listing:
    mailbox: Mailbox
    place: str = ""
    label: Label | None = None
    query: str = ""

    @classmethod
    def read(cls, mailbox: Mailbox, given: Mapping[str, object]) -> Self:
        if query := str(given.get("q", "")).strip():
            return cls(mailbox, query=query)
        if "label" in given:
            if label := mailbox.labels.filter(pk__in=whole_numbers([str(given["label"])])).first():
                return cls(mailbox, label=label)
            raise Http404("This label doesn't exist, or has been deleted.")
        if (place := str(given.get("in", "inbox"))) not in PLACES:
            raise Http404("There is no such folder.")
        return cls(mailbox, place)

    @property
    def title(self) -> str:
        return PLACES[self.place][0] if self.place else str(self.label or "Search results")

    @property
    def when_empty(self) -> str:
        if self.place:
            return PLACES[self.place][2]
        return "No conversations have this label" if self.label else "No mail matches your search"

    def url(self, path: str = "", page: int = 1) -> str:
        place = "" if self.place == "inbox" else self.place
        params = {
            "in": place,
            "label": self.label and self.label.pk,
            "q": self.query,
            "page": page * (page > 1),
        }
        return mail_url(self.mailbox, path, **params)

    def conversations(self) -> QuerySet[Conversation]:
        if self.query:
            condition = search.condition(self.mailbox, self.query)
        else:
            condition = (
                search.labelled(self.label) & search.PLACES["all"]
                if self.label
                else search.PLACES[self.place]
            )
        return search.conversations(self.mailbox, condition)


def counts(mailbox: Mailbox) -> dict[str, int]:
    """The numbers beside the folders: what is unread, or what is waiting to go."""
    wanted = {
        place: Count("conversation", filter=search.PLACES[place] & condition, distinct=True)
        for place, condition in _COUNTED.items()
    }
    return Copy.objects.filter(conversation__mailbox=mailbox).aggregate(**wanted)


def unread_by_label(mailbox: Mailbox) -> dict[int, int]:
    uses = ConversationLabel.objects.filter(_UNREAD, search.PLACES["all"], label__mailbox=mailbox)
    return dict(uses.values_list("label").annotate(Count("pk")))


def with_messages(conversations: QuerySet[Conversation]) -> QuerySet[Conversation]:
    return conversations.prefetch_related(
        Prefetch("copies", Copy.objects.select_related("message")),
        "copies__message__recipients",
        "copies__message__attachments",
        "labels",
    )


def brief_time(moment: datetime) -> str:
    local, today = timezone.localtime(moment), clock.today()
    if local.date() == today:
        return formats.clock_time(local)
    return f"{local:%b} {local.day}" if local.year == today.year else formats.day(local)


@dataclass(frozen=True)
class Line:
    """A conversation as a list shows it. It needs `with_messages`."""

    conversation: Conversation
    listing: Listing
    every_label: list[Label]
    url: str

    @cached_property
    def copies(self) -> list[Copy]:
        return list(self.conversation.copies.all())

    @cached_property
    def sent(self) -> list[Copy]:
        return [copy for copy in self.copies if copy.message.state == Message.State.SENT]

    @property
    def unsent(self) -> Message | None:
        return next((copy.message for copy in reversed(self.copies) if copy not in self.sent), None)

    @property
    def subject(self) -> str:
        return str(self.copies[0].message)

    @property
    def latest(self) -> Message:
        pending = self.unsent if self.listing.place in ("drafts", "scheduled") else None
        return pending or (self.sent or self.copies)[-1].message

    @property
    def people(self) -> str:
        if self.listing.place == "sent" or all(copy.outgoing for copy in self.copies):
            last = [copy for copy in self.sent or self.copies if copy.outgoing][-1].message
            readers = last.addressed("to", "cc", "bcc")
            return f"To: {self._named(readers)}" if readers else ""
        return self._named(
            Address(copy.message.sender_address, "me") if copy.outgoing else copy.message.sender
            for copy in self.sent
        )

    @property
    def labels(self) -> list[Label]:
        used = {each.label_id for each in self.conversation.labels.all()}
        return [label for label in self.every_label if label.pk in used]

    @property
    def has_files(self) -> bool:
        return any(copy.message.attachments.all() for copy in self.copies)

    @property
    def when(self) -> str:
        return brief_time(self.conversation.last_at)

    @staticmethod
    def _named(people: Iterable[Address]) -> str:
        names = [each.name or each.address for each in distinct(people)]
        return names[0] if len(names) == 1 else ", ".join(name.split()[0] for name in names[:4])
