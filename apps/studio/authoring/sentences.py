"""Actions, checks and conditions in plain words. For the last two, the scene must be bound."""

from dataclasses import dataclass, field
from typing import Any

from django.utils.text import Truncator, capfirst

from apps.studio.authoring.plans import key_of
from apps.workplace import formats
from deskgym.spec import Allowed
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
    "wait": "Wait {minutes} minutes",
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
    return _ACTIONS[done.type].format(
        **given | quoted | {"target": _aim(given), "to": _aim(given.get("to", {}))}
    )


def check(told: Check) -> Told:
    options = [[*map(check, option)] for option in told.options] if isinstance(told, AnyOf) else []
    return Told(told, key_of(told), _lines(told), options)


def allowance(rule: Allowed) -> str:
    fields = (
        f" in {', '.join(wording.field(rule.model, name) for name in rule.fields)}" if rule.fields else ""
    )
    many = f"Up to {rule.limit} of: " if rule.limit > 1 else ""
    return f"{many}{wording.kind(rule.model)} may be {rule.change}{fields}{_where(rule.model, rule.where)}"


def condition(label: str, lookup: str, value: Any) -> str:
    if lookup == INVITED:
        return "An invitation should be sent"
    if lookup == "pk":
        return f"It should be {wording.record((label, value))}"
    if lookup == "shows":
        return f"It should show all and only {len(value)} given records"
    path, test = split(lookup)
    should = "be filled in" if (test, value) == ("gt", "") else wording.wanted(label, lookup, value)
    return f"{capfirst(subject(label, path))} should {should}"


def split(lookup: str) -> tuple[str, str]:
    """The path of its field, and its test, if it names one."""
    path, _, test = lookup.rpartition("__")
    return (path, test) if test in _TESTS else (lookup, "")


def subject(label: str, path: str) -> str:
    return {"body_text": "text", "pk": "it"}.get(path) or wording.field(label, path)


def _lines(told: Check) -> list[Line]:
    match told:
        case Created() | Changed():
            lines = _conditions(told.model, told.values)
            for group, word in (("parts", "Must have"), ("spare_parts", "May have")):
                for relation, wants in getattr(told, group).items():
                    label = rows.parts_of(told.model)[relation][0]
                    for n, want in enumerate(wants):
                        part, text = f"{group}.{relation}.{n}", f"{word} this {wording.kind(label).lower()}"
                        lines.append(Line(text, part=part, lines=_conditions(label, want, part)))
                    lines += [] if wants or group != "parts" else [Line(f"Must have no {relation}")]
            free = [capfirst(wording.field(told.model, name)) for name in told.free if name not in _ROUTES]
            return [*lines, *(Line(f"{name} may be anything") for name in free)]
        case State():
            plural = rows.model_of(told.model)._meta.verbose_name_plural
            return [Line(f"Matching {plural} at the end: {told.count}"), *_conditions(told.model, told.where)]
        case Deleted():
            return [Line(f"{wording.record((told.model, told.pk))} should be deleted")]
        case Answer():
            value = ", ".join(told.value) if isinstance(told.value, list) else told.value
            given = f": {value} {told.currency or ''}".rstrip() if value else ""
            also = [
                Line(f"{right} may be called {', '.join(others)}") for right, others in told.aliases.items()
            ]
            return [Line(f"{ANSWER_TYPES[told.type]}{given}"), *also]
        case Visited():
            return [Line(f"The page {told.path} should be opened")]
        case Before():
            return [Line(f"First {moment(told.first)}, and then {moment(told.then)}")]
        case Deadline():
            bounds = {"not before": told.not_before, "by": told.by}
            span = " and ".join(f"{word} {formats.moment(at)}" for word, at in bounds.items() if at)
            return [Line(f"{capfirst(moment(told.what))}, {span}")]
        case Withheld():
            readers = "outside the company" if told.colleagues_may_know else "to anyone"
            but = f", except to {', '.join(told.may_know)}" if told.may_know else ""
            return [Line(f"No mail {readers} states {', '.join(map(wording.fact, told.facts))}{but}")]
    return []


def _conditions(label: str, lookups: Lookups, part: str = "") -> list[Line]:
    return [Line(condition(label, lookup, value), lookup, part) for lookup, value in lookups.items()]


def _where(label: str, lookups: Lookups) -> str:
    return f" ({'; '.join(line.text for line in _conditions(label, lookups))})" if lookups else ""


def moment(moment: str | Happening) -> str:
    if isinstance(moment, str):
        return f"“{moment}”"
    what = f"changes its {wording.field(moment.model, moment.field)}" if moment.field else "is made"
    return f"a {wording.kind(moment.model).lower()} {what}{_where(moment.model, moment.where)}"


def _aim(target: dict[str, Any]) -> str:
    name = target.get("name") or target.get("containing")
    return _quoted(name) if name else f"a {target.get('role') or 'point'}"


def _quoted(text: object) -> str:
    return f"“{Truncator(' '.join(str(text).split())).chars(70)}”"
