"""What a list shows: a view, and whatever its URL changes about it."""

from contextlib import suppress
from functools import reduce
from operator import and_, or_
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.functions import Lower
from django.http import QueryDict

from apps.workplace import access, fulltext
from apps.workplace.models import PinnedView, Row, SavedView, Staff
from apps.workplace.objects.attributes import WORDY
from apps.workplace.objects.catalog import words_in
from apps.workplace.objects.cells import prepared
from apps.workplace.objects.declaration import ListView, ObjectType
from apps.workplace.objects.filters import MAX_CONDITIONS, Condition

SCOPES = {"all": "All", "mine": "Mine", "team": "My team's"}
MATCHES = {"all": "All conditions (AND)", "any": "Any condition (OR)"}


def views_of(user: Staff, kind: ObjectType) -> list[ListView]:
    built_in = [ListView("all", f"All {kind.plural}")]
    if kind.owned:
        built_in.append(ListView("mine", f"My {kind.plural}", scope="mine"))
    saved = [
        ListView(
            str(each.pk),
            each.name,
            tuple(each.filters),
            each.match,
            each.scope,
            tuple(each.columns),
            each.sort,
        )
        for each in access.visible(user, SavedView).filter(model=kind.model._meta.label)
    ]
    return [*built_in, *kind.views, *saved]


class Listing:
    def __init__(self, user: Staff, kind: ObjectType, params: QueryDict) -> None:
        access.require(user, "read", kind.model)
        self.user, self.kind, self.params = user, kind, params
        self.address = kind.url
        self.views = views_of(user, kind)
        pin = PinnedView.objects.filter(owner=user, model=kind.model._meta.label).first()
        self.pinned = pin.view if pin else ""
        by_key = {each.key: each for each in self.views}
        view = self.view = by_key.get(params.get("view") or self.pinned, by_key[kind.opens_at])

        self.text = params.get("q", "").replace("\0", "").strip()[:200]
        self.match = "any" if params.get("match", view.match) == "any" else "all"
        scope = params.get("scope", view.scope)
        self.scope = scope if kind.owned and scope in SCOPES else "all"
        names = params["columns"].split(",") if "columns" in params else view.columns or kind.columns  # type: ignore[union-attr]
        self.columns = kind.shown(user, [kind.title.name, *names])
        sort = params.get("sort", view.sort)
        self.sort = sort if kind.shown(user, [sort.removeprefix("-")]) else kind.title.name

        written = [each for each in params.getlist("f") if each] if "f" in params else view.filters
        self.conditions: list[Condition] = []
        for each in written[:MAX_CONDITIONS]:
            with suppress(ValidationError):
                self.conditions.append(Condition.read(user, kind, each))
        self.ignored = len(written) - len(self.conditions)
        # One column of the kanban narrows the list even when its conditions are joined by OR.
        self.step = None
        if kind.path and params.get("step") in (path := kind.attributes[kind.path.field]).choices:
            self.step = Condition(path, "is", params["step"])

    def url(self, **changes: Any) -> str:
        """This list's address with some parameters changed, on its first page. None removes one."""
        return f"{self.address}?{self.query(**changes)}"

    def query(self, **changes: Any) -> str:
        params = self.params.copy()
        for name, value in {"view": self.view.key, "page": None, **changes}.items():
            params.setlist(name, [] if value is None else value if isinstance(value, list) else [value])
        return params.urlencode(safe=":,")

    def saved_as(self) -> dict[str, Any]:
        """The fields of a saved view or report that shows this."""
        return {
            "filters": sorted(map(str, self.conditions)),
            "match": self.match if self.conditions[1:] else "all",
            "scope": self.scope,
            "columns": [each.name for each in self.columns],
            "sort": self.sort,
        }

    def matches(self) -> QuerySet[Row]:
        rows = prepared(self.kind, access.visible(self.user, self.kind.model), self.columns)
        if self.scope != "all":
            rows = rows.filter(Q(owner__in=self.user.team_ids if self.scope == "team" else [self.user.pk]))
        if self.conditions:
            tests = [each.query(self.user) for each in self.conditions]
            rows = rows.filter(reduce(or_ if self.match == "any" else and_, tests))
        if self.step:
            rows = rows.filter(self.step.query(self.user))
        if self.text:
            rows = rows.filter(self._searched())
        return rows.order_by(*self._ordering(), "id")

    def _searched(self) -> Q:
        """The record's own words, or those in the name of a record that a column links to."""
        found = words_in(self.kind, self.text)
        for each in self.columns:
            if each.kind == "link" and each.target is not Staff and "name" in each.target.searchable:
                named = fulltext.matching(each.target, self.text, field="name")
                found |= Q((f"{each.name}__in", access.visible(self.user, each.target).filter(named)))
        return found

    def _ordering(self) -> list[Any]:
        attribute = self.kind.attributes[self.sort.removeprefix("-")]
        keys: list[Any] = [F(attribute.lookup)]
        if attribute.kind == "link":
            # A link that the user can't open sorts as an empty one: its place would spell out its name.
            readable = Q((f"{attribute.name}__in", access.visible(self.user, attribute.target)))
            names = attribute.target._meta.ordering or ["id"]
            keys = [Case(When(readable, then=F(f"{attribute.name}__{name}"))) for name in names]
        elif attribute.kind == "choice":
            keys = [
                Case(*(When(Q((attribute.name, key)), then=at) for at, key in enumerate(attribute.choices)))
            ]
        elif attribute.kind in WORDY:
            keys = [Lower(attribute.lookup)]
        turn = "desc" if self.sort.startswith("-") else "asc"
        return [*(getattr(key, turn)(nulls_last=True) for key in keys), Lower(self.kind.title.lookup)]
