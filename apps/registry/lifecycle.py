"""Start an episode, and act on it while it lives."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import OperationalError, transaction
from django.utils import timezone

from apps.episodes import journal, recording
from apps.episodes.files import EpisodeFile, set_scene
from apps.episodes.models import Header
from apps.registry import instances, judging, metrics, nodes, rollouts
from apps.registry.errors import BadInput, HasEnded
from apps.registry.models import Episode, Run
from apps.registry.training.partitions import Partitions, mark_trained
from apps.simulation import answering, waiting
from apps.simulation.models import Voice
from apps.territory import closing
from apps.workplace.models import Staff
from apps.workplace.transactions import state, writing
from deskgym.spec import Progress, Verdict
from deskgym.spec.actions import ACTION_SCHEMA
from deskgym.spec.control import Ending, EpisodeInfo, NewEpisode, NewStep, Versions
from graders import books, rewards
from graders.evidence import Evidence
from graders.grade import grade
from seeds import catalogue
from seeds.catalogue import salt_of
from seeds.company.plan import UnknownCompany, plan_for

REQUESTS_PER_STEP = 50


logger = logging.getLogger(__name__)


@metrics.STARTING.time()
def start(options: NewEpisode) -> Episode:
    run = Run.objects.filter(id=options.run).first() if options.run else None
    if options.run and run is None:
        raise BadInput(f"There is no run {options.run!r}.")
    options = judging.settled(_with_purpose(options, run), run)
    if options.lineage and catalogue.hidden() is not None:
        raise BadInput("Only an admin's token may play in a lineage, since that steers its curriculum.")
    key = instances.key_for(options.task, options.seed, options.company, options.skin)
    task, family = instances.load(key), catalogue.find(options.task)
    standing = Partitions(options.lineage)
    if standing.of(family) == "held-out" or is_held_out(task.company.name):
        options = judging.without_surrogate(options)
    if options.lineage and options.purpose == "policy":
        if is_held_out(task.company.name) and standing.of(family) != "held-out":
            raise BadInput(f"The company {task.company.name} is held out, so it can't be trained in.")
        if standing.of(family) == "held-out" or not standing.trained(family.id):
            mark_trained([family])
    step_limit = options.step_limit or task.step_limit
    with nodes.room_for_one(), deleted_on_failure(file := EpisodeFile.copy_of(task.company.digest)):
        with file.bound():
            set_scene(start=task.start, salt=salt_of(task.id, task.seed), setup=task.setup)
            if options.voice:
                Voice.objects.create(model=options.voice.partition(":")[2])
            zone = Staff.objects.values_list("zone", flat=True).get(pk=task.persona)
        limit = REQUESTS_PER_STEP * step_limit
        episode = Episode(
            id=file.id,
            instance_id=key,
            run=run,
            checkpoint=options.checkpoint or (run.checkpoint if run else ""),
            partition=standing.of(family),
            judge=judging.identity(options.judge),
            action_schema=ACTION_SCHEMA,
            options=options.model_dump(mode="json"),
            origin=settings.WORLD_URL,
            ticket=file.admit(persona=task.persona, skin=task.skin, mode=options.mode, request_limit=limit),
            zone=zone,
            step_limit=step_limit,
            expires_at=timezone.now() + timedelta(seconds=options.lease),
        )
        with transaction.atomic():
            episode.save(force_insert=True)
            if options.rollout is not None:
                rollouts.attach(episode, options.rollout)
    about = {"episode": episode.id, "task": task.id, "seed": task.seed, "run": episode.run_id}
    logger.info("Episode %s began.", episode.id, extra=about)
    return episode


def is_held_out(company: str) -> bool:
    """A task that came as a file may bring a company that is not of the pool."""
    try:
        return plan_for(company).held_out
    except UnknownCompany:
        return False


def _with_purpose(options: NewEpisode, run: Run | None) -> NewEpisode:
    lineage, purpose = (run.lineage, run.purpose) if run else ("", "policy")
    return options.model_copy(
        update={"lineage": options.lineage or lineage, "purpose": options.purpose or purpose}
    )


def fork(episode: Episode) -> Episode:
    with living(episode):
        pass
    kept = (
        "instance_id",
        "run_id",
        "checkpoint",
        "options",
        "zone",
        "step_limit",
        "earned",
        "partition",
        "judge",
        "action_schema",
    )
    with nodes.room_for_one():
        file, ticket = EpisodeFile(episode.id).fork()
        with deleted_on_failure(file):
            return Episode.objects.create(
                id=file.id,
                forked_from=episode,
                origin=settings.WORLD_URL,
                ticket=ticket,
                expires_at=timezone.now() + timedelta(seconds=episode.options["lease"]),
                **{name: getattr(episode, name) for name in kept},
            )


def record(episode: Episode, step: NewStep) -> tuple[int, Ending | None]:
    """Store a step. Give the count so far, and why the episode ends here, if it does."""
    finishing = isinstance(step.action, dict) and step.action.get("type") == "finish"
    with living(episode):
        steps, header = recording.add_step(step.action, step.observation, step.marks), Header.objects.get()
        over = instances.load(episode.instance_id).continuous and closing.is_over()
    metrics.STEPS.inc()
    if over and not finishing:
        return steps, "task"
    # The last step that the limit allows may still be the one that gives the answer.
    if steps >= episode.step_limit + finishing:
        return steps, "step_limit"
    return steps, "request_limit" if header.requests >= header.request_limit and not finishing else None


def pay(episode: Episode, verdict: Verdict | None) -> float | None:
    """A step's reward: what the episode is worth now, less what it has been paid."""
    task = instances.load(episode.instance_id)
    kind = rewards.kind_for(task, episode.options["reward"])
    if verdict is None and kind == "sparse":
        return 0
    if verdict is None:
        with living(episode):
            worth: float | None = (
                books.reward(books.figures(), kind)
                if task.continuous
                else rewards.unfinished(_as_it_stands(episode), kind)
            )
    else:
        worth = verdict.reward
    if worth is None:
        return None
    if worth == episode.earned:
        return 0
    with transaction.atomic():
        paid = Episode.objects.select_for_update().values_list("earned", flat=True).get(id=episode.id)
        Episode.objects.filter(id=episode.id).update(earned=worth)
    return worth - paid


