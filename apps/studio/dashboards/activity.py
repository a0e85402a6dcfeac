"""What is being played now, and what has lately finished."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, When
from django.utils import timezone

from apps.registry import callers
from apps.registry.models import Episode, Run, Score
from apps.registry.training import scores
from apps.studio.dashboards import charts
from deskgym.runs import estimates
from deskgym.runs.means import Mean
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
    rewards: dict[str, Mean]
    """Of each continuous task. Those are in no pass rate."""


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
    continuous = Score.objects.filter(scores.GRADED, continuous=True, episode__run__in=shown)
    paid = callers.episodes().filter(id__in=continuous.values("episode")).order_by("instance__task")
    rewards: dict[str, dict[str, list[tuple[int, float]]]] = defaultdict(lambda: defaultdict(list))
    for run, task, seed, reward in paid.values_list("run", "instance__task", "instance__seed", "reward"):
        rewards[run][task].append((seed, reward or 0))
    return [
        _standing(run, by_task[run.id], {task: Mean.of(each) for task, each in rewards[run.id].items()})
        for run in shown
    ]


def _standing(run: Run, tasks: Mapping[str, Counter[str]], rewards: dict[str, Mean]) -> Standing:
    every = sum(tasks.values(), Counter[str]())
    rated = [each for task, each in tasks.items() if task not in rewards]
    graded = [(each["passed"], n) for each in rated if (n := each["passed"] + each["failed"])]
    counts = {status: every[status] for status in (*ENDINGS, "live")}
    # An audit plays wrong solutions on purpose, so it has no rate.
    if run.purpose == "audit" or not graded:
        return Standing(run, counts, every.total(), len(tasks), None, None, None, rewards)
    rate = sum(passed for passed, _ in graded) / sum(tries for _, tries in graded)
    low, high = estimates.clustered_interval(graded)
    return Standing(run, counts, every.total(), len(tasks), rate, low, high, rewards)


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
