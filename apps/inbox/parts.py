"""A message's recipients and attachments."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from apps.inbox import addresses, directory
from apps.inbox.addresses import Address
from apps.inbox.models import Attachment, Message, Recipient
from apps.workplace.models import Blob, Staff

MAX_RECIPIENTS = 100
MAX_FILES = 20
MAX_FILES_MB = 5


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


Party = Address | Staff | str
Parties = Party | Iterable[Party]
Attachable = File | Attachment


def listed(parties: Parties) -> list[Address]:
    """People, addresses, or text with any number of addresses in it."""
    if isinstance(parties, Address):
        return [parties]
    if isinstance(parties, Staff):
        return [Address(parties.email, parties.name)]
    if isinstance(parties, str):
        return addresses.parse(parties)
    return addresses.distinct(each for party in parties for each in listed(party))


def set_recipients(message: Message, by_kind: Mapping[str, Sequence[Address]]) -> None:
    """Make these the only recipients. An address given twice keeps its first kind."""
    wanted: dict[str, tuple[str, str]] = {}
    for kind, given in by_kind.items():
        for each in given:
            if len(each.address) > addresses.MAX_ADDRESS:
                raise ValidationError(
                    {kind: f"An address can have up to {addresses.MAX_ADDRESS} characters."}
                )
            wanted.setdefault(each.address, (kind, each.name))
    if len(wanted) > MAX_RECIPIENTS:
        raise ValidationError({"to": f"A message can have up to {MAX_RECIPIENTS} recipients."})
    known = directory.people([address for address, (_, name) in wanted.items() if not name])
    message.recipients.exclude(address__in=wanted).delete()
    for position, (address, (kind, name)) in enumerate(wanted.items()):
        name = name or (known[address].name if address in known else "")
        values = {"kind": kind, "name": name, "position": position}
        Recipient.objects.update_or_create(message=message, address=address, defaults=values)


def set_attachments(message: Message, files: Sequence[Attachable]) -> None:
    """Make these the only attachments."""
    if len(files) > MAX_FILES:
        raise ValidationError({"files": f"A message can have up to {MAX_FILES} attachments."})
    if sum(map(_size, files)) > MAX_FILES_MB * 2**20:
        raise ValidationError({"files": f"Attachments can add up to {MAX_FILES_MB} MB."})
    kept = []
    for file in files:
        blob = file.blob_id if isinstance(file, Attachment) else Blob.of(file.content).pk
        name = " ".join(file.name.split())[-160:] or "attachment"
        row, _ = message.attachments.get_or_create(name=name, blob_id=blob, defaults={"size": _size(file)})
        kept.append(row.pk)
    message.attachments.exclude(pk__in=kept).delete()


def _size(file: Attachable) -> int:
    return file.size if isinstance(file, Attachment) else len(file.content)
