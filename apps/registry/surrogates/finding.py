"""Find a surrogate, and its heads, by name."""

from collections.abc import Sequence
from hashlib import sha256

from apps.registry.errors import BadInput
from apps.registry.models import Episode
from apps.registry.surrogates.models import Head, Surrogate
from deskgym.spec.base import unknown
from deskgym.spec.rubric import Criterion
from deskgym.spec.surrogates import PREFIX
from graders.judging.material import Material
from graders.judging.rubrics import version_of

OUTCOME = Criterion(id="outcome", text="The writing leads to the real outcome that is wanted.", weight=1)


def named(name: str) -> Surrogate:
    found = Surrogate.objects.filter(name=name).first() if "\0" not in name else None
    if found is None:
        known = Surrogate.objects.values_list("name", flat=True)
        raise BadInput(f"{unknown('surrogate', name, known)} `deskgym surrogate fit` makes one.")
    return found


def real_judge(judge: str) -> str:
    """The judge that a surrogate stands before. Any other is its own."""
    return named(judge.removeprefix(PREFIX)).judge if judge.startswith(PREFIX) else judge


def heads(surrogate: Surrogate, criteria: Sequence[Criterion]) -> dict[str, Head]:
    """By the criterion's id. One that is new, or reworded, starts aside."""
    wanted = {(each.id, "" if each == OUTCOME else version_of(each)) for each in criteria}
    rows = surrogate.heads.defer("weights").filter(version__in=[version for _, version in wanted])
    if missing := wanted - {(head.criterion, head.version) for head in rows}:
        new = [Head(surrogate=surrogate, criterion=id, version=version) for id, version in sorted(missing)]
        Head.objects.bulk_create(new, ignore_conflicts=True)
        rows = rows.all()
    return {head.criterion: head for head in rows}


def mark_of(episode: Episode, material: Material) -> str:
    """Rollouts of a group that write the same are one piece of evidence.

    The checkpoint is part of it, so that training can't settle on a text that is never checked.
    """
    instance = episode.instance
    made_of = (instance.task, instance.seed, episode.checkpoint, material.digest)
    return sha256(repr(made_of).encode()).hexdigest()
