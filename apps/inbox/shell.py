"""What mail adds to the shared pages: its tab, its search results, and records' timelines."""

from collections.abc import Iterator
from urllib.parse import urlencode

from django.core.exceptions import ValidationError
from django.db.models import Q

from apps.inbox import extensions, listing
from apps.inbox.models import Conversation, Folder, LoggedMail, Mailbox, Message, Recipient
from apps.workplace import access, formats
from apps.workplace.extensions import Composer, Entry, Hit, SearchSource, Tab, TimelineSource, register
from apps.workplace.models import Record, Staff

MAX_ON_TIMELINE = 50


def plug_in() -> None:
    register(
        Tab("Inbox", "/mail/", "mail", count=_unread, order=60),
        SearchSource("Mail", "mail", _find, tone="red", order=60),
        TimelineSource("Mail", "mail", _entries, tone="red", order=10),
        Composer("Email", "mail", _write_to, order=10),
    )


def _unread(user: Staff) -> int:
    waiting = Conversation.objects.filter(folder=Folder.INBOX, snoozed_until=None, unread=True)
    return waiting.filter(mailbox__owner=user).count()


def _find(user: Staff, text: str, limit: int) -> list[Hit]:
    mailbox = Mailbox.of(user)
    results = listing.Listing(mailbox, query=text)
    try:
        found = listing.with_messages(results.conversations())[:limit]
    except ValidationError:
        return []
    lines = [listing.Line(each, results, [], results.url(f"{each.pk}/")) for each in found]
    return [
        Hit(line.subject, line.url, f"{line.people} · {formats.day(line.latest.sent_at)}") for line in lines
    ]


def _addresses(record: Record) -> list[str]:
    found = [
        getattr(record, "email", ""),
        *(each for known in extensions.correspondents for each in known(record)),
    ]
    return [address.lower() for address in found if address]


def _write_to(user: Staff, record: Record) -> str:
    return f"/mail/compose/?{urlencode({'to': next(iter(_addresses(record)), '')})}"


def _entries(user: Staff, record: Record) -> Iterator[Entry]:
    """The viewer's own mail with the record's people, and anybody's that was logged to the record."""
    addresses, mine = _addresses(record), access.visible(user, Message)
    addressed = Recipient.objects.filter(address__in=addresses).exclude(kind="bcc").values("message")
    own = mine.filter(Q(sender_address__in=addresses) | Q(pk__in=addressed)).values("pk")
    logged = LoggedMail.objects.filter(model=record._meta.label, record_id=record.pk).values("message")
    found = Message.objects.filter(Q(pk__in=own) | Q(pk__in=logged), state=Message.State.SENT)
    messages = list(found.reverse().prefetch_related("recipients")[:MAX_ON_TIMELINE])
    readable = set(mine.filter(pk__in=[each.pk for each in messages]).values_list("pk", flat=True))
    for message in messages:
        readers = ", ".join(each.name or each.address for each in message.addressed("to", "cc"))
        url = message.get_absolute_url() if message.pk in readable else ""
        summary = f"{message.sender_name or message.sender_address} to {readers or 'undisclosed recipients'}"
        yield Entry(message.sent_at, str(message), url, summary, message.body_text)
