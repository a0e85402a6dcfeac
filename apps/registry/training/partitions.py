"""Where each family stands, and the lock on held-out."""

from collections.abc import Iterable, Sequence
from typing import cast

from django.db import transaction
from django.db.models import Max

from apps.registry.errors import BadInput
from apps.registry.models import Move, Placement
from deskgym.spec import TaskSummary
from deskgym.spec.curriculum import Placing
from deskgym.spec.task import Partition
from seeds import catalogue, split
from seeds.authoring.family import Family


class Partitions:
    """As they stand now, for one lineage or for none."""

    def __init__(self, lineage: str | None = None) -> None:
        self._placed = Placement.objects.in_bulk()
        latest = Move.objects.filter(lineage=lineage).values("task").annotate(last=Max("id")).values("last")
        self.moves = {move.task: move for move in Move.objects.filter(id__in=latest)} if lineage else {}

    def of(self, family: Family) -> Partition:
        return split.strictest(family, self.own)

    def own(self, id: str) -> Partition:
        """A lineage moves only what its team has left in train."""
        base = self.base(id)
        return cast(Partition, self.moves[id].target) if base == "train" and id in self.moves else base

    def base(self, id: str) -> Partition:
        placed, shipped = self._placed.get(id), split.shipped(id)
        if placed and placed.partition:
            return cast(Partition, placed.partition)
        # A later release may ship as held-out what this team has already trained on.
        return "train" if shipped == "held-out" and placed and placed.trained else shipped

    def trained(self, id: str) -> bool:
        return id in self._placed and self._placed[id].trained

    def summary(self, family: Family) -> TaskSummary:
        return family.summary.model_copy(update={"partition": self.of(family)})

    def within(self, patterns: Sequence[str], *wanted: Partition) -> list[Family]:
        """The matching families in these partitions. Asking for a held-out one by name is refused."""
        families = catalogue.matching(patterns)
        for pattern in patterns:
            if all(self.of(each) == "held-out" for each in catalogue.matching([pattern])):
                raise BadInput(f"{pattern} is held out, so it can't be trained on.")
        return [family for family in families if self.of(family) in wanted]


def mark_trained(families: Iterable[Family]) -> None:
    """Call it before anything is handed out. It refuses a family that has just been held out."""
    families = list(families)
    ids = {id for family in families for id in split.with_parts(family)}
    with transaction.atomic():
        _lock(ids)
        standing = Partitions()
        if held := next((family for family in families if standing.of(family) == "held-out"), None):
            raise BadInput(f"{held.id} is held out, so it can't be trained on. To measure it, use --gate.")
        Placement.objects.filter(task__in=ids, trained=False).update(trained=True)


@transaction.atomic
def place(request: Placing) -> list[TaskSummary]:
    families = catalogue.matching(request.patterns)
    _lock(id for family in families for id in split.with_parts(family))
    standing = Partitions()
    for family in families:
        if request.partition == "held-out":
            if used := next(filter(standing.trained, split.with_parts(family)), None):
                raise BadInput(f"{used} has been trained on, so {family.id} can never be held out.")
        elif standing.base(family.id) == "held-out" and not request.unlock:
            raise BadInput(f"{family.id} is held out. Once trained on, it can't return. Say --unlock.")
    Placement.objects.filter(task__in=[family.id for family in families]).update(partition=request.partition)
    return [*map(Partitions().summary, families)]


def _lock(ids: Iterable[str]) -> None:
    ordered = sorted(set(ids))
    Placement.objects.bulk_create([Placement(task=id) for id in ordered], ignore_conflicts=True)
    list(Placement.objects.select_for_update().filter(task__in=ordered).order_by("task"))
