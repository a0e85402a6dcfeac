"""What is being played now, and what has lately finished."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, When
from django.utils import timezone

from apps.registry import callers
from apps.registry.models import Episode, Run
from apps.registry.training import scores
from apps.studio.dashboards import charts
from deskgym.runs import estimates
from deskgym.spec.ledger import Selection

ENDINGS = ("passed", "failed", "errored")
EPOCH = datetime.fromtimestamp(0, UTC)


@dataclass(frozen=True)
class Span:
    label: str
    unit: str
    count: int
    written: str

    def beginnings(self) -> list[datetime]:
        step = timedelta(**{f"{self.unit}s": 1})
        last = EPOCH + (timezone.now() - EPOCH) // step * step
        return [last - n * step for n in reversed(range(self.count))]


SPANS = {
    "hour": Span("Last hour", "minute", 60, "%H:%M"),
    "day": Span("Last 24 hours", "hour", 24, "%H:%M"),
    "month": Span("Last 30 days", "day", 30, "%b %d"),
}


@dataclass(frozen=True)
class Standing:
    """How a run's episodes stand."""

    run: Run
    counts: dict[str, int]
    total: int
    tasks: int
    pass_rate: float | None
    low: float | None
    high: float | None


def runs() -> QuerySet[Run]:
    """Those with an episode that the caller may see: the live ones, and then the newest."""
    own = callers.episodes().filter(run=OuterRef("pk"))
    live = callers.episodes().filter(status="live").exclude(run=None).values("run")
    return (
        Run.objects.filter(Exists(own))
        .alias(is_live=Q(pk__in=live))
        .order_by("-is_live", "-created_at", "id")
    )


def standings(shown: Sequence[Run]) -> list[Standing]:
    by_task: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    rows = callers.episodes().filter(run__in=shown).values_list("run", "instance__task", "status")
    for run, task, status, count in rows.annotate(Count("id")):
        by_task[run][task][status] = count
    return [_standing(run, [*by_task[run.id].values()]) for run in shown]


def _standing(run: Run, tasks: Sequence[Counter[str]]) -> Standing:
    every = sum(tasks, Counter[str]())
    graded = [(each["passed"], n) for each in tasks if (n := each["passed"] + each["failed"])]
    counts = {status: every[status] for status in (*ENDINGS, "live")}
    # An audit plays wrong solutions on purpose, so it has no rate.
    if run.purpose == "audit" or not graded:
        return Standing(run, counts, every.total(), len(tasks), None, None, None)
    rate = every["passed"] / (every["passed"] + every["failed"])
    return Standing(run, counts, every.total(), len(tasks), rate, *estimates.clustered_interval(graded))


def live() -> int:
    return callers.episodes().filter(status="live").count()


def fitting_span() -> str:
    """The shortest that has something to show."""
    last = scores.selected(Selection()).order_by("-id").values_list("episode__ended_at", flat=True).first()
    return next((name for name, span in SPANS.items() if not last or last >= span.beginnings()[0]), "month")


def finished(span: Span) -> tuple[Counter[str], charts.Bars]:
    """The ledger's episodes that ended in this span: in all, and over time."""
    starts = span.beginnings()
    # Django's `Trunc` calls Python for each row on SQLite, which would hold up the trainer's requests.
    column = Case(*(When(episode__ended_at__gte=starts[n], then=n) for n in reversed(range(span.count))))
    ended = Episode.objects.filter(ended_at__gte=starts[0])
    rows = scores.selected(Selection()).filter(episode__in=ended).values_list(column, "status")
    columns, total = [dict.fromkeys(ENDINGS, 0) for _ in starts], Counter[str]()
    for n, status, count in rows.annotate(Count("id")):
        columns[n][status] = count
        total[status] += count
    return total, charts.bars([(f"{start:{span.written}}", columns[n]) for n, start in enumerate(starts)])
