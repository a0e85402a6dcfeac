"""What a member of staff may see. The server's own token, and an admin, see everything."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Replace

from apps.registry.models import Criterion, Episode, Instance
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


def criteria() -> QuerySet[Criterion]:
    """A criterion's words can give its task away, so it is known only if some task in sight has them."""
    hidden = catalogue.hidden()
    if hidden is None:
        return Criterion.objects.all()
    words: Cast | Replace = Cast(KT("document__text"), TextField())
    for plain, in_json in (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n")):
        words = Replace(words, Value(plain), Value(in_json), output_field=TextField())
    having = Instance.objects.exclude(task__in=sorted(hidden)).filter(document__contains=OuterRef("words"))
    return Criterion.objects.alias(words=words).filter(Exists(having))
