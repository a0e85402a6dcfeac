"""What the writers share: the mask, the staff, and what has been made."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.utils import timezone

from apps.importing.batch import Batch
from apps.importing.masking.addresses import is_role
from apps.importing.masking.mask import Mask
from apps.importing.models import ImportedCase
from apps.inbox.addresses import Address
from apps.inbox.models import Mailbox
from apps.workplace.models import Row, Staff
from apps.workplace.rights import Role
from apps.workplace.transactions import writing
from deskgym.spec.importing import Sample
from seeds.stock import plain

_Row = TypeVar("_Row", bound=Row)


class Office:
    def __init__(self, mask: Mask, batch: Batch) -> None:
        self.mask, self.batch, self.memory, self.home = mask, batch, mask.names.memory, mask.addresses.home
        self.cases: list[ImportedCase] = []
        self.samples: list[Sample] = []
        self._seen: Counter[int] = Counter()

    @contextmanager
    def item(self, where: str) -> Iterator[None]:
        """One message, event or row, which is written whole or skipped."""
        try:
            with writing():
                yield
        except ValidationError as error:
            self.batch.skip(where, " ".join(error.messages))

    def recall(self, model: type[_Row], key: str) -> _Row | None:
        """The row that this import, or an earlier one, made under a key."""
        pk = self.memory.get(f"{model._meta.label} {key}")
        return model._base_manager.filter(pk=int(pk)).first() if pk else None

    def remember(self, row: Row, *keys: str) -> None:
        for key in keys:
            self.memory.put(f"{row._meta.label} {key}", str(row.pk))

    def refuse_twice(self, model: type[Row], key: str) -> None:
        if self.recall(model, key):
            raise ValidationError("It has been imported already, or repeats an earlier one.")

    def moved(self, moment: datetime) -> datetime:
        """At the same time on the office's clock."""
        return timezone.localtime(moment) + self.mask.moved_by

    def moved_day(self, day: date) -> date:
        return day + self.mask.moved_by

    def party(self, original: Address) -> Address:
        address = self.mask.note("email", original.address, self.mask.addresses.address(original.address))
        return Address(address, self.mask.name(original.name)[:120])

    def colleague(self, party: Address, role: str = Role.SALES_REP) -> Staff | None:
        """The member of staff behind a stand-in, who is hired if they are new."""
        if party.domain != self.home.domain or is_role(party.address):
            return None
        staff = Staff.objects.filter(email=party.address).first() or self._hire(party.address, role)
        self._seen[staff.pk] += 1
        return staff

    def named(self, name: str, role: str) -> Staff | None:
        local = ".".join(filter(None, map(plain, name.split())))
        return self.colleague(Address(f"{local}@{self.home.domain}"), role) if local else None

    def keeper(self, role: str = "") -> Staff:
        """Who has what names nobody: the colleague who has appeared most, or else one of the role."""
        if self._seen and not role:
            return Staff.objects.get(pk=self._seen.most_common(1)[0][0])
        staff = Staff.objects.filter(active=True)
        pk = self.memory.get(key := f"keeper {role}") or 0
        found = staff.filter(pk=pk).first() or staff.filter(role=role or Role.SALES_REP).first() or staff[0]
        self.memory.put(key, str(found.pk))
        return found

    def wait(self, kind: str, title: str, workflow: str, persona: Staff, page: str) -> None:
        self.cases.append(
            ImportedCase(
                kind=kind,
                title=title[:255],
                workflow=workflow,
                persona=persona.pk,
                persona_name=persona.name,
                page=page,
            )
        )

    def show(self, title: str, text: str) -> None:
        if text:
            self.samples.append(Sample(title=title, text=text))

    def _hire(self, address: str, role: str) -> Staff:
        peer = self.keeper(role)
        name = address.partition("@")[0].replace(".", " ").title()
        staff = Staff.objects.create(
            name=name,
            email=address,
            role=role,
            title=peer.title,
            department=peer.department,
            manager=peer.manager,
            zone=timezone.get_current_timezone_name(),
            phone=self.mask.numbers.phone(str(self.memory.draw(address))),
        )
        Mailbox.objects.create(
            owner=staff, signature=f"{name}\n{staff.title}, {self.home.name}\n{staff.phone}"
        )
        return staff
