"""What a member of staff may see. The server's own token, and an admin, see everything."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache

from django.db.models import Q, QuerySet

from apps.registry.models import Episode
from apps.registry.training.partitions import Partitions
from seeds import catalogue


def held_out() -> frozenset[str]:
    standing = Partitions()
    return frozenset(id for id, family in catalogue.listed().items() if standing.of(family) == "held-out")


def seeing_as(role: str) -> AbstractContextManager[None]:
    """Inside, held-out tasks are unknown to all but an admin, and so are their episodes and scores."""
    return nullcontext() if role in ("admin", "server") else catalogue.hiding(cache(held_out))


def unseen(task_field: str) -> Q:
    """The episodes or scores to exclude for the present caller."""
    hidden = catalogue.hidden()
    return Q() if hidden is None else Q(partition="held-out") | Q(**{f"{task_field}__in": sorted(hidden)})


def episodes() -> QuerySet[Episode]:
    return Episode.objects.exclude(unseen("instance__task"))
