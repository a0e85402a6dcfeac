"""Staff, and the stamps that every record has."""

from datetime import datetime, timedelta
from typing import Any

import factory
from factory.django import DjangoModelFactory

from apps.workplace import clock
from apps.workplace.models import Staff
from apps.workplace.rights import Role
from seeds.dice import digits, office_moment, pick
from seeds.factories.memory import organization, staff_in
from seeds.stock import plain, stock


def _new_staff_name() -> str:
    names = stock("company/names")
    taken = {part for name in Staff.objects.values_list("name", flat=True) for part in name.split()}
    first, last = ([name for name in names[part] if name not in taken] for part in ("first", "last"))
    return f"{pick(first or names['first'])} {pick(last or names['last'])}"


def _work_address(staff: Any) -> str:
    return f"{'.'.join(map(plain, staff.name.split()))}@{organization().domain}"


def _last_change(record: Any) -> datetime:
    age = (clock.now() - record.created_at) // timedelta(days=1)
    latest: datetime = max(record.created_at, office_moment(record.owner.zone, newest=1, oldest=max(age, 1)))
    return latest


class StaffFactory(DjangoModelFactory[Staff]):
    class Meta:
        model = Staff

    name = factory.LazyFunction(_new_staff_name)
    email = factory.LazyAttribute(_work_address)
    role = Role.SALES_REP
    title = factory.LazyAttribute(lambda staff: Role(staff.role).label)
    zone = factory.LazyFunction(lambda: organization().zone)
    phone = factory.LazyFunction(lambda: digits("+1 646 555 01##"))


class RecordFactory(DjangoModelFactory[Any]):
    class Meta:
        abstract = True

    class Params:
        oldest = 900

    owner = factory.LazyFunction(lambda: pick(staff_in(Role.SALES_REP)))
    created_at = factory.LazyAttribute(lambda r: office_moment(r.owner.zone, newest=7, oldest=r.oldest))
    created_by = factory.SelfAttribute("owner")
    modified_at = factory.LazyAttribute(_last_change)
    modified_by = factory.SelfAttribute("owner")
