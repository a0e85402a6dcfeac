"""End an episode exactly once: grade it or give it up, store its trace, and delete its file."""

import json
import logging
import re
import time
from contextlib import suppress
from typing import Any

from django.db import DatabaseError, transaction
from django.utils import timezone
from pydantic import JsonValue

from apps.episodes import journal, recording
from apps.episodes.files import EpisodeFile
from apps.registry import instances, metrics, nodes, rollouts, traces, verdicts
from apps.registry.models import Episode
from apps.registry.training import coverage, curriculum, scores
from apps.simulation import voicing
from apps.territory import closing
from deskgym.spec import Verdict
from deskgym.spec.actions import MAX_TEXT, Outcome
from deskgym.spec.control import Ending, Usage
from graders.judging.judges import JudgeFailed

logger = logging.getLogger(__name__)
_NUL = re.compile(r"(\\\\)|\\u0000")


def finish(
    episode: Episode,
    *,
    answer: JsonValue = None,
    outcome: Outcome | None = None,
    ending: Ending = "agent",
    usage: Usage | None = None,
) -> Verdict:
    if episode.status != "live":
        return _cleared(episode)
    nodes.require_own(episode)
    # Refusing a huge answer would let an agent turn a failure into an error, and cutting it could mend it.
    if len(json.dumps(answer)) > MAX_TEXT:
        answer = "(too long to read)"
    file, steps, began = EpisodeFile(episode.id), 0, time.monotonic()
    if not file.path.exists():
        return abort(episode, "The episode's file is gone. Its disk may have filled or failed.")
    try:
        if instances.load(episode.instance_id).continuous:
            with file.bound():
                closing.run_out()
        file.end(answer, outcome)
        with file.bound():
            entries, steps = journal.read(), recording.steps_taken()
            traces.save(episode.id, entries)
            requests = recording.requests()
            complete = verdicts.begin(episode, entries, requests, steps)
            outage = voicing.outage()
        verdict = _errored(episode, outage) if outage else complete()
        if verdict.passed and episode.options["purpose"] in ("scripted", "audit"):
            coverage.note_solution(instances.load(episode.instance_id), requests)
    except JudgeFailed as error:
        verdict = _errored(episode, str(error))
    except Exception as error:
        logger.exception("Episode %s could not be graded.", episode.id, extra={"episode": episode.id})
        verdict = _errored(episode, f"The episode could not be graded: {error}")
    metrics.GRADING.observe(time.monotonic() - began)
    return _settle(episode, verdict, ending, steps, usage or Usage())


def abort(episode: Episode, reason: str, ending: Ending = "aborted") -> Verdict:
    if episode.status != "live":
        return _cleared(episode)
    file, steps = EpisodeFile(episode.id), 0
    # A lost or full disk may be the very reason for giving up.
    with suppress(DatabaseError, OSError):
        file.end()
        with file.bound():
            steps = recording.steps_taken()
            traces.save(episode.id, journal.read())
    return _settle(episode, _errored(episode, reason), ending, steps, Usage())


def _errored(episode: Episode, reason: str) -> Verdict:
    task = instances.load(episode.instance_id)
    return Verdict.errored(task.id, task.seed, reason)


def _settle(episode: Episode, verdict: Verdict, ending: Ending, steps: int, usage: Usage) -> Verdict:
    """Of several callers at once, the first decides, and all get its verdict."""
    with transaction.atomic():
        first = Episode.objects.filter(id=episode.id, status="live").update(
            ending=ending, ended_at=timezone.now(), steps=steps, usage=usage.model_dump(), **columns(verdict)
        )
        episode.refresh_from_db()
        score = scores.record(episode, verdict) if first and episode.options["purpose"] != "audit" else None
        if first:
            rollouts.settle(episode)
    if first:
        metrics.ENDED.labels(verdict.status, ending).inc()
        about = {"episode": episode.id, "status": verdict.status, "ending": ending, "error": verdict.error}
        logger.info("Episode %s ended as %s.", episode.id, verdict.status, extra=about)
    settled = _cleared(episode)
    if score and score.lineage and score.purpose == "policy":
        curriculum.reconsider(score.lineage, score.task, score.version)
    return settled


def _cleared(episode: Episode) -> Verdict:
    """Another node may have ended it, and could not delete its file."""
    EpisodeFile(episode.id).delete()
    return Verdict.model_validate(episode.verdict)


def columns(verdict: Verdict) -> dict[str, Any]:
    return {
        "status": verdict.status,
        "reward": verdict.reward,
        "rubric": verdict.rubric.status if verdict.rubric else "",
        # An agent's words reach verdicts, and PostgreSQL can't store this character.
        "verdict": json.loads(_NUL.sub(r"\1", verdict.model_dump_json())),
    }
