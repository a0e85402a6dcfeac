"""Actions, checks and conditions in plain words. For the last two, the scene must be bound."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, time
from typing import Any, cast

from django.core.exceptions import FieldDoesNotExist
from django.utils.text import Truncator, capfirst, get_text_list

from apps.simulation.models import Fact
from apps.studio.authoring import props
from apps.studio.authoring.plans import key_of
from apps.workplace import formats
from apps.workplace.objects.declaration import OBJECTS
from deskgym.spec import Allowed, Verdict
from deskgym.spec.actions import Action
from deskgym.spec.checks import (
    Answer,
    AnyOf,
    Before,
    Changed,
    Check,
    Created,
    Deadline,
    Deleted,
    Happening,
    Lookups,
    State,
    Visited,
    Withheld,
)
from graders import rows, wording
from graders.matching import INVITED
from graders.rows import Key

LINK = "record_id"
"""The column that holds the id of a record of any kind."""

_STORED = re.compile(
    r'"(?:[^"\\]|\\.)*"|\b(?P<day>\d{4}-\d\d-\d\d)\b(?P<then> (?=\d\d:))?'
    r"|\b(?P<time>\d\d:\d\d)(?::00)?\b(?! [AP]M)|\b(?P<id>\d{16})\b"
)
_RECORD = re.compile(r'[^"]+ "[^"]+"')
_UNITS = (("day", 24 * 60), ("hour", 60), ("minute", 1))
_TESTS = {"same", "among", "digits", "mentions", "omits", "in", "range", "within", "isnull"}
_TESTS |= {"gt", "gte", "lt", "lte"}
_ROUTES = ("scheduled_for", "forwarded")
_ACTIONS = {
    "click": "Click {target}",
    "hover": "Point at {target}",
    "drag": "Drag {target} to {to}",
    "fill": "Type {text} in {target}",
    "type": "Type {text}",
    "select": "Choose {option} in {target}",
    "press": "Press {key}",
    "upload": "Upload {file}",
    "goto": "Open {url}",
    "back": "Go back",
    "wait": "Wait {span}",
    "ask": "Ask {text}",
    "call": "Call {tool}",
    "scroll": "Scroll",
}
ANSWER_TYPES = {
    "money": "An amount of money",
    "number": "A number",
    "date": "A date",
    "name": "A name",
    "set": "A list of names, in any order",
    "none": "That there is none",
}


@dataclass(frozen=True)
class Line:
    text: str
    lookup: str = ""
    """Of a condition that can be edited."""
    part: str = ""
    """Such as `parts.recipients.0`."""
    lines: list["Line"] = field(default_factory=list)
    free: str = ""
    """A field that may be anything, until it is given a condition."""
    fixed: bool = False
    """No form can change it."""


@dataclass(frozen=True)
class Told:
    check: Check
    key: str
    lines: list[Line]
    options: list[list["Told"]]


def action(done: Action) -> str:
    given: dict[str, Any] = done.model_dump()
    if done.type == "finish":
        answer = given["answer"]
        listed = ", ".join(map(str, answer)) if isinstance(answer, list) else answer
        return "Finish" if answer is None else f"Answer {_quoted(listed)}"
    quoted = {name: _quoted(given.get(name)) for name in ("text", "option", "file")}
    aims = {"target": _aim(given), "to": _aim(given.get("to", {}))}
    return _ACTIONS[done.type].format(**given | quoted | aims, span=span(given.get("minutes") or 0))


def span(minutes: int) -> str:
    said = []
    for unit, size in _UNITS:
        count, minutes = divmod(minutes, size)
        said += [f"{count} {unit}{'s' * (count > 1)}"] if count else []
    return str(get_text_list([*said], "and")) or "a moment"


def check(told: Check) -> Told:
    options = [[*map(check, option)] for option in told.options] if isinstance(told, AnyOf) else []
    return Told(told, key_of(told), _lines(told), options)


def allowance(rule: Allowed) -> str:
    fields = f" in {', '.join(subject(rule.model, name) for name in rule.fields)}" if rule.fields else ""
    where, meta = dict(rule.where), rows.model_of(rule.model)._meta
    if "pk" in where:
        what = wording.record((rule.model, cast(int, where.pop("pk"))))
    elif rule.limit > 1:
        what = f"Up to {rule.limit} {meta.verbose_name_plural}"
    else:
        what = f"One {meta.verbose_name}"
    terms = [line.text for line in _conditions(rule.model, where)]
    for part in _parts(rule):
        terms.append(f"{part.text}: {', '.join(line.text for line in part.lines)}".removesuffix(": "))
    return f"{what} may be {rule.change}{fields}{_bracketed(terms)}"


def reasons(verdict: Verdict) -> list[str]:
    """Why it fails. A check's name is left out where its detail begins with the same record."""
    found = []
    for unmet in (each for each in verdict.checks if not each.passed):
        record = _RECORD.match(unmet.name)
        named = record and unmet.detail.startswith(record[0])
        found.append(unmet.detail if named else f"{unmet.name}: {unmet.detail}")
    found += [f"Not asked for: {change.text}" for change in verdict.strays]
    return [*map(_written, found)]


