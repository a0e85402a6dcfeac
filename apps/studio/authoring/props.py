"""What clicks can't put in a scene: mail from outside, the past, look-alikes and scripted people."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import Max, Model
from django.urls import Resolver404, resolve

from apps.crm.models import Account, Contact, Deal, Lead
from apps.inbox import delivery, markup
from apps.inbox.addresses import Address
from apps.inbox.models import Conversation, Message, Thread
from apps.policies import services as wiki
from apps.policies.models import Policy
from apps.simulation.models import Character, Surroundings
from apps.workplace import clock
from apps.workplace.models import FieldChange, Record, Staff
from seeds.authoring.people import People, Script

COPIABLE = (Account, Contact, Deal, Lead)


def shown_on(page: str) -> Model | None:
    """The record, mail or policy that a page of the workplace is about."""
    path = urlsplit(page).path
    try:
        named = resolve(path, settings.WORLD_URLCONF).kwargs
    except Resolver404:
        return None
    if "slug" in named:
        return Policy.objects.filter(slug=named["slug"]).first()
    if "pk" not in named:
        return None
    if "kind" in named and not path.startswith("/mail/"):
        row: Model | None = named["kind"].model._default_manager.filter(pk=named["pk"]).first()
        return row
    sent = Message.objects.filter(state=Message.State.SENT).order_by("position")
    return sent.filter(pk=named["pk"]).first() or sent.filter(copies__conversation=named["pk"]).last()


def recast(persona: Staff) -> None:
    Surroundings.objects.update(persona=persona)


def person_at(address: str) -> Staff | Contact | None:
    known = Staff.objects.filter(email__iexact=address).first()
    return known or Contact.objects.filter(email__iexact=address).first()


def deliver(
    *, sender: str, name: str, to: Sequence[str], cc: Sequence[str], at: datetime, read: bool, **letter: Any
) -> Message:
    _require_past(at)
    if (parent := letter.get("parent")) and at < parent.sent_at:
        raise ValidationError({"at": "A reply can't be older than the mail that it answers."})
    person = person_at(sender)
    origin = person if isinstance(person, Staff) else _addressed(sender, name)
    letter |= {"to": [*map(_addressed, to)], "cc": [*map(_addressed, cc)]}
    message = delivery.deliver(sender=origin, at=at, **letter)
    if read:
        message.copies.update(opened=True)
        Conversation.objects.filter(copies__message=message).update(unread=False)
    return message


def reword(message: Message, *, subject: str, text: str) -> None:
    html = markup.from_text(text)
    Message.objects.filter(pk=message.pk).update(
        subject=subject, body_html=html, body_text=markup.to_text(html)
    )
    if message.parent_id is None:
        Thread.objects.filter(pk=message.thread_id).update(subject=subject)


def backdate(row: Record | Message, at: datetime) -> None:
    _require_past(at)
    if isinstance(row, Message):
        Message.objects.filter(pk=row.pk).update(sent_at=at)
        for conversation in Conversation.objects.filter(copies__message=row):
            last = conversation.copies.aggregate(last=Max("message__sent_at"))["last"]
            Conversation.objects.filter(pk=conversation.pk).update(last_at=last)
        return
    type(row).with_binned.filter(pk=row.pk).update(created_at=min(at, row.created_at), modified_at=at)
    FieldChange.objects.filter(record_id=row.pk, at__gt=at).update(at=at)


def look_alike(original: Record, **differences: Any) -> Record:
    """It keeps the original's dates, so that its age gives nothing away."""
    values = {field.attname: getattr(original, field.attname) for field in original._meta.concrete_fields}
    twin = type(original)(**values | {"id": None})
    for name, value in differences.items():
        setattr(twin, name, value)
    twin.save()
    return twin


def script(persona: Staff, address: str, *, minutes: int, requester: bool, **fact: Any) -> None:
    person = person_at(address)
    if person is None or person == persona:
        raise ValidationError({"who": "Pick a contact, or a colleague other than the persona."})
    if requester:
        Character.objects.update(requester=False)
    known = Character.objects.filter(address=address.lower()).first()
    scripted = Script(known) if known else People(persona).script(person)
    character = Character.objects.filter(pk=scripted.character.pk)
    character.update(delay=minutes, requester=requester or bool(known and known.requester))
    scripted.knows(**fact)


def write_policy(page: Policy | None, **values: Any) -> Policy:
    if page:
        return wiki.edit_page(page.owner, page, body=values["body"])
    admin = Staff.objects.filter(role="ops_admin", active=True).first()
    if admin is None:
        raise ValidationError("This company has no admin who could write a page.")
    return wiki.write_page(admin, effective=clock.today(), **values)


def _addressed(address: str, name: str = "") -> Address:
    known = person_at(address) or Lead.objects.filter(email__iexact=address).first()
    return Address(address, name or (known.name if known else ""))


def _require_past(at: datetime) -> None:
    if at > clock.now():
        raise ValidationError({"at": "That is in the scene's future. Pick an earlier moment."})
