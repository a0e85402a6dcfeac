"""The stored record of an episode: its steps, requests and journal."""

import gzip
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Literal

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.http import Http404
from django.utils import timezone

from apps.episodes import journal, recording
from apps.episodes.scenes import scene
from apps.registry import instances, lifecycle, verdicts
from apps.registry.models import Episode
from deskgym.spec import Entry, Trace, Verdict
from deskgym.spec.base import Document
from deskgym.spec.control import Request, TraceStep, Usage
from deskgym.spec.ledger import Pruned
from graders.evidence import Evidence


class MissingTrace(LookupError):
    pass


class Stored(Document):
    format: Literal[1] = 1
    steps: list[TraceStep] = []
    requests: list[Request] = []
    journal: list[Entry] = []


def save(episode_id: str, entries: Sequence[Entry]) -> None:
    """Store the bound episode's record."""
    default_storage.save(_name(episode_id), _packed(_of_bound(entries)))


def replace(episode: Episode, stored: Stored) -> None:
    """Put another record of the same work in the place of an ended episode's."""
    content = _packed(stored)
    discard([episode.id])
    default_storage.save(_name(episode.id), content)
    episode.verdict = {**(episode.verdict or {}), "journal_digest": journal.digest(stored.journal)}
    episode.save(update_fields=["verdict"])


def trace(episode: Episode) -> Trace:
    if episode.pruned:
        raise Http404(f"The trace of episode {episode.id} has been pruned. Its verdict is kept.")
    stored = _load(episode)
    report = Evidence(instances.load(episode.instance_id), stored.journal).report
    return Trace(
        episode=lifecycle.describe(episode),
        steps=stored.steps,
        requests=stored.requests,
        journal=stored.journal,
        answer=report["answer"],
        usage=Usage(**episode.usage),
    )


def regrade(episode: Episode) -> Verdict:
    """Grade a stored episode again, from its company, task and trace alone."""
    task, stored = instances.load(episode.instance_id), _load(episode)
    if not stored.journal:
        raise MissingTrace(f"The trace of episode {episode.id} is not in this data folder.")
    with scene(task.company.digest, salt="", start=task.start, entries=stored.journal):
        complete = verdicts.begin(episode, stored.journal, stored.requests, episode.steps)
    return complete()


def prune(days: float) -> Pruned:
    old = Episode.objects.filter(pruned=False, ended_at__lt=timezone.now() - timedelta(days=days))
    traces = size = 0
    while ids := list(old.values_list("id", flat=True)[:500]):
        # Marked first: a trace that is gone but unmarked would be graded again as an empty one.
        Episode.objects.filter(id__in=ids).update(pruned=True)
        for name in filter(default_storage.exists, map(_name, ids)):
            traces, size = traces + 1, size + default_storage.size(name)
            default_storage.delete(name)
    return Pruned(traces=traces, bytes=size)


def discard(episode_ids: Iterable[str]) -> None:
    for id in episode_ids:
        default_storage.delete(_name(id))


def _load(episode: Episode) -> Stored:
    if episode.status == "live":
        with lifecycle.living(episode):
            return _of_bound(journal.read())
    if not default_storage.exists(_name(episode.id)):
        return Stored()
    with default_storage.open(_name(episode.id)) as file:
        return Stored.model_validate_json(gzip.decompress(file.read()))


def _of_bound(entries: Sequence[Entry]) -> Stored:
    return Stored(steps=recording.steps(), requests=recording.requests(), journal=list(entries))


def _packed(stored: Stored) -> "ContentFile[bytes]":
    return ContentFile(gzip.compress(stored.model_dump_json().encode(), compresslevel=1))


def _name(episode_id: str) -> str:
    return f"traces/{episode_id[:2]}/{episode_id}.json.gz"
