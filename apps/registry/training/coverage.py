"""Which workflows have tasks and scores, and which pages and services no solution uses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Count
from django.urls import Resolver404, URLResolver, get_resolver, resolve

from apps.registry.models import Footprint
from apps.registry.training import scores
from apps.workplace.api.routes import PREFIX
from apps.workplace.transactions import SERVICES
from deskgym.spec import Task
from deskgym.spec.control import Request
from deskgym.spec.ledger import Coverage, Selection, WorkflowCoverage
from seeds import catalogue


def note_solution(task: Task, requests: Sequence[Request]) -> None:
    used = {("service", name) for request in requests for name in request.services}
    used |= {("page", page) for request in requests if request.status < 400 and (page := _page(request.path))}
    rows = [
        Footprint(task=task.id, version=task.version, kind=kind, name=name) for kind, name in sorted(used)
    ]
    Footprint.objects.bulk_create(rows, ignore_conflicts=True)


def report(selection: Selection) -> Coverage:
    tasks = {family.id: family.summary for family in catalogue.matching(selection.patterns)}
    rows = (
        scores.selected(selection)
        .filter(scores.GRADED, purpose__in=("policy", "gate"))
        .values_list("task", "version")
        .annotate(passed=Count("id", filter=scores.PASSED), tries=Count("id"))
    )
    counts = {
        id: (passed, n) for id, version, passed, n in rows if id in tasks and tasks[id].version == version
    }
    by_workflow = defaultdict(list)
    for id, task in tasks.items():
        by_workflow[task.workflow].append((*counts.get(id, (0, 0)), task.continuous))
    footprints = Footprint.objects.filter(task__in=tasks).values_list("task", "version", "kind", "name")
    used = [(id, kind, name) for id, version, kind, name in footprints if tasks[id].version == version]
    names, traced = {name for _, _, name in used}, {id for id, kind, _ in used if kind == "page"}
    return Coverage(
        workflows=[_workflow(name, played) for name, played in sorted(by_workflow.items())],
        untraced=[id for id in tasks if id not in traced],
        pages=len(_pages()),
        services=len(SERVICES),
        unexercised_pages=sorted(_pages() - names),
        unexercised_services=sorted(SERVICES - names),
    )


def _workflow(name: str, tasks: Sequence[tuple[int, int, bool]]) -> WorkflowCoverage:
    rated = [(passed, tries) for passed, tries, continuous in tasks if tries and not continuous]
    return WorkflowCoverage(
        workflow=name,
        tasks=len(tasks),
        played=sum(tries > 0 for _, tries, _ in tasks),
        rollouts=sum(tries for _, tries, _ in tasks),
        pass_rate=sum(passed for passed, _ in rated) / sum(tries for _, tries in rated) if rated else None,
    )


def _page(url: str) -> str | None:
    try:
        page = f"/{resolve(urlsplit(url).path, settings.WORLD_URLCONF).route}"
    except Resolver404:
        return None
    return page if page in _pages() else None


@cache
def _pages() -> frozenset[str]:
    def routes(resolver: URLResolver, prefix: str) -> Iterator[str]:
        for each in resolver.url_patterns:
            route = prefix + str(each.pattern).removeprefix("^")
            yield from routes(each, route) if isinstance(each, URLResolver) else [route]

    every = routes(get_resolver(settings.WORLD_URLCONF), "/")
    return frozenset(route for route in every if not route.startswith(PREFIX))
