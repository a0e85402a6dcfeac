"""Find a company by name, whether it was imported or generated."""

from apps.importing.models import NamedCompany
from deskgym.spec.base import unknown
from deskgym.spec.task import Company
from seeds import pool
from seeds.company import plan


def names() -> list[str]:
    return list(NamedCompany.objects.values_list("name", flat=True))


def is_generated(name: str) -> bool:
    return name in plan.pool() or name.rpartition("-x")[0] in plan.pool()


def bases() -> list[str]:
    return [key for key, each in plan.pool().items() if not each.held_out]


def find(name: str) -> Company:
    if is_generated(name):
        return pool.company(name)
    digest = NamedCompany.objects.filter(name=name).values_list("digest", flat=True).first()
    if digest is None:
        raise pool.UnknownCompany(unknown("company", name, [*plan.pool(), *names()]))
    return Company(name=name, digest=digest)
