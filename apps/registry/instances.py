"""Generate each concrete task once, and keep it."""

import hashlib
from functools import cache, lru_cache
from pathlib import Path

from apps.registry.models import Criterion, Instance
from apps.workplace.skins import SKINS
from deskgym.paths import SERVER_ROOT
from deskgym.spec import Task
from deskgym.spec.base import unknown
from graders.judging.rubrics import version_of
from seeds import catalogue, discovery, pool


class BadInput(ValueError):
    pass


def key_for(task: str, seed: int, company: str | None = None, skin: str | None = None) -> str:
    """The key of the stored instance, which is generated if it is new."""
    family, look = catalogue.find(task), skin or catalogue.skin_for(seed)
    if look not in SKINS:
        raise BadInput(unknown("skin", look, SKINS))
    pinned = pool.company(company or pool.name_for(seed))
    key = hashlib.sha256(
        f"{_code()} {task} {family.summary.version} {seed} {pinned} {look}".encode()
    ).hexdigest()
    if not Instance.objects.filter(key=key).exists():
        store(key, catalogue.instantiate(family, seed, pinned, look))
    return key


def store(key: str, task: Task) -> None:
    row = Instance(
        key=key, task=task.id, version=task.version, seed=task.seed, document=task.model_dump_json()
    )
    Instance.objects.bulk_create([row], ignore_conflicts=True)
    criteria = task.rubric.criteria if task.rubric else []
    known = [Criterion(version=version_of(each), document=each.model_dump()) for each in criteria]
    Criterion.objects.bulk_create(known, ignore_conflicts=True)


@lru_cache(maxsize=512)
def load(key: str) -> Task:
    return Task.model_validate_json(Instance.objects.get(key=key).document)


@cache
def _code() -> str:
    """A family calls factories, moves and services, so a change to any of them may change its tasks."""
    digest = hashlib.sha256()
    for path in sorted(
        p
        for pattern in ("seeds/**/*.py", "apps/**/*.py", "fixtures/**/*.*")
        for p in SERVER_ROOT.glob(pattern)
    ):
        digest.update(path.read_bytes())
    for module in discovery.modules():
        # Beside a user's family may lie the rubrics and texts that it reads.
        beside = (
            Path(module.__file__).parent.glob("*.*")
            if getattr(module, "__file__", None) and module.__file__
            else []
        )
        for path in sorted(
            each for each in beside if each.suffix in (".py", ".yaml", ".yml", ".md", ".txt", ".csv")
        ):
            digest.update(path.read_bytes())
    return digest.hexdigest()
