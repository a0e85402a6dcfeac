"""This node: the servers of one data folder. Nodes share a registry, and each keeps its own episodes."""

import hashlib
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import QuerySet

from apps.episodes import files
from apps.registry import metrics
from apps.registry.errors import AtCapacity, BadInput
from apps.registry.models import Episode

SPARE_BYTES = 64 * 2**20
"""Kept free for the episodes that are under way."""

_admitting = threading.Lock()
_starting: list[None] = []


def live() -> QuerySet[Episode]:
    return Episode.objects.filter(status="live", node=settings.NODE)


def require_own(episode: Episode) -> None:
    if episode.status == "live" and episode.node != settings.NODE:
        raise BadInput(f"Episode {episode.id} lives on another node, whose workplace is {episode.origin}.")


@cache
def registry_mark() -> str:
    """The same on every node of one registry."""
    began = MigrationRecorder(connection).migration_qs.order_by("id").values_list("applied", flat=True)[0]
    return hashlib.sha256(began.isoformat().encode()).hexdigest()[:16]


def free_bytes() -> int:
    files.folder().mkdir(parents=True, exist_ok=True)
    return shutil.disk_usage(files.folder()).free


def require_disk() -> None:
    if (free := free_bytes()) < SPARE_BYTES:
        raise AtCapacity(f"This node has {free // 2**20} MB of disk left for episodes, which is too little.")


def require_room() -> None:
    require_disk()
    if live().count() + len(_starting) >= settings.CAPACITY:
        raise AtCapacity(
            f"This node is at its capacity of {settings.CAPACITY:,} live episodes. "
            "Finish one, add a node, or raise DESKGYM_CAPACITY."
        )


@contextmanager
def room_for_one() -> Iterator[None]:
    """Hold a place for the episode that is made inside."""
    with _admitting, metrics.REFUSED.count_exceptions(AtCapacity):
        require_room()
        _starting.append(None)
    try:
        yield
    finally:
        with _admitting:
            _starting.pop()
