"""Routes for the curriculum, the ledger and what is made of them."""

from itertools import chain
from typing import Any

from django.http import Http404, StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter
from pydantic import ValidationError
from rest_framework.request import Request

from apps.registry import models, reviews, traces
from apps.registry.api.catalogue import TaskList
from apps.registry.api.episodes import find
from apps.registry.api.plumbing import STAFF, many, route
from apps.registry.errors import BadInput
from apps.registry.training import (
    coverage,
    curriculum,
    exporting,
    gating,
    ledger,
    partitions,
    rescoring,
    sampling,
    watch,
)
from deskgym.spec import ledger as spec
from deskgym.spec.base import in_words, unknown
from deskgym.spec.curriculum import Group, Member, Move, Placing, Rules, RulesChange, Sampling
from deskgym.spec.gate import Gate, Gating
from seeds import catalogue, split

Groups, Members, Moves = many("Groups", Group), many("Members", Member), many("Moves", Move)
Suspects = many("Suspects", spec.Suspect)
LINEAGE = OpenApiParameter("lineage", str)


@route("POST", TaskList, Placing)
def place(body: Placing) -> Any:
    """Put families in a partition. One that was ever trained on can't be held out."""
    return TaskList(partitions.place(body))


@route("GET", Members, roles=STAFF)
def suite(request: Request, name: str) -> Any:
    """The tasks and seeds of a frozen suite."""
    if name not in split.suites():
        raise Http404(unknown("suite", name, split.suites()))
    hidden = catalogue.hidden() or ()
    shown = {id: seeds for id, seeds in split.suites()[name].items() if id not in hidden}
    return Members([Member(task=id, seed=seed) for id, seeds in shown.items() for seed in seeds])


@route("POST", Rules, RulesChange)
def rules(body: RulesChange) -> Rules:
    """Change some of a lineage's thresholds, or none, and give them all."""
    try:
        return curriculum.set_rules(body.lineage, body.model_dump(exclude={"lineage"}, exclude_none=True))
    except ValidationError as error:
        raise BadInput(in_words(error)) from None


@route("GET", Moves, query=[LINEAGE])
def moves(request: Request) -> Any:
    """Each move between partitions, with its evidence."""
    lineage = request.query_params.get("lineage")
    rows = models.Move.objects.filter(**{"lineage": lineage} if lineage else {}).order_by("id")
    return Moves([Move(**row) for row in rows.values(*Move.model_fields)])


@route("POST", Groups, Sampling)
def sample(body: Sampling) -> Any:
    """Draw prompts from the training band, weighted toward tasks that still teach."""
    return Groups(sampling.sample(body))


@route("POST", spec.Ledger, spec.Reading, roles=STAFF)
def read_ledger(body: spec.Reading) -> spec.Ledger:
    """Pass rates or mean rewards by task version and checkpoint, their totals, and any alarms."""
    return ledger.read(body)


@route("POST", spec.Benchmark, spec.Benchmark)
def add_benchmark(body: spec.Benchmark) -> spec.Benchmark:
    """Store a checkpoint's score on an outside benchmark, in place of any that it had."""
    key = body.model_dump(exclude={"score"})
    models.Benchmark.objects.update_or_create(**key, defaults={"score": body.score})
    return body


@route("POST", Suspects, spec.Queueing, roles=["reviewer"])
def review_queue(body: spec.Queueing) -> Any:
    """The episodes most worth reading, with the reasons."""
    return Suspects(watch.queue(body))


@route("POST", spec.Review, spec.Review, roles=["reviewer"])
def review(body: spec.Review, id: str) -> spec.Review:
    """Say what an episode turned out to be. A hack becomes a near miss of its task."""
    reviews.record(find(id), body)
    return body


@route("POST", spec.Rescored, spec.Rescoring)
def rescore(body: spec.Rescoring) -> spec.Rescored:
    """Grade a batch of stored episodes again. Call it until `more_after` is null."""
    return rescoring.rescore(body)


@route("POST", Gate, Gating)
def gate(body: Gating) -> Gate:
    """Compare a candidate with a baseline, paired by instance."""
    return gating.decide(body)


@route("POST", spec.Coverage, spec.Selection, roles=STAFF)
def show_coverage(body: spec.Selection) -> spec.Coverage:
    """Tasks and pass rates by workflow, and the pages and services that no solution uses."""
    return coverage.report(body)


@route("POST", None, spec.Exporting)
def export(body: spec.Exporting) -> StreamingHttpResponse:
    """Episodes as JSON lines. An empty line ends them, so that a broken stream shows."""
    return StreamingHttpResponse(chain(exporting.lines(body), [b"\n"]), content_type="application/jsonl")


@route("POST", spec.Pruned, spec.Pruning)
def prune(body: spec.Pruning) -> spec.Pruned:
    """Delete old traces. Verdicts and scores stay."""
    return traces.prune(body.days)
