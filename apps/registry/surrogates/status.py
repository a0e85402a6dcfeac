"""How each surrogate stands, and the alarms that it has raised."""

from django.db.models import Max, QuerySet

from apps.registry.models import Score
from apps.registry.surrogates.models import Drift, Example, Head, Surrogate
from deskgym.spec import surrogates as spec
from deskgym.spec.calibration import MAX_LABELS
from deskgym.spec.ledger import Alarm
from graders.judging import drift

DRIFTS_SHOWN = 20
OVERDUE = 200
"""Checks drawn since the newest that has its outcome. Beyond this, nobody is checking."""


def every() -> list[spec.Surrogate]:
    return [*map(of, Surrogate.objects.order_by("name"))]


def of(surrogate: Surrogate) -> spec.Surrogate:
    drifts = Drift.objects.filter(head__surrogate=surrogate).order_by("-id")[:DRIFTS_SHOWN]
    shown = drifts.values_list("head__criterion", "lineage", "before", "after", "text", "at")
    return spec.Surrogate(
        **{name: getattr(surrogate, name) for name in ("name", "source", "judge", "share", "threshold")},
        criteria=[*map(_standing, surrogate.heads.defer("weights").order_by("criterion", "id"))],
        waiting=_waiting(surrogate).count(),
        drifts=[spec.Drift(**dict(zip(spec.Drift.model_fields, row, strict=True))) for row in shown],
    )


def awaited(surrogate: Surrogate) -> list[spec.Awaited]:
    return [spec.Awaited(**row) for row in _waiting(surrogate).values("episode", "text")[:MAX_LABELS]]


def alarms(lineage: str | None) -> list[Alarm]:
    """A drift's alarm outlasts the surrogate's return, which may come before anyone has looked."""
    found = []
    for surrogate in Surrogate.objects.order_by("name"):
        name = spec.PREFIX + surrogate.name
        if lineage is not None and not Score.objects.filter(lineage=lineage, judge=name).exists():
            continue
        sounding = Drift.objects.filter(head__surrogate=surrogate, cleared=False)
        latest = sounding.values("head").annotate(last=Max("id")).values("last")
        for each in Drift.objects.filter(id__in=latest).select_related("head").order_by("id"):
            now = (
                f"Fit {each.head.fit} has since earned its place."
                if each.head.digest
                else "It is still aside."
            )
            where = {field: getattr(each, field) for field in ("lineage", "before", "after")}
            found.append(Alarm(**where, falling=name, text=f"{each.text} {now}"))
        found += _overdue(surrogate)
    return found


def _overdue(surrogate: Surrogate) -> list[Alarm]:
    played = Example.objects.filter(head__surrogate=surrogate).exclude(episode="")
    answered = played.exclude(met=None).aggregate(last=Max("id", default=0))["last"]
    unanswered = _waiting(surrogate).filter(id__gt=answered)
    count, first, last = unanswered.count(), unanswered.first(), unanswered.last()
    if count < OVERDUE or not (first and last):
        return []
    text = (
        f"The last {count:,} checks on {spec.PREFIX}{surrogate.name} have no outcome, so a drift would go "
        f"unseen. `deskgym surrogate waiting {surrogate.name}` lists them."
    )
    name = spec.PREFIX + surrogate.name
    return [
        Alarm(lineage=last.lineage, before=first.checkpoint, after=last.checkpoint, falling=name, text=text)
    ]


def _waiting(surrogate: Surrogate) -> QuerySet[Example]:
    return Example.objects.filter(head__surrogate=surrogate, met=None).order_by("id")


def _standing(head: Head) -> spec.Standing:
    checks = head.examples.filter(stint=head.stint).order_by("-id").values_list("text", "met", "guess")
    latest = [
        drift.Trial(text, kind, bool(guess))
        for kind in (True, False)
        for text, _, guess in checks.filter(met=kind)[: drift.WINDOW]
    ]
    return spec.Standing(
        criterion=head.criterion,
        scoring=bool(head.digest),
        reason=head.reason,
        fit=head.fit,
        labels=head.examples.exclude(met=None).count(),
        held_back=head.held_back,
        checked=drift.rates(latest) if latest and head.digest else None,
    )
