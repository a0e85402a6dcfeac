"""Suggestions for the guide's lookups, from the scene."""

from typing import Any

from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse

from apps.crm.models import Contact
from apps.episodes import journal
from apps.studio.access import StudioRequest
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.views.routing import staged
from apps.workplace import fulltext
from apps.workplace.models import Staff
from apps.workplace.objects import catalog
from apps.workplace.objects.declaration import OBJECTS
from apps.workplace.responses import Option, options
from graders import rows
from graders.matching import live

LIMIT = 10


@staged
def records(request: StudioRequest, work: Work, label: str) -> HttpResponse:
    model = next((each for each in journal.journalled() if each._meta.label == label), None)
    if model is None:
        raise Http404("There is no such kind of record.")
    text, found = _typed(request), live(label)
    if model in OBJECTS:
        persona = Staff.objects.get(pk=work.take.persona)
        hits = catalog.find(persona, OBJECTS[model], found, text, LIMIT)
        return options(Option(str(row.pk), str(row), detail) for row, detail in hits)
    titles = [name for name in ("name", "title", "subject", "address") if name in rows.fields_of(label)]
    named = Q(*((f"{name}__icontains", text) for name in titles), _connector=Q.OR)
    return options(Option(str(row.pk), str(row)) for row in found.filter(named)[:LIMIT])


@staged
def addresses(request: StudioRequest, work: Work) -> HttpResponse:
    """The persona's own contacts come first, since a task often has the agent edit one."""
    found, persona = [], Staff.objects.get(pk=work.take.persona)
    groups: dict[str, QuerySet[Any]] = {
        f"{persona.name}'s contacts": Contact.objects.filter(owner=persona),
        "Colleagues": Staff.objects.all(),
        "Other contacts": Contact.objects.exclude(owner=persona),
    }
    for group, everyone in groups.items():
        people = everyone.filter(fulltext.matching(everyone.model, _typed(request))).exclude(email="")
        found += [Option(each.email.lower(), each.name, each.email, group) for each in people[:LIMIT]]
    return options(found)


def _typed(request: StudioRequest) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()[:100]
