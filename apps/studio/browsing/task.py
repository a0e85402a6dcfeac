"""One task: what it asks, how it is graded, and how agents and people have done."""

from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from apps.episodes.scenes import scene
from apps.registry import instances
from apps.registry.errors import BadInput
from apps.registry.library import misses, shelf
from apps.registry.library.models import KnownMiss
from apps.registry.training import ledger
from apps.registry.training.partitions import Partitions
from apps.studio.access import StudioRequest, requires
from apps.studio.authoring import sentences
from apps.studio.browsing import rates
from apps.studio.reviewing import listing
from apps.workplace.models import Staff
from deskgym.spec.ledger import Reading
from seeds import catalogue

RECENT = 8
LAST_SEED = 2**31 - 1


def seed_of(given: QueryDict) -> int:
    text = given.get("seed", "").strip() or "0"
    if not (text.isascii() and text.isdigit() and len(text) < 11 and int(text) <= LAST_SEED):
        raise BadInput(f"A seed is a whole number from 0 to {LAST_SEED:,}.")
    return int(text)


@requires()
@require_safe
def page(request: StudioRequest, id: str) -> HttpResponse:
    task, seed = Partitions().summary(catalogue.find(id)), seed_of(request.GET)
    episodes = listing.shown().filter(instance__task=task.id)
    context = {
        "task": task,
        "seed": seed,
        "previous": seed - 1 if seed else None,
        "next": min(seed + 1, LAST_SEED),
        "edition": shelf.latest(id),
        "may_author": request.user.has_role("author"),
        "agents": rates.of([task], rates.AGENTS).get(id),
        "people": rates.of([task], rates.PEOPLE).get(id),
        "results": ledger.read(Reading(patterns=[task.id])).rows[::-1][:RECENT],
        "episodes": episodes[:RECENT],
        "hacks": KnownMiss.objects.filter(episode__in=episodes).select_related("episode__instance"),
    }
    return render(request, "studio/tasks/task.html", context)


@requires()
@require_POST
def instance(request: StudioRequest, id: str) -> HttpResponse:
    """A seed that is new is generated and stored, and its company may have to be built first."""
    task = instances.load(instances.key_for(id, seed_of(request.GET)))
    with scene(task.company.digest, salt="", start=task.start, entries=task.setup):
        persona = Staff.objects.get(pk=task.persona)
        with timezone.override(persona.tzinfo):
            context = {
                "task": task,
                "persona": persona,
                "checks": [*map(sentences.check, task.checks)],
                "allowed": [*map(sentences.allowance, task.allowed)],
                "solution": [*map(sentences.action, task.solutions[0].actions)] if task.solutions else [],
                "misses": [*task.near_misses, *misses.of(task)],
            }
            return render(request, "studio/tasks/instance.html", context)
