"""Reclaim episodes that their clients have abandoned, and files that a crash left behind."""

import shutil
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone

from apps.episodes import binding, files
from apps.episodes.files import EpisodeFile
from apps.episodes.models import Header
from apps.registry import endings, nodes, rollouts
from apps.registry.models import Episode

GRACE_SECONDS = 30
LEFTOVER_SECONDS = 3600
"""A file this old with no live episode belongs to nobody: no start or build takes so long."""


def sweep() -> None:
    for episode in Episode.objects.filter(status="live", expires_at__lt=timezone.now()):
        lease = episode.options["lease"]
        if episode.node != settings.NODE:
            # Its own node would by now have renewed or ended it.
            if episode.expires_at < timezone.now() - timedelta(seconds=min(lease, GRACE_SECONDS)):
                endings.abort(episode, "The node that held the episode went silent.", "expired")
            continue
        expires_at = _last_seen(episode) + timedelta(seconds=lease)
        if expires_at > timezone.now():
            Episode.objects.filter(id=episode.id).update(expires_at=expires_at)
        else:
            endings.abort(episode, f"The episode expired after {lease} s without a sign of life.", "expired")
    rollouts.reclaim()
    binding.release_deleted()


def clear_leftovers() -> None:
    live = set(nodes.live().values_list("id", flat=True))
    for path in _old(files.folder()):
        if path.name[:16] not in live:
            path.unlink(missing_ok=True)
    for path in _old(settings.HOME / "scratch"):
        shutil.rmtree(path, ignore_errors=True)


def _old(folder: Path) -> list[Path]:
    old = []
    for path in folder.glob("*"):
        try:
            if path.stat().st_mtime < time.time() - LEFTOVER_SECONDS:
                old.append(path)
        except FileNotFoundError:
            continue
    return old


def _last_seen(episode: Episode) -> datetime:
    try:
        with EpisodeFile(episode.id).bound():
            return datetime.fromtimestamp(Header.objects.get().seen, UTC)
    except DatabaseError:
        return episode.started_at
