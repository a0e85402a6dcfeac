"""Routes that tell how this node is."""

from importlib.metadata import version
from typing import Any

import prometheus_client
from django.conf import settings
from django.db import DatabaseError
from django.http import HttpResponse
from rest_framework.request import Request

from apps.registry import callers, metrics, nodes
from apps.registry.api.plumbing import STAFF, many, route
from apps.registry.errors import AtCapacity
from apps.registry.models import Rollout
from deskgym.spec.control import Build, Health, Load
from seeds import pool

Builds = many("Builds", Build)


@route("GET", Health, public=True)
def health(request: Request) -> Health:
    """Where its world port is. The status is 503 if the registry does not answer or the disk is full."""
    try:
        nodes.live().exists()
    except DatabaseError:
        raise AtCapacity("This node can't reach its registry.") from None
    nodes.require_disk()
    return Health(version=version("deskgym"), world_url=settings.WORLD_URL, registry=nodes.registry_mark())


@route("GET", Load, roles=STAFF)
def load(request: Request) -> Load:
    """How many of this server's episodes are live."""
    live = callers.episodes().filter(status="live", node=settings.NODE, origin=settings.WORLD_URL)
    return Load(live=live.count(), capacity=settings.CAPACITY)


@route("GET", Builds, roles=STAFF)
def builds(request: Request) -> Any:
    """The companies that are being built just now."""
    return Builds(pool.builds())


@route("GET", None)
def scrape(request: Request) -> HttpResponse:
    """Metrics, in Prometheus's text format."""
    metrics.LIVE.set(nodes.live().count())
    metrics.CAPACITY.set(settings.CAPACITY)
    metrics.FREE.set(nodes.free_bytes())
    metrics.WAITING.set(
        Rollout.objects.filter(state="waiting", run__distributed=True, run__cancelled=False).count()
    )
    return HttpResponse(
        prometheus_client.generate_latest(), content_type=prometheus_client.CONTENT_TYPE_LATEST
    )
