"""What a reply or a forward takes from the message before it."""

import re
from collections.abc import Iterable
from datetime import tzinfo
from html import escape

from apps.inbox import markup
from apps.inbox.addresses import Address, distinct
from apps.inbox.models import Message

MAX_QUOTED = 200_000


def subject_after(parent: Message, *, forwarded: bool) -> str:
    prefix, already = ("Fwd: ", r"fwd?:") if forwarded else ("Re: ", r"re:")
    return parent.subject if re.match(already, parent.subject, re.I) else (prefix + parent.subject)[:255]


def reply_addresses(parent: Message, me: str, *, everyone: bool) -> tuple[list[Address], list[Address]]:
    """To and Cc. An answer to one's own message goes to the same people again, and never to its Bcc."""
    to, cc = parent.addressed("to"), parent.addressed("cc")
    if parent.sender_address == me:
        to = distinct(to, without=[me]) or to
    else:
        to, cc = [Address(parent.reply_to) if parent.reply_to else parent.sender], to + cc
    return to, distinct(cc, without=[me, *(each.address for each in to)]) if everyone else []


def quote(parent: Message, zone: tzinfo, *, forwarded: bool) -> str:
    """The parent and its own history, as HTML."""
    moment = parent.sent_at.astimezone(zone)
    when = f"{moment:%a, %b} {moment.day}, {moment.year} at {moment.hour % 12 or 12}:{moment:%M %p}"
    body = parent.whole_html
    if len(body) > MAX_QUOTED:
        body = parent.body_html + markup.from_text("Earlier messages are left out.")
    if not forwarded:
        return f"<p>On {when}, {escape(str(parent.sender))} wrote:</p><blockquote>{body}</blockquote>"
    headers = {
        "From": str(parent.sender),
        "Date": when,
        "Subject": parent.subject,
        "To": _listed(parent.addressed("to")),
        "Cc": _listed(parent.addressed("cc")),
    }
    lines = "".join(f"<br>{name}: {escape(value)}" for name, value in headers.items() if value)
    return f"<p>---------- Forwarded message ----------{lines}</p>{body}"


def _listed(addresses: Iterable[Address]) -> str:
    return ", ".join(map(str, addresses))
