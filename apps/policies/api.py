"""The wiki as routes and tools."""

from datetime import date
from typing import Annotated, Any, TypedDict, Unpack

from django.http import Http404

from apps.policies import markup, services
from apps.policies.models import Audience, Category, Policy
from apps.policies.views import matches
from apps.workplace import access, clock
from apps.workplace.api.choices import choose, no_such
from apps.workplace.api.paging import Limit, Offset, Words, paged
from apps.workplace.api.tools import Result, tool
from apps.workplace.fields import whole_numbers
from apps.workplace.models import Staff

Slug = Annotated[str, "The `id` that search_policies gave."]


class Page(TypedDict, total=False):
    title: str
    summary: str
    category: Annotated[str, "A category's name."]
    effective: date
    audience: Audience
    body: Annotated[str, "Markdown."]
    superseded_by: Annotated[str | None, "The id of the page that replaces it."]


@tool("GET", "policies")
def search_policies(user: Staff, text: Words = "", limit: Limit = 50, offset: Offset = 0) -> Result:
    """Find the company's written policies by their words, or with no text list them all."""
    every = access.visible(user, Policy).select_related("category", "owner")
    pages, about = paged(matches(user, text) if text.strip() else every, offset, limit)
    return about | {
        "policies": [
            _summary(page) | ({"excerpt": markup.excerpt(page.body, text)} if text.strip() else {})
            for page in pages
        ]
    }


@tool("GET", "policies/{id}")
def read_policy(user: Staff, id: Slug, version: Annotated[int | None, "An earlier one."] = None) -> Result:
    """A policy's text, in Markdown. One that has been superseded no longer applies."""
    page = _fetch(user, id)
    revisions = {each.number: each for each in page.revisions.select_related("by")}
    if version is not None and version not in revisions:
        raise Http404(f"This page has no version {version}.")
    successor = access.visible(user, Policy).filter(pk=page.superseded_by_id or 0).first()
    return _summary(page) | {
        "owner": page.owner,
        **({"superseded_by": successor.slug} if successor else {}),
        "text": page.body if version is None else revisions[version].body,
        "versions": [{"version": n, "at": r.at, "by": r.by, "note": r.note} for n, r in revisions.items()],
    }


@tool("POST", "policies", roles=Policy.rights.create)
def save_policy(
    user: Staff,
    id: Annotated[str | None, "Of a page to change, in place of writing one."] = None,
    note: Annotated[str, "What changed."] = "",
    **given: Unpack[Page],
) -> Result:
    """Write a policy, or change the given parts of one that you own."""
    values: dict[str, Any] = {key: v.strip() if isinstance(v, str) else v for key, v in given.items()}
    if "category" in given:
        values["category"] = choose(
            "category", given["category"], {c.name: c for c in Category.objects.all()}
        )
    if "superseded_by" in given:
        values["superseded_by"] = _fetch(user, given["superseded_by"]) if given["superseded_by"] else None
    if id:
        return _summary(services.edit_page(user, _fetch(user, id), note=note, **values))
    return _summary(services.write_page(user, **{"effective": clock.today()} | values))


def _fetch(user: Staff, id: str) -> Policy:
    page = Policy.objects.filter(slug=id).first() or Policy.objects.filter(pk__in=whole_numbers([id])).first()
    if page is None:
        raise Http404(no_such("policy", id, access.visible(user, Policy).values_list("slug", flat=True)))
    access.require(user, "read", page)
    return page


def _summary(page: Policy) -> Result:
    about = {"id": page.slug, "title": page.title, "summary": page.summary, "category": page.category.name}
    return about | {"effective": page.effective, "superseded": page.superseded_by_id is not None}
