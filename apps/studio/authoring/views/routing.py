"""What every view of a draft shares: opening it, its dialogs, and the frame of its pages."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import render

from apps.episodes.files import EpisodeFile
from apps.registry.errors import BadInput
from apps.studio import framing
from apps.studio.access import StudioRequest, requires
from apps.studio.authoring import drafts, proving, publishing, sets
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.plans import Set
from apps.workplace import clock
from apps.workplace.fields import Form
from apps.workplace.responses import refresh

STEPS = ("stage", "ask", "show", "check", "prove")


@dataclass(frozen=True)
class Step:
    name: str
    done: bool


def drafting(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Give the view its open draft, with the scene as it stands, and save the draft unless it refuses."""

    @requires("author")
    @wraps(view)
    def opened(request: StudioRequest, draft: str, variant: int, **named: Any) -> HttpResponse:
        with drafts.opened(request.user, draft, variant - 1) as work:
            sets.gather(work)
            try:
                response = view(request, work, **named)
            except ValidationError as error:
                raise BadInput(" ".join(error.messages)) from None
            if response.status_code < 400:
                work.save()
            return response

    return opened


def staged(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """`drafting`, with the scene bound."""

    @drafting
    @wraps(view)
    def bound(request: StudioRequest, work: Work, **named: Any) -> HttpResponse:
        with sets.on_stage(work):
            response = view(request, work, **named)
        if request.method == "POST" and response.status_code < 400:
            sets.gather(work)
        return response

    return bound


def dialog(
    request: StudioRequest,
    form: Form,
    guard: AbstractContextManager[Any],
    save: Callable[[], object],
    **about: str,
) -> HttpResponse:
    """Show a form, or save it inside `guard`. `about` has its `title`, and may have `intro` and `submit`."""
    if form.is_valid():
        with form.catching():
            with guard:
                save()
            return refresh(request)
    status = 422 if form.errors else 200
    return render(request, "studio/authoring/dialog.html", {"form": form, **about}, status=status)


def frame(request: StudioRequest, built: Set, page: str) -> str:
    EpisodeFile(built.file).record_for(f"{request.scheme}://{request.get_host()}")
    return framing.entrance(request, built.ticket, page)


def step_page(request: StudioRequest, work: Work, step: str, context: Mapping[str, Any]) -> HttpResponse:
    """The scene must be bound."""
    take, proof = work.take, proving.current(work)
    lacks = {name for _, number, name in publishing.lacking(work.plan) if number == work.number}
    done = {
        "stage": bool(take.setup or take.prompts),
        "ask": bool(take.prompts) and "ask" not in lacks,
        "show": take.reference is not None,
        "check": take.reference is not None and "check" not in lacks,
        "prove": bool(proof and proof.clean),
    }
    shared = {
        "work": work,
        "take": take,
        "step": step,
        "steps": [Step(name, done[name]) for name in STEPS],
        "variants": [drafts.url_of(work.draft, n) for n in range(len(work.plan.takes))],
        "now": clock.now(),
    }
    return render(request, f"studio/authoring/{step}.html", shared | dict(context))


def page_of(request: StudioRequest) -> str:
    """The workplace's page that a request of the guide reports."""
    page = request.POST.get("page", "")
    return page if page.startswith("/") and len(page) <= 2000 and page.isprintable() else "/"
