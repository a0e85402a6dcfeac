"""Keep the editions of each published task, and show the latest to the catalogue."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache

from django.db import IntegrityError, connection, transaction
from django.db.models import Max

from apps.registry import traces
from apps.registry.errors import BadInput
from apps.registry.library.models import StoredTask
from apps.registry.models import Episode, Footprint, Instance, Placement
from deskgym.spec.taskfile import TaskFile
from seeds import catalogue
from seeds.company.plan import pool
from seeds.filed import Filed

TRIAL = "draft."


class Shelf:
    """What the catalogue asks for tasks that are not code."""

    _exists = False

    def listed(self) -> dict[str, Filed]:
        return self._latest(listed=True)

    def find(self, id: str) -> Filed | None:
        return None if "\0" in id else self._latest(task=id).get(id)

    def _latest(self, **where: object) -> dict[str, Filed]:
        # A management command may read the catalogue before any server has made the registry.
        self._exists = self._exists or StoredTask._meta.db_table in connection.introspection.table_names()
        if not self._exists:
            return {}
        latest = StoredTask.objects.filter(**where).values("task").annotate(last=Max("id"), when=Max("at"))
        return {row["task"]: _family(row["last"], row["when"]) for row in latest}


@lru_cache(maxsize=4096)
def _family(pk: int, when: datetime) -> Filed:
    """The key of a row that was rolled back can come again, but not its moment."""
    return Filed.of(TaskFile.model_validate_json(StoredTask.objects.get(pk=pk).document))


def latest(id: str) -> StoredTask | None:
    return StoredTask.objects.filter(task=id, listed=True).order_by("-number").first()


def check_id(id: str) -> None:
    if id in catalogue.catalogue():
        raise BadInput(f"{id} is a family in code. Give this task another id.")
    if id in (catalogue.hidden() or ()):
        raise BadInput(f"The id {id} is taken. Give this task another.")
    if id.startswith(TRIAL):
        raise BadInput(f"Ids that start with {TRIAL} are kept for drafts. Give this task another id.")


def check(file: TaskFile) -> None:
    """Raise unless each variant's scene can be set, and its checks can be graded."""
    family = Filed.of(file)
    for seed, variant in enumerate(file.variants):
        catalogue.instantiate(family, seed, variant.company, variant.skin)


def publish(file: TaskFile, *, by: str = "", origin: str = "", follows: int | None = None) -> StoredTask:
    """Add an edition, unless nothing has changed. `follows` is the one that must be the latest, or 0."""
    check_id(file.id)
    check(file)
    document = file.model_dump_json()
    try:
        with transaction.atomic():
            last = latest(file.id)
            number = last.number if last else 0
            if follows == 0 and last:
                raise BadInput(f"There is already a task {file.id}. Give this one another id.")
            if follows is not None and follows != number:
                raise BadInput(f"{file.id} has been published again since this draft was made from it.")
            if last and last.document == document:
                return last
            _hold_out_with_its_company(file)
            origin = origin or (last.origin if last else "")
            return StoredTask.objects.create(
                task=file.id, number=number + 1, document=document, by=by, origin=origin
            )
    except IntegrityError:
        raise BadInput(f"Someone else has just published {file.id}.") from None


def _hold_out_with_its_company(file: TaskFile) -> None:
    held = {name for name, plan in pool().items() if plan.held_out}
    if any(variant.company.name.partition("-x")[0] in held for variant in file.variants):
        if catalogue.hidden() is not None:
            raise BadInput("Only an admin can add a task in a held-out company.")
        placement, _ = Placement.objects.get_or_create(task=file.id)
        if placement.trained:
            raise BadInput(f"{file.id} has been trained on, so it can't move to a held-out company.")
        placement.partition = "held-out"
        placement.save()


@contextmanager
def on_trial(file: TaskFile) -> Iterator[str]:
    """Give the id under which the task can be played for now. No list shows it, and it leaves nothing."""
    id = f"{TRIAL}{secrets.token_hex(8)}"
    document = file.model_copy(update={"id": id}).model_dump_json()
    row = StoredTask.objects.create(task=id, number=1, document=document, listed=False)
    try:
        yield id
    finally:
        with transaction.atomic():
            # One that is still live is left to expire, with the instance that it needs.
            played = Episode.objects.filter(instance__task=id).exclude(status="live")
            traces.discard(played.values_list("id", flat=True))
            played.delete()
            Instance.objects.filter(task=id, episodes=None).delete()
            Footprint.objects.filter(task=id).delete()
            row.delete()