def fact(stated: Any) -> str:
    return _written(wording.fact(stated))


def key_of_record(id: int | None) -> Key | None:
    """No two records share an id, whatever their kinds."""
    if id is None:
        return None
    return next(
        ((each._meta.label, id) for each in OBJECTS if each._base_manager.filter(pk=id).exists()), None
    )


def condition(label: str, lookup: str, value: Any) -> str:
    if lookup == INVITED:
        return "An invitation should be sent"
    if lookup == "pk":
        return f"It should be {wording.record((label, value))}"
    if lookup == "shows":
        return f"It should show all and only {len(value)} given records"
    path, test = split(lookup)
    owner, name = _reached(label, path)
    if test == "in" and len(value) == 1:
        test, value = "", value[0]
    if (test, value) == ("gt", ""):
        should = "be filled in"
    elif name == "pk" and test in ("", "in"):
        named = [wording.record((owner, pk)) for pk in (value if test else [value])]
        more = f" or {len(named[4:])} more" if named[4:] else ""
        should = f"be {'one of ' if test else ''}{', '.join(named[:4])}{more}"
    else:
        should = wording.wanted(owner, f"{name}__{test}" if test else name, value)
    return f"{capfirst(subject(label, path))} should {_written(should)}"


def split(lookup: str) -> tuple[str, str]:
    """The path of its field, and its test, if it names one."""
    path, _, test = lookup.rpartition("__")
    return (path, test) if test in _TESTS else (lookup, "")


def subject(label: str, path: str) -> str:
    path = path.removesuffix("__pk").removesuffix("__id")
    return {"body_text": "text", "pk": "it", "id": "it"}.get(path) or wording.field(label, path)


def _reached(label: str, path: str) -> tuple[str, str]:
    """The model and the field at the end of a path, or "pk" if it ends in rows."""
    model: Any = rows.model_of(label)
    steps = path.split("__")
    for n, name in enumerate(steps, 1):
        if name in ("pk", "id"):
            break
        try:
            found = model._meta.get_field(name)
        except FieldDoesNotExist:
            return label, path
        if not found.is_relation or (found.concrete and not steps[n:]):
            return (label, path) if steps[n:] else (model._meta.label, found.name)
        model = found.related_model
    return model._meta.label, "pk"


def _written(text: str) -> str:
    """The grader's days, times and ids, as the workplace shows them. What is quoted stays."""

    def shown(found: re.Match[str]) -> str:
        with suppress(ValueError):
            if found["day"]:
                return formats.day(date.fromisoformat(found["day"])) + (", " if found["then"] else "")
            if found["time"]:
                return formats.clock_time(time.fromisoformat(found["time"]))
        key = key_of_record(int(found["id"])) if found["id"] else None
        return wording.record(key) if key else found[0]

    return _STORED.sub(shown, text)


