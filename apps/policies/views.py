"""The wiki's pages."""

from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import Any

from django import forms
from django.db.models import Case, QuerySet, When
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_http_methods

from apps.policies import markup, services
from apps.policies.models import MAX_BODY, Audience, Category, Policy
from apps.workplace import access, clock, fulltext
from apps.workplace.fields import DateField, Form
from apps.workplace.models import Staff
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import go, show_form, toast


class PageForm(Form):
    title = forms.CharField(max_length=160)
    summary = forms.CharField(max_length=240, required=False)
    category = forms.ModelChoiceField(Category.objects.all(), empty_label="None")
    effective = DateField(label="Effective date")
    audience = forms.ChoiceField(label="Visible to", choices=Audience)
    superseded_by = forms.ModelChoiceField(Policy.objects.none(), required=False, empty_label="None")
    body = forms.CharField(
        label="Text", max_length=MAX_BODY, widget=forms.Textarea({"rows": 12}), help_text="Markdown."
    )
    note = forms.CharField(label="What changed", max_length=200, required=False)


def matches(user: Staff, text: str) -> QuerySet[Policy]:
    """Pages that have the words, those with them in the title first."""
    in_title = Case(When(fulltext.matching(Policy, text, field="title"), then=0), default=1)
    found = access.visible(user, Policy).filter(fulltext.matching(Policy, text))
    return found.select_related("category", "owner").order_by(in_title, "title", "id")


@require_GET
def index(request: DeskRequest, category: int | None = None) -> HttpResponse:
    text, tree = request.GET.get("q", "").strip()[:200], _tree(request.staff)
    chosen = access.fetch(request.staff, Category, category) if category else None
    if text:
        rows = [
            (page, markup.excerpt(page.body, text) or page.summary) for page in matches(request.staff, text)
        ]
    else:
        branches = [branch for branch in _walk(tree) if branch["category"] == chosen] if chosen else tree
        rows = [(page, page.summary) for branch in _walk(branches) for page in branch["pages"]]
    context = {"tree": tree, "rows": rows, "text": text, "chosen": chosen, "open": _ancestors(chosen)}
    return render(
        request, "policies/index.html", {**context, "may_create": access.may(request.staff, "create", Policy)}
    )


@require_GET
def page(request: DeskRequest, slug: str) -> HttpResponse:
    policy = _fetch(request, slug)
    context = {
        **_around(request, policy),
        "text": markup.render(policy.body),
        "latest": policy.revisions.select_related("by").first(),
        "replaces": access.visible(request.staff, Policy).filter(superseded_by=policy),
        "may_edit": access.may(request.staff, "edit", policy),
    }
    return render(request, "policies/page.html", context)


@require_GET
def history(request: DeskRequest, slug: str) -> HttpResponse:
    policy = _fetch(request, slug)
    revisions = list(policy.revisions.select_related("by"))
    changes = [markup.differences(old.body, new.body) for new, old in pairwise(revisions)]
    context = {**_around(request, policy), "revisions": list(zip_longest(revisions, changes))}
    return render(request, "policies/history.html", context)


@require_GET
def version(request: DeskRequest, slug: str, number: int) -> HttpResponse:
    policy = _fetch(request, slug)
    revision = policy.revisions.filter(number=number).first()
    if revision is None:
        raise Http404(f"This page has no version {number}.")
    context = {**_around(request, policy), "text": markup.render(revision.body), "latest": revision}
    return render(request, "policies/page.html", {**context, "outdated": revision.body != policy.body})


@require_http_methods(["GET", "POST"])
def write(request: DeskRequest, slug: str | None = None) -> HttpResponse:
    user, policy = request.staff, _fetch(request, slug, "edit") if slug else None
    if policy is None:
        access.require(user, "create", Policy)
    initial = (
        {name: getattr(policy, name) for name in services.EDITABLE}
        if policy
        else {"effective": clock.today()}
    )
    form = PageForm(request.POST or None, initial=initial)
    fields: Any = form.fields
    fields["superseded_by"].queryset = access.visible(user, Policy).exclude(slug=slug or "")
    if policy is None:
        del form.fields["note"]
    if form.is_valid():
        with form.catching():
            values = form.cleaned_data
            saved = (
                services.edit_page(user, policy, **values) if policy else services.write_page(user, **values)
            )
            return toast(go(request, saved.get_absolute_url()), f"“{saved}” was saved.")
    return show_form(
        request, "policies/editor.html", {"form": form, "title": "Edit page" if slug else "New page"}
    )


def _fetch(request: DeskRequest, slug: str, verb: access.Verb = "read") -> Policy:
    pk = Policy.objects.filter(slug=slug).values_list("pk", flat=True).first()
    return access.fetch(request.staff, Policy, pk or 0, verb)


def _around(request: DeskRequest, policy: Policy) -> dict[str, Any]:
    return {"policy": policy, "tree": _tree(request.staff), "open": _ancestors(policy.category)}


def _ancestors(category: Category | None) -> list[Category]:
    return [*_ancestors(category.parent), category] if category else []


def _tree(user: Staff) -> list[dict[str, Any]]:
    """The categories that hold a page which the user can read."""
    categories = list(Category.objects.all())
    pages = list(access.visible(user, Policy).select_related("owner", "category").defer("body"))

    def branches(parent: int | None) -> list[dict[str, Any]]:
        found = [
            {
                "category": each,
                "branches": branches(each.pk),
                "pages": [p for p in pages if p.category_id == each.pk],
            }
            for each in categories
            if each.parent_id == parent
        ]
        return [branch for branch in found if branch["branches"] or branch["pages"]]

    return branches(None)


def _walk(branches: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for branch in branches:
        yield branch
        yield from _walk(branch["branches"])
