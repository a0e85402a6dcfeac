"""Test one row of the bound database against lookups, and pair rows with what is asked of them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, TypeVar

from django.db.models import F, QuerySet

from apps.workplace.nature import nature_of
from deskgym.spec.checks import Lookups, Parts
from graders import lookups as _text_lookups  # noqa: F401  (registers them)
from graders import rows, saved_lists, schedules, wording
from graders.rows import Key

INVITED = "event__notices__message__recipients__address"
"""The lookup that holds for a guest who was mailed about their event."""

_BY_EFFECT = {
    schedules.OCCURRENCES: (schedules.occurring, schedules.FIELDS),
    saved_lists.SHOWS: (saved_lists.showing, saved_lists.FIELDS),
}
"""Lookups that compare what some fields bring about: the test, and those fields."""

_Want = TypeVar("_Want", bound=Hashable)
_Have = TypeVar("_Have", bound=Hashable)


@dataclass
class Fit:
    """How a row compares with what is asked of it."""

    faults: list[str] = field(default_factory=list)
    fields: set[str] = field(default_factory=set)
    """The fields whose every lookup holds."""
    parts: dict[str, dict[int, set[str]]] = field(default_factory=dict)
    """For each relation that is as asked: its rows, with the fields that were asked of each."""


def live(label: str) -> QuerySet[Any]:
    model = rows.model_of(label)
    binned = nature_of(model).bin
    return model._base_manager.filter(**({binned: None} if binned else {}))


def field_of(lookup: str) -> str:
    return lookup.partition("__")[0]


def meets(key: Key, lookups: Lookups) -> bool:
    return narrowed(rows.model_of(key[0])._base_manager.filter(pk=key[1]), lookups).exists()


def narrowed(found: QuerySet[Any], lookups: Lookups) -> QuerySet[Any]:
    """`filter`, which also reads `{"field": "start", "plus_minutes": 30}` as a value, and `_BY_EFFECT`."""
    plain = {name: _resolved(value) for name, value in lookups.items() if name not in _BY_EFFECT}
    found = found.filter(**plain)
    for name in lookups.keys() & _BY_EFFECT.keys():
        found = _BY_EFFECT[name][0](found, lookups[name])
    return found


def fields_behind(lookups: Iterable[str]) -> set[str]:
    """The fields and relations that these lookups speak for."""
    names = set(map(field_of, lookups))
    return names.union(*(fields for name, (_, fields) in _BY_EFFECT.items() if name in names))


def _resolved(value: Any) -> Any:
    if isinstance(value, dict) and value.keys() == {"field", "plus_minutes"}:
        return F(value["field"]) + timedelta(minutes=value["plus_minutes"])
    return value


def fit(key: Key, lookups: Lookups, parts: Parts, spare_parts: Parts) -> Fit:
    failed = (
        [] if meets(key, lookups) else [name for name in lookups if not meets(key, {name: lookups[name]})]
    )
    result = Fit(
        faults=[_mismatch(key, name, lookups[name]) for name in failed],
        fields=fields_behind(lookups) - fields_behind(failed),
    )
    if not failed and not meets(key, lookups):
        result.faults.append("no one related record has all the values")
    for relation in dict.fromkeys([*parts, *spare_parts]):
        _fit_parts(result, key, relation, parts.get(relation, []), spare_parts.get(relation, []))
    return result


def pair_up(options: Mapping[_Want, Sequence[_Have]]) -> dict[_Want, _Have]:
    """Give as many wants as possible an option of their own. A want that has one never loses it."""
    holder: dict[_Have, _Want] = {}

    def place(want: _Want, tried: set[_Have]) -> bool:
        for option in sorted(options[want], key=lambda option: option in holder):
            if option not in tried:
                tried.add(option)
                if option not in holder or place(holder[option], tried):
                    holder[option] = want
                    return True
        return False

    for want in options:
        place(want, set())
    return {want: option for option, want in holder.items()}


def _fit_parts(result: Fit, key: Key, relation: str, needed: list[Lookups], spare: list[Lookups]) -> None:
    label, link = rows.parts_of(key[0])[relation]
    members = live(label).filter(**{link: key[1]}).order_by("pk")
    wants = [*needed, *spare]
    paired = pair_up(
        {n: list(narrowed(members, want).values_list("pk", flat=True)) for n, want in enumerate(wants)}
    )
    faults = [
        f"it lacks a {wording.kind(label).lower()} whose {_described(label, want)}"
        for n, want in enumerate(needed)
        if n not in paired
    ]
    extra = members.exclude(pk__in=paired.values()).values_list("pk", flat=True)
    # A row that nearly meets a want is told of by that want alone.
    extra = extra[len(faults) :]
    faults += [f"it should not have {wording.record((label, pk))}" for pk in extra[:5]]
    result.faults += faults
    if not faults:
        result.parts[relation] = {pk: set(map(field_of, wants[n])) for n, pk in paired.items()}


def _described(label: str, want: Lookups) -> str:
    return " and ".join(
        "invitation was sent"
        if name == INVITED
        else f"{wording.field(label, field_of(name))} should {wording.wanted(label, name, value)}"
        for name, value in want.items()
    )


def _mismatch(key: Key, lookup: str, expected: Any) -> str:
    label, name = key[0], field_of(lookup)
    if lookup == saved_lists.SHOWS:
        return f"it should show all and only the {len(expected)} records that were asked for"
    should = wording.wanted(label, lookup, expected)
    if name not in rows.fields_of(label) or (rows.fields_of(label)[name].is_relation and "__" in lookup):
        path = lookup.removesuffix("__in")
        return f"its {wording.field(label, path)} should {should}"
    actual = rows.model_of(label)._base_manager.values_list(name, flat=True).get(pk=key[1])
    return f"its {wording.field(label, name)} should {should}, and is {wording.value(label, name, actual)}"
