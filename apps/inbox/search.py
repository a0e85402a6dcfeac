"""Searches, as conditions on a mailbox's copies. A conversation matches when one of its messages does."""

import operator
import re
from collections.abc import Callable
from datetime import date, datetime, time
from functools import reduce

from dateutil import parser as dates
from dateutil.relativedelta import relativedelta
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils import timezone

from apps.inbox import grammar
from apps.inbox.grammar import Either, Node, Not, Term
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
)
from apps.workplace import clock, fulltext

_ANY = Q(pk__isnull=False)
_KEPT = Q(conversation__folder__in=[Folder.INBOX, Folder.ARCHIVE])
_SNOOZED = Q(conversation__snoozed_until__isnull=False)

PLACES = {
    "inbox": Q(conversation__folder=Folder.INBOX) & ~_SNOOZED,
    "starred": _KEPT & Q(conversation__starred=True),
    "snoozed": _SNOOZED,
    "sent": _KEPT & Q(outgoing=True, message__state=Message.State.SENT),
    "scheduled": Q(message__state=Message.State.SCHEDULED),
    "drafts": _KEPT & Q(message__state=Message.State.DRAFT),
    "all": _KEPT,
    "archive": Q(conversation__folder=Folder.ARCHIVE),
    "spam": Q(conversation__folder=Folder.SPAM),
    "trash": Q(conversation__folder=Folder.TRASH),
    "anywhere": _ANY,
}
_STATES = {
    "unread": Q(conversation__unread=True),
    "read": Q(conversation__unread=False),
    "starred": Q(conversation__starred=True),
    "snoozed": _SNOOZED,
}
_UNITS = {"h": "hours", "d": "days", "w": "weeks", "m": "months", "y": "years"}


def conversations(mailbox: Mailbox, condition: Q) -> QuerySet[Conversation]:
    copies = Copy.objects.filter(condition, conversation__mailbox=mailbox)
    return Conversation.objects.filter(pk__in=copies.values("conversation"))


def condition(mailbox: Mailbox, query: str) -> Q:
    """Spam and trash are left out, unless the query says where to look."""
    tree = grammar.parse(query)
    placed = any(term.operator == "in" for term in grammar.terms(tree))
    return _compile(mailbox, tree) & (_ANY if placed else _KEPT)


def labelled(*labels: Label) -> Q:
    return Q(conversation__in=ConversationLabel.objects.filter(label__in=labels).values("conversation"))


def _compile(mailbox: Mailbox, node: Node) -> Q:
    if isinstance(node, Term):
        return _OPERATORS[node.operator](mailbox, node.value)
    if isinstance(node, Not):
        return ~_compile(mailbox, node.part)
    join = operator.or_ if isinstance(node, Either) else operator.and_
    return reduce(join, [_compile(mailbox, part) for part in node.parts] or [_ANY])


def _indexed(text: str, field: str | None = None) -> Q:
    several = len(re.findall(r"[^\W_]+", text)) > 1
    found = Message.objects.filter(fulltext.matching(Message, text, field=field, phrase=several))
    return Q(message__in=found.values("pk"))


def _address(field: str, text: str) -> Q:
    """From its start if a name and @ are given, so that ann@ is not joann@."""
    return Q(**{f"{field}__{'istartswith' if '@' in text[1:] else 'icontains'}": text})


def _sender(mailbox: Mailbox, text: str) -> Q:
    if text.lower() == "me":
        return Q(outgoing=True)
    if "@" in text:
        return _address("message__sender_address", text)
    return _indexed(text, "sender_name") | _indexed(text, "sender_address")


def _recipient(*kinds: str) -> Callable[[Mailbox, str], Q]:
    def match(mailbox: Mailbox, text: str) -> Q:
        me = Q(address=mailbox.identity.address)
        who = me if text.lower() == "me" else _address("address", text) | Q(name__icontains=text)
        rows = Recipient.objects.filter(who, kind__in=kinds).values("message")
        # Only the writer may learn who had a blind copy, even by searching.
        return Q(message__in=rows.filter(~Q(kind="bcc") | me)) | Q(outgoing=True, message__in=rows)

    return match


def _filename(mailbox: Mailbox, text: str) -> Q:
    return Q(message__in=Attachment.objects.filter(name__icontains=text).values("message"))


def _anywhere(mailbox: Mailbox, text: str) -> Q:
    forwarded = Q(message__forwarded=True, message__quoted_html__icontains=text)
    return _indexed(text) | forwarded | _recipient("to", "cc")(mailbox, text) | _filename(mailbox, text)


def _label(mailbox: Mailbox, text: str) -> Q:
    def spelling(name: str) -> str:
        return re.sub(r"[\s/-]+", "-", name.casefold())

    found = [each for each in Label.tree(mailbox) if spelling(text) in map(spelling, (each.name, str(each)))]
    if not found:
        raise ValidationError(f"There is no label named “{text}”.")
    return labelled(*found)


def _choose(prefix: str, choices: dict[str, Q], text: str) -> Q:
    for spelling in (text.lower(), f"{text.lower()}s", text.lower().removesuffix("s")):
        if spelling in choices:
            return choices[spelling]
    raise ValidationError(f"“{prefix}:{text}” isn't a search. After {prefix}: use {', '.join(choices)}.")


def _has(mailbox: Mailbox, text: str) -> Q:
    labels = Q(conversation__in=ConversationLabel.objects.values("conversation"))
    choices = {"attachment": _filename(mailbox, ""), "userlabels": labels, "nouserlabels": ~labels}
    return _choose("has", choices, text)


def _day_start(text: str) -> datetime:
    today = clock.today()
    try:
        day: date = dates.parse(text, default=datetime.combine(today.replace(day=1), time())).date()
    except (ValueError, OverflowError):
        day = date.min
    if not 1900 < day.year < 3000:
        raise ValidationError(f"“{text}” isn't a date. Write it like {today:%Y/%m/%d}.")
    return timezone.make_aware(datetime.combine(day, time()))


def _ago(text: str) -> datetime:
    span = re.fullmatch(r"([0-9]{1,3})([hdwmy])", text.lower())
    if not span:
        raise ValidationError(f"“{text}” isn't a length of time. Write it like 3d, 2w, 6m or 1y.")
    return clock.now() - relativedelta(**{_UNITS[span[2]]: int(span[1])})  # type: ignore[arg-type]


_OPERATORS: dict[str, Callable[[Mailbox, str], Q]] = {
    "": _anywhere,
    "from": _sender,
    "to": _recipient("to", "cc", "bcc"),
    "cc": _recipient("cc"),
    "bcc": _recipient("bcc"),
    "subject": lambda _, text: _indexed(text, "subject"),
    "label": _label,
    "in": lambda _, text: _choose("in", PLACES, text),
    "is": lambda _, text: _choose("is", _STATES, text),
    "has": _has,
    "filename": _filename,
    "before": lambda _, text: Q(message__sent_at__lt=_day_start(text)),
    "after": lambda _, text: Q(message__sent_at__gte=_day_start(text)),
    "older_than": lambda _, text: Q(message__sent_at__lt=_ago(text)),
    "newer_than": lambda _, text: Q(message__sent_at__gte=_ago(text)),
}
