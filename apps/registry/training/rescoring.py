"""Grade stored journals again, after a task or the grader has changed."""

from functools import reduce
from math import isclose
from operator import or_

from django.db import transaction
from django.db.models import Q

from apps.episodes.companies import MissingCompany
from apps.registry import endings, instances, traces
from apps.registry.models import Episode, Score
from apps.registry.training import curriculum, scores
from deskgym.spec import Verdict
from deskgym.spec.ledger import Flip, Rescored, Rescoring, RewardChange, Unscored
from graders.judging.judges import JudgeFailed
from graders.validation import BadTask
from seeds import catalogue, discovery

BATCH = 100
NEW_SCENE = "Its prompt or setup has changed."
PRUNED = "Its trace was pruned, so it can't be graded again."


class _Skipped(Exception):
    pass


def rescore(request: Rescoring) -> Rescored:
    versions = {family.id: family.summary.version for family in catalogue.matching(request.patterns)}
    discovery.require_unedited()
    due = Score.objects.filter(scores.GRADED, valid=True, task__in=versions, episode__gt=request.after)
    if request.everything:
        due = due.filter(episode__pruned=False) | due.exclude(_at(versions))
    else:
        due = due.exclude(_at(versions))
    batch = list(due.select_related("episode__instance").order_by("episode")[:BATCH])
    regraded, flipped, rewards, invalidated, skipped = 0, [], [], [], []
    for score in batch:
        about = {"episode": score.episode_id, "task": score.task}
        try:
            outcome = _regrade(score.episode)
        except (_Skipped, BadTask, JudgeFailed, MissingCompany, traces.MissingTrace) as error:
            skipped.append(Unscored(**about, why=str(error)))
            continue
        if isinstance(outcome, str):
            invalidated.append(Unscored(**about, why=outcome))
        else:
            regraded += 1
            if outcome.status != score.status:
                flipped.append(_flip(score, outcome))
            was, now = score.episode.reward or 0, outcome.reward or 0
            if score.continuous and not isclose(was, now, abs_tol=1e-9):
                rewards.append(
                    RewardChange(**about, seed=score.seed, checkpoint=score.checkpoint, before=was, after=now)
                )
        if not request.dry_run:
            _replace(score, outcome)
    more = len(batch) == BATCH
    if not more and not request.dry_run:
        _reconsider(versions)
    return Rescored(
        regraded=regraded,
        flipped=flipped,
        rewards=rewards,
        invalidated=invalidated,
        skipped=skipped,
        more_after=batch[-1].episode_id if more else None,
    )


def _at(versions: dict[str, str]) -> Q:
    return reduce(or_, (Q(task=task, version=version) for task, version in versions.items()))


def _regrade(episode: Episode) -> Verdict | str:
    """The new verdict, with the episode pointed at the new task; or why there can be none."""
    if episode.instance.salt != instances.salt_mark():
        raise _Skipped("It was played under another DESKGYM_SALT.")
    old = instances.load(episode.instance_id)
    key = instances.pinned_key(catalogue.find(old.id), old.seed, old.company, old.skin)
    if instances.load(key).scene != old.scene:
        return NEW_SCENE
    if episode.pruned:
        return PRUNED
    episode.instance_id = key
    return traces.regrade(episode)


@transaction.atomic
def _replace(score: Score, outcome: Verdict | str) -> None:
    episode, why = score.episode, outcome if isinstance(outcome, str) else "It was graded again."
    retired = Score.objects.filter(id=score.id, valid=True)
    if retired.update(valid=False, invalid_because=why, old_verdict=episode.verdict) and not isinstance(
        outcome, str
    ):
        Episode.objects.filter(id=episode.id).update(instance=episode.instance_id, **endings.columns(outcome))
        scores.record(episode, outcome)


def _flip(score: Score, verdict: Verdict) -> Flip:
    return Flip.model_validate(
        {
            **{name: getattr(score, name) for name in ("task", "seed", "checkpoint")},
            "episode": score.episode_id,
            "before": score.status,
            "after": verdict.status,
            "reasons": [text for mark, text in verdict.lines() if mark in ("no", "stray")],
        }
    )


def _reconsider(versions: dict[str, str]) -> None:
    touched = Score.objects.filter(valid=False, purpose="policy", task__in=versions).exclude(lineage="")
    for lineage, task in touched.values_list("lineage", "task").distinct().order_by("lineage", "task"):
        curriculum.reconsider(lineage, task, versions[task], afresh=True)
