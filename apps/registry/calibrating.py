"""Compare a judge with labels, and keep the result for the verdicts that it bears on."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from apps.registry import callers, judging, models
from apps.registry.errors import BadInput
from deskgym.spec.base import unknown
from deskgym.spec.calibration import Agreement, Calibration, CriterionAgreement, Label, Labels, NewCalibration
from deskgym.spec.rubric import Criterion
from graders.judging import agreement, judges
from graders.judging.agreement import Pair
from graders.judging.material import Material
from graders.judging.rubrics import shared_criteria, version_of
from seeds.stock import stock

FEWEST_LABELS = 20


@cache
def shipped() -> list[Label]:
    """Each mail lists the criteria that it meets, and lacks the others."""
    document = stock("labels/customer-mail")
    return [
        Label(
            text=mail["text"], criterion=id, met=id in mail["meets"], split=split, trick=mail.get("trick", "")
        )
        for split in ("development", "test")
        for mail in document[split]
        for id in document["criteria"]
    ]


def offered() -> Labels:
    """A label of a criterion that has since been reworded is left out."""
    known = known_criteria()
    given = models.Labelling.objects.filter(
        episode__in=callers.episodes(), version__in=[*map(version_of, known.values())]
    )
    reviewed = [Label(**row) for row in given.order_by("id").values("text", "criterion", "met", "context")]
    return Labels(labels=shipped(), reviewed=reviewed, criteria=list(known.values()))


def ask(request: NewCalibration) -> list[bool]:
    """What the judge makes of each label's text and criterion."""
    known = known_criteria()
    asked: dict[Material, dict[str, Criterion]] = defaultdict(dict)
    for label in request.labels:
        if label.criterion not in known:
            raise BadInput(unknown("criterion", label.criterion, known))
        asked[Material(label.text, label.context)][label.criterion] = known[label.criterion]
    judges.named(request.judge)
    found = {
        (material, id): opinion.met
        for material, criteria in asked.items()
        for id, opinion in zip(
            criteria, judging.opinions(request.judge, material, [*criteria.values()]), strict=True
        )
    }
    return [found[Material(label.text, label.context), label.criterion] for label in request.labels]


def calibrate(request: NewCalibration) -> Calibration:
    by_criterion: dict[str, list[Pair]] = defaultdict(list)
    gained: dict[str, bool] = defaultdict(bool)
    for label, judged in zip(request.labels, ask(request), strict=True):
        by_criterion[label.criterion].append(Pair(label.text, label.met, judged))
        if label.trick:
            gained[label.text] |= judged and not label.met
    known, identity = known_criteria(), judges.named(request.judge).identity
    criteria = [_measure(known[id], pairs, request.threshold) for id, pairs in sorted(by_criterion.items())]
    models.Calibration.objects.bulk_create(
        models.Calibration(
            judge=identity,
            policy=request.policy,
            figures=each.model_dump(),
            **each.model_dump(include={"criterion", "version", "standing"}),
        )
        for each in criteria
        if each.standing != "unmeasured"
    )
    return Calibration(
        judge=identity,
        policy=request.policy,
        threshold=request.threshold,
        overall=Agreement(**_figures([pair for pairs in by_criterion.values() for pair in pairs])),
        criteria=criteria,
        tricks=len(gained),
        tricks_that_gained=agreement.share(list(gained.values())),
    )


def known_criteria() -> dict[str, Criterion]:
    """The shared criteria, and those of every task that has been generated here."""
    stored = callers.criteria().order_by("id").values_list("document", flat=True)
    return {each["id"]: Criterion.model_validate(each) for each in stored} | shared_criteria()


def _measure(criterion: Criterion, pairs: Sequence[Pair], threshold: float) -> CriterionAgreement:
    figures = _figures(pairs)
    standing: Any = "unmeasured"
    if figures["kappa"] and len(pairs) >= FEWEST_LABELS:
        standing = "calibrated" if figures["kappa"].value >= threshold else "unreliable"
    return CriterionAgreement(
        criterion=criterion.id, version=version_of(criterion), standing=standing, **figures
    )


def _figures(pairs: Sequence[Pair]) -> dict[str, Any]:
    measures = (agreement.kappa, agreement.precision, agreement.recall, agreement.length_bias)
    return {"labels": len(pairs), **{measure.__name__: measure(pairs) for measure in measures}}
