"""Build each company of the pool once, when it is first needed."""

import hashlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from django.utils import timezone

from apps.episodes import companies
from deskgym.paths import SERVER_ROOT
from deskgym.spec.control import Build
from deskgym.spec.task import Company
from seeds.company import STAGES
from seeds.company.plan import Plan, plan_for, pool
from seeds.company.plan import UnknownCompany as UnknownCompany
from seeds.dice import seeded
from seeds.factories.memory import remembering

RECIPE = (
    *(f"seeds/{name}.py" for name in ("dice", "policies", "pool", "stock", "company/**/*", "factories/**/*")),
    *(f"fixtures/{name}/**/*.*" for name in ("company", "mail", "policies")),
)

_under_way: dict[str, Build] = {}


def name_for(seed: int, *, held_out: bool = False) -> str:
    names = [key for key, plan in pool().items() if plan.held_out == held_out]
    return names[seed % len(names)]


def company(name: str) -> Company:
    plan = plan_for(name)
    name = plan.key

    def write_digest(path: Path) -> None:
        try:
            _report(name, "Tables", 0)
            digest = build(plan, partial(_report, name))
            _report(name, "Search indexes", len(STAGES) + 1)
            companies.prepared(digest)
        finally:
            del _under_way[name]
        path.write_text(digest)

    digest = companies.cached(f"company-{name}-{_recipe_version()}.txt", write_digest).read_text()
    companies.share(digest)
    return Company(name=name, digest=digest)


def builds() -> list[Build]:
    return list(_under_way.copy().values())


def build(plan: Plan, report: Callable[[str, int], None] = lambda stage, done: None) -> str:
    """Generate a company afresh, pin it, and give its digest."""

    def fill() -> None:
        for done, (stage, write) in enumerate(STAGES, start=1):
            report(stage, done)
            # A stream for each stage, so that a change to one leaves the others' draws alone.
            with seeded(f"{plan.key}:{stage}"), remembering():
                write(plan)

    with timezone.override(plan.zone):
        return companies.create(fill, salt=plan.key, now=plan.now)


def _report(name: str, stage: str, done: int) -> None:
    _under_way[name] = Build(company=name, stage=stage, done=done, total=len(STAGES) + 2)


@cache
def _recipe_version() -> str:
    digest = hashlib.sha256(companies.schema_version().encode())
    for path in sorted(path for pattern in RECIPE for path in SERVER_ROOT.glob(pattern)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
