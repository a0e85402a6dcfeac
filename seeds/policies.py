"""Policy pages from `fixtures/policies`: Markdown templates whose numbers and names are drawn by seed."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import yaml
from django.conf import settings
from jinja2 import Environment, StrictUndefined, Template

from apps.policies.models import Policy
from apps.workplace import formats
from apps.workplace.models import Organization, Staff
from deskgym.spec.base import unknown
from seeds.dice import dice, pick

_MARKDOWN = Environment(undefined=StrictUndefined, trim_blocks=True)
_MARKDOWN.filters |= {"money": formats.money, "time": formats.clock_time}

Mirror = Callable[[SimpleNamespace], None]
_MIRRORS: dict[str, list[Mirror]] = defaultdict(list)


@dataclass(frozen=True)
class Source:
    slug: str
    about: dict[str, Any]
    """The file's front matter."""
    template: Template

    def draw(self) -> dict[str, Any]:
        """A list is one of its members, `{staff: LOOKUPS}` a colleague, and `{shuffle: LIST}` an order."""
        return {name: _draw(options) for name, options in self.about.get("values", {}).items()}

    def text(self, values: dict[str, Any]) -> str:
        body = self.template.render(company=Organization.objects.get(), **values).strip()
        return re.sub(r"\[\[([a-z-]+)\]\]", _link, body)


@cache
def sources() -> dict[str, Source]:
    found = {}
    for path in sorted((settings.FIXTURES / "policies").glob("*.md")):
        _, front, body = path.read_text(encoding="utf-8").split("---\n", 2)
        found[path.stem] = Source(path.stem, yaml.safe_load(front), _MARKDOWN.from_string(body))
    return found


def redraw(slug: str, **fixed: Any) -> SimpleNamespace:
    """Give a page new values, as if it had always had them. They are the result's attributes, with `page`."""
    if slug not in sources():
        raise LookupError(unknown("policy", slug, sources()))
    source, page = sources()[slug], Policy.objects.filter(slug=slug).first()
    if page is None:
        raise LookupError(f"This company has no policy {slug!r}. Some pages belong to one kind of business.")
    values = source.draw() | fixed
    page.body = source.text(values)
    page.save(update_fields=["body"])
    page.revisions.filter(number=page.revisions.count()).update(body=page.body)
    drawn = SimpleNamespace(page=page, **values)
    import_module("seeds.company")  # Its stages register the mirrors.
    for update in _MIRRORS[slug]:
        update(drawn)
    return drawn


def mirrors(slug: str) -> Callable[[Mirror], Mirror]:
    """Mark a function that sets the rule rows which enforce a page's values. A redraw calls it."""

    def register(update: Mirror) -> Mirror:
        _MIRRORS[slug].append(update)
        return update

    return register


def _draw(options: Any) -> Any:
    if isinstance(options, list):
        return pick(options)
    if "staff" in options:
        return pick(list(Staff.objects.filter(active=True, **options["staff"])))
    return dice().sample(options["shuffle"], len(options["shuffle"]))


def _link(match: re.Match[str]) -> str:
    return f"[{sources()[match[1]].about['title']}](/policies/{match[1]}/)"
