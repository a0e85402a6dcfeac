"""Who plays each rollout of a planned run. The registry alone decides, so each is graded exactly once."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Case, Count, F, Q, QuerySet, Value, When
from django.utils import timezone

from apps.registry import instances
from apps.registry.errors import BadInput, HasEnded
from apps.registry.models import Episode, Rollout, Run
from deskgym.spec import Verdict
from deskgym.spec.control import NewRun, Usage
from deskgym.spec.runs import Claim, Ended, NewPlan, Planned, Release, Settings, Status

PAGE = 1000
_PLANNED = tuple(Planned.model_fields)


@transaction.atomic
def plan(new: NewPlan) -> Run:
    run = Run.objects.create(
        id=secrets.token_hex(8),
        settings=new.settings.model_dump(mode="json"),
        distributed=new.distributed,
        **new.model_dump(include=set(NewRun.model_fields)),
    )
    tries = 1 + new.settings.retries
    rows = (
        Rollout(run=run, place=n, last_attempt=tries, **dict(each)) for n, each in enumerate(new.rollouts)
    )
    Rollout.objects.bulk_create(rows, batch_size=2000)
    return run


def status(run: Run) -> Status:
    counts = dict(run.rollouts.values_list("state").annotate(count=Count("id")).order_by())
    return Status(
        **{
            name: getattr(run, name)
            for name in ("id", "checkpoint", "distributed", "cancelled", "created_at")
        },
        settings=Settings.model_validate(run.settings),
        queued=run.distributed and bool(settings.BROKER_URL),
        **counts,
    )


def claim(run: Run) -> Claim | None:
    """The first that waits. It is held for a lease, within which its episode must have begun."""
    if run.cancelled:
        return None
    with transaction.atomic():
        waiting = run.rollouts.select_for_update(skip_locked=True).filter(state="waiting")
        if (rollout := waiting.order_by("place").first()) is None:
            return None
        rollout.state, rollout.attempt, rollout.episode = "playing", rollout.attempt + 1, None
        rollout.held_until = timezone.now() + timedelta(seconds=max(Settings(**run.settings or {}).lease, 30))
        rollout.save()
    return Claim(**{name: getattr(rollout, name) for name in Claim.model_fields})


def attach(episode: Episode, place: int) -> None:
    """Inside the transaction that makes the episode, so that no second one can be made."""
    task = instances.load(episode.instance_id)
    rollout = Rollout.objects.select_for_update().filter(run=episode.run_id or "", place=place).first()
    if rollout is None or (rollout.task, rollout.seed) != (task.id, task.seed):
        raise BadInput(f"The run has no rollout {place} of {task.id} on seed {task.seed}.")
    if rollout.version != task.version:
        raise BadInput(f"{task.id} is not at the version with which the run began. Begin another run.")
    if Run.objects.filter(id=rollout.run_id, cancelled=True).exists():
        raise HasEnded(f"Run {rollout.run_id} has been cancelled.")
    if rollout.state in ("passed", "failed") or (rollout.state == "playing" and rollout.episode_id):
        raise HasEnded(f"Rollout {place} of run {rollout.run_id} has been taken by another player.")
    rollout.attempt += rollout.state != "playing"
    rollout.state, rollout.episode, rollout.held_until = "playing", episode, None
    rollout.save()


def settle(episode: Episode) -> None:
    """Inside the transaction that ends the episode."""
    playing = Rollout.objects.filter(episode=episode, state="playing")
    if episode.status == "errored":
        _give_back(playing)
    else:
        playing.update(state=episode.status)


def release(run: Run, place: int, report: Release) -> None:
    held = run.rollouts.filter(place=place, attempt=report.attempt)
    held.update(seconds=report.seconds, note=report.note)
    _give_back(held.filter(state="playing", episode=None), report.error or "Its episode was never begun.")


def reclaim() -> None:
    lapsed = Rollout.objects.filter(held_until__lt=timezone.now())
    if lapsed.exists():
        _give_back(lapsed, "Its player went silent before the episode began.")


def reopen(run: Run) -> None:
    """Whatever has not been graded gets its tries again."""
    tries = 1 + Settings(**run.settings or {}).retries
    with transaction.atomic():
        run.rollouts.filter(state="errored").update(state="waiting")
        run.rollouts.filter(state__in=["waiting", "playing"]).update(last_attempt=F("attempt") + tries)


def ended(run: Run, start: int) -> list[Ended]:
    over = run.rollouts.filter(~Q(state__in=["waiting", "playing"]), place__gte=start)
    return [*map(_ended, over.select_related("episode").order_by("place")[:PAGE])]


def _give_back(rollouts: QuerySet[Rollout], error: str = "") -> None:
    state = Case(When(attempt__lt=F("last_attempt"), then=Value("waiting")), default=Value("errored"))
    rollouts.update(state=state, held_until=None, error=error)


def _ended(rollout: Rollout) -> Ended:
    told = {name: getattr(rollout, name) for name in (*_PLANNED, "place", "seconds", "note")}
    if (episode := rollout.episode) is None:
        return Ended(**told, episode=None, verdict=Verdict.errored(rollout.task, rollout.seed, rollout.error))
    task = instances.load(episode.instance_id)
    return Ended(
        **told,
        episode=episode.id,
        instance=task.scene,
        prompt=task.prompt,
        steps=episode.steps,
        usage=Usage(**episode.usage),
        verdict=Verdict.model_validate(episode.verdict),
    )
