"""How each judge has agreed with labels, as its latest calibrations have it."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max

from apps.registry import calibrating
from apps.registry.models import Calibration
from deskgym.spec.calibration import CriterionAgreement
from deskgym.spec.rubric import Criterion
from graders.judging.rubrics import version_of

STANDINGS = ("calibrated", "unreliable", "stale", "unmeasured")


@dataclass(frozen=True)
class Line:
    criterion: Criterion
    standing: str
    figures: CriterionAgreement | None = None
    measured_at: datetime | None = None


@dataclass(frozen=True)
class Sheet:
    subject: str
    subjects: list[tuple[str, str]]
    """Each judge and policy release that was measured, the latest first."""
    lines: list[Line]


def sheet(subject: str | None) -> Sheet | None:
    criteria = calibrating.known_criteria().values()
    measured = Calibration.objects.filter(criterion__in=[each.id for each in criteria])
    last = measured.values("criterion", "version", "judge", "policy").annotate(last=Max("id")).values("last")
    rows = list(Calibration.objects.filter(id__in=last).order_by("-id"))
    if not rows:
        return None
    subjects = {_subject(row): f"{row.judge}, on {row.policy}" for row in rows}
    if subject not in subjects:
        subject = _subject(rows[0])
    own = {(row.criterion, row.version): row for row in rows if _subject(row) == subject}
    ever = {row.criterion for row in rows}

    def line(criterion: Criterion) -> Line:
        row = own.get((criterion.id, version_of(criterion)))
        if row is None:
            return Line(criterion, "stale" if criterion.id in ever else "unmeasured")
        return Line(criterion, row.standing, CriterionAgreement.model_validate(row.figures), row.measured_at)

    return Sheet(subject, list(subjects.items()), sorted(map(line, criteria), key=_best_first))


def _subject(row: Calibration) -> str:
    return f"{row.judge} {row.policy}"


def _best_first(line: Line) -> tuple[int, float, str]:
    kappa = line.figures.kappa.value if line.figures and line.figures.kappa else 0
    return STANDINGS.index(line.standing), -kappa, line.criterion.id
