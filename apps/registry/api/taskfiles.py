"""Routes that carry a task, with its companies, out of and into this server."""

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from apps.registry.api.plumbing import STAFF, route
from apps.registry.errors import BadInput
from apps.registry.library import freight
from apps.registry.training.partitions import Partitions
from deskgym.spec import TaskSummary
from deskgym.spec.taskfile import Parcel
from seeds import catalogue

SEEDS = OpenApiParameter("seed", int, many=True, description="Of a family in code: each becomes a variant.")


@route("GET", Parcel, query=[SEEDS], roles=STAFF)
def export_task(request: Request, id: str) -> Parcel:
    """A task as data, with its companies. Never show it to an agent."""
    seeds = request.query_params.getlist("seed") or ["0"]
    if not all(seed.isascii() and seed.isdigit() and len(seed) <= 10 and int(seed) < 2**31 for seed in seeds):
        raise BadInput("A seed is a whole number below 2^31.")
    return freight.pack(freight.file_of(id, [*map(int, seeds)]))


@route("POST", TaskSummary, Parcel, roles=["author"])
def add_task(body: Parcel) -> TaskSummary:
    """Add a task, or a new version of one that was added or published before."""
    return Partitions().summary(catalogue.find(freight.unpack(body).task))
