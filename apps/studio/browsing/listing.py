"""The catalogue, with its search and filters."""

from collections.abc import Callable, Iterable

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.registry.training.partitions import Partitions
from apps.studio.access import StudioRequest, requires
from apps.studio.browsing import rates
from deskgym.spec import TaskSummary
from seeds import catalogue

PAGE = 100
FACETS: dict[str, Callable[[TaskSummary], Iterable[str]]] = {
    "workflow": lambda task: [task.workflow],
    "app": lambda task: task.apps,
    "tier": lambda task: [str(task.tier)],
    "owner": lambda task: [task.owner],
    "partition": lambda task: [task.partition],
    "source": lambda task: ["code" if task.id in catalogue.catalogue() else "authored"],
}


@requires()
@require_safe
def tasks(request: StudioRequest) -> HttpResponse:
    standing = Partitions()
    every = [standing.summary(family) for family in catalogue.matching([])]
    chosen = {name: value for name in FACETS if (value := request.GET.get(name))}
    words = request.GET.get("q", "").casefold().split()
    found = [
        task
        for task in every
        if all(value in FACETS[name](task) for name, value in chosen.items())
        and all(word in _searched(task) for word in words)
    ]
    page = Paginator(found, PAGE).get_page(request.GET.get("page"))
    agents, people = (rates.of(list(page), players) for players in (rates.AGENTS, rates.PEOPLE))
    context = {
        "page": page,
        "rows": [(task, agents.get(task.id), people.get(task.id)) for task in page],
        "filters": [(name, _options(name, every), chosen.get(name, "")) for name in FACETS],
        "narrowed": bool(chosen or words),
    }
    return render(request, "studio/tasks/list.html", context)


def _searched(task: TaskSummary) -> str:
    return " ".join([task.id, task.title, task.owner, task.workflow, *task.tags]).casefold()


def _options(name: str, tasks: Iterable[TaskSummary]) -> list[tuple[str, str]]:
    values = sorted({value for task in tasks for value in FACETS[name](task)})
    return [("", f"Any {name}"), *((value, f"Tier {value}" if name == "tier" else value) for value in values)]
