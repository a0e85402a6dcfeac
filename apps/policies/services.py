"""Write wiki pages. Each change of the text is kept as a revision."""

from itertools import count
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.text import slugify

from apps.policies.models import Policy, Revision
from apps.workplace import access
from apps.workplace.models import Staff
from apps.workplace.transactions import derived, service

EDITABLE = ("title", "summary", "category", "effective", "audience", "body", "superseded_by")
_RESERVED = ("new", "category")


@service
def write_page(user: Staff, **values: Any) -> Policy:
    access.require(user, "create", Policy)
    stem = slugify(values.get("title", ""))[:70] or "page"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    slug = next(s for s in slugs if s not in _RESERVED and not Policy.objects.filter(slug=s).exists())
    return _save(user, Policy(slug=slug, owner=user), values, "First version")


@service
def edit_page(user: Staff, page: Policy, *, note: str = "", **values: Any) -> Policy:
    access.require(user, "edit", page)
    return _save(user, page, values, note)


def _save(user: Staff, page: Policy, values: dict[str, Any], note: str) -> Policy:
    earlier = page.body
    if unknown := sorted(set(values) - set(EDITABLE)):
        raise ValidationError(f"A page has no field {unknown[0]!r} to set.")
    for name, value in values.items():
        setattr(page, name, value)
    page.body = page.body.replace("\r\n", "\n").strip()
    successor = page.superseded_by
    while successor is not None:
        if successor.pk == page.pk:
            raise ValidationError(
                {"superseded_by": "A page can't be replaced by itself or by one that it replaces."}
            )
        successor = successor.superseded_by
    page.clean_fields(exclude=["id"])
    page.save()
    if page.body != earlier:
        with derived():
            number = page.revisions.count() + 1
            Revision.objects.create(policy=page, number=number, body=page.body, note=note[:200], by=user)
    return page