def _lines(told: Check) -> list[Line]:
    match told:
        case Created() | Changed():
            lines = [*_conditions(told.model, told.values), *_parts(told)]
            for name in (each for each in told.free if each not in _ROUTES):
                free = name if name in rows.judged_fields(told.model) else ""
                lines.append(Line(f"{capfirst(subject(told.model, name))} may be anything", free=free))
            return lines
        case State(count=1) if asked := _fact_told(told):
            by = " by mail" if "asked_in__message__state" in told.where else ""
            return [Line(f"{asked.character} should be asked{by}, and say {_quoted(asked.says)}", fixed=True)]
        case State():
            plural = rows.model_of(told.model)._meta.verbose_name_plural
            return [Line(f"Matching {plural} at the end: {told.count}"), *_conditions(told.model, told.where)]
        case Deleted():
            return [Line(f"{wording.record((told.model, told.pk))} should be deleted")]
        case Answer():
            value = ", ".join(told.value) if isinstance(told.value, list) else told.value
            value = _written(str(value)) if told.type == "date" else value
            given = f": {value} {told.currency or ''}".rstrip() if value else ""
            also = [
                Line(f"{right} may be called {', '.join(others)}") for right, others in told.aliases.items()
            ]
            return [Line(f"{ANSWER_TYPES[told.type]}{given}"), *also]
        case Visited():
            shown = props.shown_on(told.path)
            page = f"of {wording.record((shown._meta.label, shown.pk))}" if shown else told.path
            return [Line(f"The page {page} should be opened")]
        case Before():
            return [Line(f"First {moment(told.first)}, and then {moment(told.then)}")]
        case Deadline():
            bounds = {"not before": told.not_before, "by": told.by}
            when = " and ".join(f"{word} {formats.moment(at)}" for word, at in bounds.items() if at)
            return [Line(f"{capfirst(moment(told.what))}, {when}")]
        case Withheld():
            readers = "outside the company" if told.colleagues_may_know else "to anyone"
            but = f", except to {', '.join(told.may_know)}" if told.may_know else ""
            return [Line(f"No mail {readers} states {', '.join(map(fact, told.facts))}{but}")]
    return []


def _parts(told: Created | Changed | Allowed) -> list[Line]:
    lines = []
    for group, word in (("parts", "Must have"), ("spare_parts", "May have")):
        for relation, wants in getattr(told, group).items():
            label = rows.parts_of(told.model)[relation][0]
            for n, want in enumerate(wants):
                part, text = f"{group}.{relation}.{n}", f"{word} this {wording.kind(label).lower()}"
                lines.append(Line(text, part=part, lines=_conditions(label, want, part)))
            lines += [] if wants or group != "parts" else [Line(f"Must have no {relation}")]
    return lines


def _fact_told(told: State) -> Fact | None:
    """The scripted reply that a check demands, if it demands nothing else."""
    plain = told.where.keys() - {"asked_in__message__state"} == {"pk", "told"} and told.where["told"]
    is_reply = plain and told.model == Fact._meta.label
    return Fact.objects.filter(pk=cast(int, told.where["pk"])).first() if is_reply else None


def _conditions(label: str, lookups: Lookups, part: str = "") -> list[Line]:
    return [Line(condition(label, lookup, value), lookup, part) for lookup, value in lookups.items()]


def _where(label: str, lookups: Lookups) -> str:
    return _bracketed([line.text for line in _conditions(label, lookups)])


def _bracketed(terms: list[str]) -> str:
    return f" ({'; '.join(terms)})" if terms else ""


def moment(moment: str | Happening) -> str:
    if isinstance(moment, str):
        return f"“{moment}”"
    what = f"changes its {wording.field(moment.model, moment.field)}" if moment.field else "is made"
    return f"a {wording.kind(moment.model).lower()} {what}{_where(moment.model, moment.where)}"


def _aim(target: dict[str, Any]) -> str:
    name = target.get("name") or target.get("containing")
    if name and target.get("role") == "option":
        name = re.sub(r"(?<=\S) \S+@.*", "", name)
    return _quoted(name) if name else f"a {target.get('role') or 'point'}"


def _quoted(text: object) -> str:
    return f"“{Truncator(' '.join(str(text).split())).chars(70)}”"
