"""Build each company of the pool once, when it is first needed."""

import hashlib
from functools import cache
from pathlib import Path

from django.utils import timezone

from apps.episodes import companies
from deskgym.paths import SERVER_ROOT
from deskgym.spec.base import unknown
from deskgym.spec.control import Build
from deskgym.spec.task import Company
from seeds.company import STAGES
from seeds.company.plan import Plan, pool
from seeds.dice import seeded

RECIPE = ("seeds/company/**/*.py", "seeds/factories/**/*.py", "seeds/dice.py", "fixtures/**/*.*")

_under_way: dict[str, Build] = {}


class UnknownCompany(LookupError):
    pass


def name_for(seed: int) -> str:
    names = list(pool())
    return names[seed % len(names)]


def company(name: str) -> Company:
    if name not in pool():
        raise UnknownCompany(unknown("company", name, pool()))

    def write_digest(path: Path) -> None:
        path.write_text(build(pool()[name]))

    _under_way.setdefault(name, Build(company=name, stage="Tables", done=0, total=len(STAGES) + 1))
    try:
        digest = companies.cached(f"company-{name}-{_recipe_version()}.txt", write_digest).read_text()
        companies.prepared(digest)
    finally:
        _under_way.pop(name, None)
    return Company(name=name, digest=digest)


def builds() -> list[Build]:
    return list(_under_way.copy().values())


def build(plan: Plan) -> str:
    """Generate a company afresh, pin it, and give its digest."""

    def fill() -> None:
        for done, (stage, write) in enumerate(STAGES, start=1):
            if plan.key in _under_way:
                _under_way[plan.key] = Build(company=plan.key, stage=stage, done=done, total=len(STAGES) + 1)
            # A stream for each stage, so that a change to one leaves the others' draws alone.
            with seeded(f"{plan.key}:{stage}"):
                write(plan)

    with timezone.override(plan.zone):
        return companies.create(fill, salt=plan.key, now=plan.now)


@cache
def _recipe_version() -> str:
    digest = hashlib.sha256(companies.schema_version().encode())
    for path in sorted(path for pattern in RECIPE for path in SERVER_ROOT.glob(pattern)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
