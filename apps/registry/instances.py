"""Generate each concrete task once, and keep it."""

import hashlib
from functools import cache, lru_cache
from pathlib import Path

from django.conf import settings

from apps.importing import companies
from apps.registry.errors import BadInput
from apps.registry.models import Criterion, Instance
from apps.registry.training.partitions import Partitions
from apps.workplace.skins import SKINS
from deskgym.paths import SERVER_ROOT
from deskgym.spec import Task
from deskgym.spec.base import unknown
from deskgym.spec.task import Company
from graders.judging.rubrics import version_of
from seeds import catalogue, discovery, pool
from seeds.authoring.family import Family
from seeds.filed import Filed

_READ_BY_FAMILIES = (".py", ".yaml", ".yml", ".md", ".txt", ".csv")


def key_for(task: str, seed: int, company: str | None = None, skin: str | None = None) -> str:
    """The key of the stored instance, which is generated if it is new."""
    family = catalogue.find(task)
    variant = family.file.chosen(seed)[0] if isinstance(family, Filed) else None
    look = skin or (variant.skin if variant else catalogue.skin_for(seed))
    if look not in SKINS:
        raise BadInput(unknown("skin", look, SKINS))
    if variant:
        if company and company != variant.company.name:
            raise BadInput(f"{task} was authored in {variant.company.name}, so it can't be set in {company}.")
        return pinned_key(family, seed, variant.company, look)
    name = company or pool.name_for(seed, held_out=Partitions().of(family) == "held-out")
    return pinned_key(family, seed, companies.find(name), look)


def pinned_key(family: Family, seed: int, company: Company, skin: str) -> str:
    made_of = f"{_code()} {catalogue.salt_of(family.id, seed)} {family.summary.version} {company} {skin}"
    made_of += f" {family.fingerprint}" if isinstance(family, Filed) else ""
    key = hashlib.sha256(made_of.encode()).hexdigest()
    if not Instance.objects.filter(key=key).exists():
        store(key, catalogue.instantiate(family, seed, company, skin))
    return key


def salt_mark() -> str:
    return settings.SALT and hashlib.sha256(settings.SALT.encode()).hexdigest()[:12]


def store(key: str, task: Task) -> None:
    row = Instance(
        key=key,
        task=task.id,
        version=task.version,
        seed=task.seed,
        salt=salt_mark(),
        document=task.model_dump_json(),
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
    ours = ("seeds/**/*.py", "apps/**/*.py", "fixtures/**/*.*")
    paths = {path for pattern in ours for path in SERVER_ROOT.glob(pattern)}
    # Beside a user's family may lie the rubrics and texts that it reads.
    folders = {Path(file).parent for each in discovery.modules() if (file := getattr(each, "__file__", None))}
    paths |= {path for folder in folders for path in folder.glob("*.*") if path.suffix in _READ_BY_FAMILIES}
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()