def _as_it_stands(episode: Episode) -> Verdict:
    return grade(Evidence(instances.load(episode.instance_id), journal.read(), recording.requests()))


def wait(episode: Episode, minutes: int) -> datetime:
    with living(episode), timezone.override(episode.zone):
        return waiting.wait(timedelta(minutes=minutes))


def ask(episode: Episode, text: str) -> str:
    with living(episode):
        return answering.ask(text)


def progress(episode: Episode) -> Progress:
    if episode.verdict:
        verdict = Verdict.model_validate(episode.verdict)
    else:
        with living(episode):
            verdict = _as_it_stands(episode)
    done = verdict.components.get("progress", 0)
    return Progress(progress=done, checks=verdict.checks, strays=len(verdict.strays))


def describe(episode: Episode) -> EpisodeInfo:
    task, steps = instances.load(episode.instance_id), episode.steps
    file = EpisodeFile(episode.id)
    if episode.status == "live" and file.path.exists():
        with file.bound():
            steps = recording.steps_taken()
    return EpisodeInfo.model_validate(
        {
            **{name: getattr(task, name) for name in ("version", "seed", "skin", "prompt", "files")},
            **{
                name: getattr(episode, name)
                for name in ("id", "checkpoint", "status", "zone", "step_limit", "earned")
            },
            **{name: episode.options[name] for name in ("mode", "viewport", "lease")},
            "task": task.id,
            "company": task.company.name,
            "instance": task.scene,
            "versions": Versions(
                task=task.version,
                company=task.company.digest,
                judge=episode.judge,
                actions=episode.action_schema,
            ),
            "run": episode.run_id,
            **_entrance(episode),
            "steps": steps,
            "ending": episode.ending or None,
            "verdict": episode.verdict,
        }
    )


def _entrance(episode: Episode) -> dict[str, str]:
    if episode.options["mode"] == "tools":
        return {"url": f"{episode.origin}/api/", "token": episode.ticket}
    return {"url": f"{episode.origin}/enter/{episode.ticket}"}


@contextmanager
def living(episode: Episode) -> Iterator[None]:
    """Bind an episode that has not ended, hold off other writers, and renew its lease."""
    file = EpisodeFile(episode.id)
    ended = HasEnded(f"Episode {episode.id} has ended.")
    if episode.status != "live":
        raise ended
    nodes.require_own(episode)
    try:
        with file.bound(), writing():
            if state().ended:
                raise ended
            recording.sign_of_life()
            yield
    except OperationalError:
        if file.path.exists():
            raise
        raise ended from None


@contextmanager
def deleted_on_failure(file: EpisodeFile) -> Iterator[None]:
    try:
        yield
    except BaseException:
        file.delete()
        raise
