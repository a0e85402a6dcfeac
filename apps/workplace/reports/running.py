"""A report as one viewer gets it: a list's records, grouped and totalled."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.http import QueryDict

from apps.workplace import access, formats
from apps.workplace.models import Chart, Report, Row, Staff
from apps.workplace.objects.cells import Reader, prepared
from apps.workplace.objects.declaration import OBJECTS, ObjectType, labelled
from apps.workplace.objects.listing import Listing
from apps.workplace.reports import measures
from apps.workplace.reports.measures import Bucket, Total

MAX_GROUPINGS = 2
MAX_TOTALS = 3


def reportable(user: Staff) -> list[ObjectType]:
    kinds = [kind for kind in OBJECTS.values() if not kind.part_of and access.may(user, "read", kind.model)]
    return sorted(kinds, key=lambda kind: kind.plural)


def params_of(report: Report) -> QueryDict:
    params = QueryDict(mutable=True)
    params.update({name: getattr(report, name) for name in ("match", "scope", "sort", "chart")})
    for name, values in (("f", report.filters), ("group", report.groups), ("total", report.totals)):
        params.setlist(name, values)
    if report.columns:
        params["columns"] = ",".join(report.columns)
    return params


@dataclass(frozen=True)
class Group:
    path: tuple[Bucket, ...]
    records: list[Row]


class Run(Listing):
    """Its URL is a list's, with `group`, `total` and `chart`."""

    def __init__(self, user: Staff, kind: ObjectType, params: QueryDict) -> None:
        params = params.copy()
        params["view"] = "all"
        for name in ("q", "step", "drill"):
            params.pop(name, None)
        super().__init__(user, kind, params)
        self.address = f"/reports/build/{kind.slug}/"
        self.may_group, self.may_total = measures.groupings(user, kind), measures.totals(user, kind)
        groups, totals = (list(dict.fromkeys(filter(None, params.getlist(n)))) for n in ("group", "total"))
        self.groupings = [self.may_group[each] for each in groups if each in self.may_group][:MAX_GROUPINGS]
        self.totals = [self.may_total[each] for each in totals if each in self.may_total][:MAX_TOTALS]
        # Leaving out a filter or a grouping would give other figures under the same name.
        if self.ignored or len(groups) + len(totals) > len(self.groupings) + len(self.totals):
            raise ValidationError("This report uses a field or a record that isn't available to you.")
        self.totals = self.totals or [Total()]
        self.chart = Chart(str(params["chart"])) if params.get("chart") in Chart.values else Chart.BAR

    @classmethod
    def of(cls, user: Staff, report: Report) -> "Run":
        return cls(user, labelled(report.model), params_of(report))

    def definition(self) -> dict[str, Any]:
        return {
            **self.saved_as(),
            "model": self.kind.model._meta.label,
            "groups": [str(each) for each in self.groupings],
            "totals": [str(each) for each in self.totals],
            "chart": self.chart,
        }

    @cached_property
    def records(self) -> list[Row]:
        return list(prepared(self.kind, self.matches(), [each.attribute for each in self.groupings]))

    @cached_property
    def _buckets(self) -> dict[int, tuple[Bucket, ...]]:
        reader = Reader(self.user, self.kind, self.records, [each.attribute for each in self.groupings])
        return {row.pk: tuple(each.bucket(reader, row) for each in self.groupings) for row in self.records}

    @property
    def whole(self) -> Group:
        return Group((), self.records)

    def split(self, group: Group) -> list[Group]:
        """By the next grouping, if there is one."""
        depth, parts = len(group.path), defaultdict(list)
        for record in group.records if depth < len(self.groupings) else ():
            parts[self._buckets[record.pk][depth]].append(record)
        return [Group((*group.path, bucket), parts[bucket]) for bucket in sorted(parts)]

    def groups(self) -> Iterator[Group]:
        """Each group, followed by its subgroups."""
        for group in self.split(self.whole):
            yield group
            yield from self.split(group)

    def drilled(self, keys: Sequence[str]) -> Group:
        group = self.whole
        for key in keys[: len(self.groupings)]:
            gone = Group((*group.path, Bucket((0, 0), key, key)), [])
            group = next((each for each in self.split(group) if each.path[-1].key == key), gone)
        return group

    @cached_property
    def _currencies(self) -> set[str]:
        return set(map(measures.currency_of, self.records))

    @property
    def currency(self) -> str:
        return min(self._currencies) if len(self._currencies) == 1 else "USD"

    @property
    def conversion(self) -> str:
        """What to say when totals add amounts in several currencies."""
        if len(self._currencies) < 2 or not any(each.money for each in self.totals):
            return ""
        rates = formats.IN_DOLLARS
        return f"Totals are in US dollars, at {rates['EUR']} to the euro and {rates['GBP']} to the pound."

    @property
    def figures(self) -> list[Total]:
        return [Total(), *(each for each in self.totals if each.attribute)]

    def value(self, group: Group, total: Total) -> Decimal | None:
        return total.of(group.records, in_dollars=len(self._currencies) > 1)

    def written(self, group: Group, total: Total) -> str:
        return total.write(self.value(group, total), self.currency)
