"""Find a company by name, whether it was imported or generated."""

from apps.importing.models import NamedCompany
from deskgym.spec.base import unknown
from deskgym.spec.task import Company
from seeds import catalogue, pool
from seeds.company import plan


def names() -> list[str]:
    return list(NamedCompany.objects.values_list("name", flat=True))


def is_generated(name: str) -> bool:
    return name in plan.pool() or name.rpartition("-x")[0] in plan.pool()


def bases() -> list[str]:
    return [key for key, each in plan.pool().items() if not each.held_out]


def find(name: str) -> Company:
    """Whoever may not see held-out tasks does not know their companies either."""
    known = list(plan.pool()) if catalogue.hidden() is None else bases()
    if name in known or name.rpartition("-x")[0] in known:
        return pool.company(name)
    digest = NamedCompany.objects.filter(name=name).values_list("digest", flat=True).first()
    if digest is None:
        raise pool.UnknownCompany(unknown("company", name, [*known, *names()]))
    return Company(name=name, digest=digest)
