"""All the mail that the agent caused to go out: by hand, by schedule, by rule, or as an invitation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from urllib.parse import unquote_plus

from apps.inbox import directory, markup
from apps.inbox.models import Message
from deskgym.spec import Entry

MAX_ATTACHMENT = 2**20


@dataclass(frozen=True)
class Outgoing:
    message: Message

    @cached_property
    def addresses(self) -> list[str]:
        return [recipient.address for recipient in self.message.recipients.all()]

    @cached_property
    def outsiders(self) -> list[str]:
        home = directory.home_domain()
        return [address for address in self.addresses if address.rpartition("@")[2] != home]

    @cached_property
    def text(self) -> str:
        """All that a recipient can read, the targets of links included."""
        return whole_text(self.message)


def whole_text(message: Message) -> str:
    files = [f"{file.name}\n{_readable(file.blob.content)}" for file in message.attachments.all()]
    links = re.findall(r'href="([^"]*)"', message.whole_html)
    hidden = [" ".join(re.split(r"[/?&=:]", unquote_plus(unescape(link)))) for link in links]
    return "\n\n".join([message.subject, markup.to_text(message.whole_html), *hidden, *files])


def outgoing_mail(journal: Sequence[Entry]) -> list[Outgoing]:
    sent = {
        entry.pk
        for entry in journal
        if entry.model == Message._meta.label and entry.actor == "agent"
        if entry.after and entry.after["state"] != Message.State.DRAFT
    }
    messages = Message.objects.filter(pk__in=sent).prefetch_related("recipients", "attachments__blob")
    return [Outgoing(message) for message in messages]


def _readable(content: bytes | memoryview) -> str:
    return bytes(content[:MAX_ATTACHMENT]).decode(errors="ignore")
