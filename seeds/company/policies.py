"""The wiki, with the history and the superseded pages that a real one has."""

from datetime import datetime
from typing import Any

from apps.policies.models import Category, Policy, Revision
from apps.workplace.models import Staff
from seeds.company.plan import Plan
from seeds.dice import office_moment, pick, seeded
from seeds.policies import Source, sources

NOTES = ("Yearly review", "Agreed at the leadership meeting", "New figures for this year", "After the audit")


def first_values(plan: Plan, slug: str) -> dict[str, Any]:
    """What a page says in the company file, for other stages to agree with."""
    with seeded(f"{plan.key}:policy:{slug}"):
        return sources()[slug].draw()


def write_policies(plan: Plan) -> None:
    for source in sources().values():
        if source.about.get("business", plan.business) != plan.business:
            continue
        changed, written = (
            office_moment(plan.zone, newest=20, oldest=150),
            office_moment(plan.zone, newest=400, oldest=700),
        )
        earlier, current = source.text(source.draw()), source.text(first_values(plan, source.slug))
        if source.about.get("supersedes"):
            page = _page(source, [(changed, current)])
            slug, title = f"{source.slug}-{written.year}", f"{page.title} ({written.year})"
            _page(source, [(written, earlier)], slug=slug, title=title, superseded_by=page, owner=page.owner)
        else:
            _page(
                source,
                [(written, earlier), (changed, current)] if earlier != current else [(written, current)],
            )


def _page(source: Source, versions: list[tuple[datetime, str]], **given: Any) -> Policy:
    category: Any = None
    for name in source.about["category"].split(" / "):
        category = Category.objects.get_or_create(name=name, parent=category)[0]
    usual: dict[str, Any] = {
        name: source.about[name] for name in ("title", "summary", "audience") if name in source.about
    }
    usual |= {"slug": source.slug, "owner": pick(list(Staff.objects.filter(**source.about["owner"])))}
    page = Policy.objects.create(
        **usual | given, category=category, effective=versions[-1][0].date(), body=versions[-1][1]
    )
    for number, (at, body) in enumerate(versions, start=1):
        note = pick(NOTES) if number > 1 else "First version"
        Revision.objects.create(policy=page, number=number, body=body, note=note, by=page.owner, at=at)
    return page
