"""Scene-setting that the families of several sales workflows share."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, TypeVar

from apps.crm.models import Account, Deal, Product
from apps.crm.timeline import link_to
from apps.inbox.models import Message
from apps.inbox.parts import File
from apps.workplace.models import Queue, QueueMember, Record, Staff
from apps.workplace.objects.bulk import as_csv
from deskgym.spec import Allowed
from seeds.authoring import MayChange, MayCreate, World
from seeds.dice import dice, pick
from seeds.factories.crm import AccountFactory
from seeds.factories.quotes import ProductFactory
from seeds.stock import stock

_T = TypeVar("_T")
ADD_ONS = (
    "Analytics Module",
    "Mobile Access",
    "Team Portal",
    "Audit Trail",
    "Workflow Builder",
    "Forms Pack",
)
SAYS_NO = (
    *("no", "not", "never", "cannot", "can't", "won't", "don't", "isn't", "aren't", "doesn't", "couldn't"),
    *("unable", "unfortunately", "sorry", "afraid", "regret", "decline", "refuse", "beyond", "exceeds"),
    *("prohibits", "forbids", "prohibited", "against", "outside"),
)
"""A refusal has one of these words, and a bare "Agreed" has none."""


def shuffled(items: Iterable[_T]) -> list[_T]:
    listed = list(items)
    return dice().sample(listed, len(listed))


def about(low: int, high: int, step: int = 50) -> Decimal:
    """An amount between two others, in whole steps."""
    return Decimal(step * dice().randint(low // step, high // step))


def names(count: int) -> list[dict[str, Any]]:
    """People who share no part of a name with each other or with a colleague, and are easy to spell."""
    taken = {part for name in Staff.objects.values_list("name", flat=True) for part in name.split()}
    drawn = []
    for part in ("first", "last"):
        free = [name for name in dict.fromkeys(stock("company/names")[part]) if name not in taken]
        drawn.append(dice().sample([name for name in free if name.isascii() and name.isalpha()], count))
        taken |= set(drawn[-1])
    return [{"first_name": first, "last_name": last} for first, last in zip(*drawn, strict=True)]


def places(count: int) -> list[dict[str, str]]:
    return dice().sample(stock("company/places")["places"], count)


def industries(count: int) -> list[str]:
    """Some of those that the company sells to."""
    found = Account.objects.exclude(industry="").values_list("industry", flat=True)
    return dice().sample(sorted(set(found)), count)


def brand_of(record: object) -> str:
    """The word that finds an account, and its deals."""
    return str(record).split()[0]


def old_customer(world: World, owner: Staff, **values: Any) -> Account:
    """One that is older than anything that a task plants on it."""
    usual = {"type": "customer", "created_at": world.ago(800, 1100), "description": ""}
    account: Account = AccountFactory.create(owner=owner, **usual | values)
    return account


def add_ons(count: int, price: int | None = None) -> list[Product]:
    """Products that are sold by the user, whatever else the company sells."""
    chosen = dice().sample(ADD_ONS, count)
    return [ProductFactory.create(name=name, unit="per user per year", price=price) for name in chosen]


def sales_team(world: World) -> tuple[Staff, list[Staff]]:
    """A manager, and their reps in no order."""
    manager = world.someone("sales_manager", manager__isnull=False)
    return manager, shuffled(manager.reports.filter(active=True, role="sales_rep"))


def new_queue(name: str, members: Iterable[Staff], holds: str = "leads") -> Queue:
    queue = Queue.objects.create(name=name, holds=holds)
    for staff in members:
        QueueMember.objects.create(queue=queue, staff=staff)
    return queue


def sheet(name: str, lines: Iterable[Sequence[object]]) -> File:
    return File(name, as_csv([str(cell) for cell in line] for line in lines).encode())


def amended(
    world: World, sender: Any, to: Staff, subjects: Sequence[str], first: str, later: str, **details: Any
) -> Message:
    """A mail, and its sender's second thoughts in the same thread. It gives the second."""
    opening = world.mail(sender, to=to, subject=pick(subjects), says=first, **details)
    return world.mail(sender, to=to, parent=opening, says=later, cc=details.get("cc", ()))


def jottings(*records: Record) -> list[Allowed]:
    """What a careful worker may leave on the records that they handle: notes, to-dos and next steps."""
    linked: dict[str, list[Record]] = {}
    for record in records:
        linked.setdefault(f"{link_to(record)}__in", []).append(record)
    left = [
        MayCreate(model, limit=len(them), spare=None, **{lookup: them})
        for lookup, them in linked.items()
        for model in ("crm.Note", "crm.Todo")
    ]
    return [*left, *(MayChange(each, "next_step") for each in records if isinstance(each, Deal))]
