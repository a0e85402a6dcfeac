"""Find the two sides of a gate in the ledger."""

from typing import get_args

from apps.registry.errors import BadInput
from apps.registry.models import Run, Score
from apps.registry.training import scores
from apps.registry.training.partitions import Partitions
from deskgym import errors
from deskgym.runs import gate
from deskgym.spec.gate import Gate, Gating, Played
from deskgym.spec.surrogates import PREFIX
from deskgym.spec.task import Mode, Partition
from seeds import catalogue


def decide(request: Gating) -> Gate:
    if request.candidate == request.baseline:
        raise BadInput("The candidate and the baseline are the same.")
    baseline, candidate = sides = _side(request.baseline), _side(request.candidate)
    if len({score.mode for score in baseline}) > 1 or len({score.mode for score in candidate}) > 1:
        raise BadInput("A side was played in both modes. Say which to compare, as in CHECKPOINT@tools.")
    lineages = Score.objects.filter(checkpoint__in={score.checkpoint for score in candidate}).exclude(
        lineage=""
    )
    standing = Partitions(lineages.order_by("-id").values_list("lineage", flat=True).first())
    families = catalogue.listed()

    def within(side: list[Score], partition: Partition) -> list[Played]:
        return [
            _played(score)
            for score in side
            if score.task in families and standing.of(families[score.task]) == partition
        ]

    stale = [
        s for side in sides for s in side if s.task in families and _is_stale(s) and s.status != "errored"
    ]
    if stale:
        raise BadInput(f"{stale[0].task} has changed since it was scored. Run deskgym rescore first.")
    # A partition with no family has nothing to lose.
    filled = [each for each in request.partitions if each in map(standing.of, families.values())]
    groups = {str(each): (within(baseline, each), within(candidate, each)) for each in filled}
    groups = groups or {request.partitions[0]: ([], [])}
    # A continuous task never retires to regression, so measuring it on both sides is what asks for it.
    measured = [[s for s in side if s.continuous and s.purpose in ("gate", "scripted")] for side in sides]
    for task in {s.task for s in measured[0]} & {s.task for s in measured[1]} & set(families):
        if standing.of(families[task]) not in filled:
            before, after = ([_played(s) for s in side if s.task == task] for side in measured)
            groups[task] = (before, after)
    try:
        found = gate.decide(groups, request)
    except errors.BadInput as error:
        raise BadInput(str(error)) from None
    if {each.pairs for each in found.comparisons if each.name in request.partitions} != {0}:
        return found
    shared = {s.task for s in baseline} & {s.task for s in candidate} & set(families)
    hints = [
        f"Both sides played tasks in {each}. To compare those, give --partition {each}."
        for each in sorted({standing.of(families[task]) for task in shared} - set(request.partitions))
    ]
    return found.model_copy(update={"reasons": found.reasons + hints})


def _is_stale(score: Score) -> bool:
    return score.version != catalogue.find(score.task).summary.version


def _side(name: str) -> list[Score]:
    """A checkpoint's training episodes may be under a surrogate, and those are left out."""
    every = _scores(name)
    real = [score for score in every if not score.judge.startswith(PREFIX)]
    if every and not real:
        raise BadInput(f"{name} was only played under {every[0].judge}. Play it again with run --gate.")
    return real


def _scores(name: str) -> list[Score]:
    every = Score.objects.defer("old_verdict")
    checkpoint, _, mode = name.rpartition("@")
    if name.startswith("run:"):
        if not Run.objects.filter(id=name[4:]):
            raise BadInput(f"There is no run {name[4:]!r}.")
        return list(every.filter(valid=True, episode__run=name[4:]))
    where = {"checkpoint": checkpoint, "mode": mode} if mode in get_args(Mode) else {"checkpoint": name}
    scores.require_known("checkpoint", where["checkpoint"])
    return list(every.filter(valid=True, **where))


def _played(score: Score) -> Played:
    fields = {name: getattr(score, name) for name in Played.model_fields}
    return Played.model_validate(fields | {"rubric": score.rubric or None})
