"""Refuse, before any episode, a task that could never be graded as its author meant."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal, InvalidOperation

from django.apps import apps
from django.core.exceptions import FieldError, ValidationError

from apps.workplace.models import Row
from deskgym.spec import Allowed, Task
from deskgym.spec.base import unknown
from deskgym.spec.checks import (
    Answer,
    AnyOf,
    Before,
    Changed,
    Check,
    Created,
    Deadline,
    Deleted,
    Goal,
    Happening,
    Lookups,
    State,
    Withheld,
)
from graders import rows, saved_lists, schedules
from graders.lookups import check_fact
from graders.matching import field_of, narrowed

SUBSTRING_LOOKUPS = frozenset(
    prefix + name for prefix in ("", "i") for name in ("contains", "startswith", "endswith", "regex")
)


class BadTask(ValueError):
    def __init__(self, message: str, check: str = "") -> None:
        super().__init__(message)
        self.check = check


def validate(task: Task) -> None:
    """Raise `BadTask` for the first fault. The task's opening state must be bound."""
    if not task.continuous and not any(map(_demands_work, task.checks)):
        raise BadTask(f"{task.id}: no check needs the agent to do anything, so doing nothing would pass.")
    for rule in [*flattened(task.checks), *task.allowed]:
        try:
            _validate(rule)
            _validate_conditions(rule, task)
        except (FieldError, ValidationError, ValueError, TypeError) as error:
            where = f"the allowance for {rule.model}" if isinstance(rule, Allowed) else f"check {rule.name!r}"
            cause = " ".join(error.messages) if isinstance(error, ValidationError) else error
            raise BadTask(f"{task.id}: {where}: {cause}", getattr(rule, "name", "")) from None
    names = ["stray", *(check.name for check in task.checks)]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise BadTask(f"{task.id}: two checks are named {repeated!r}.")
    for miss in task.near_misses:
        if miss.caught_by and miss.caught_by not in names:
            raise BadTask(f"{task.id}: near miss {miss.name!r}: {unknown('check', miss.caught_by, names)}")


def flattened(checks: Sequence[Check]) -> Iterator[Check]:
    for check in checks:
        yield check
        for option in check.options if isinstance(check, AnyOf) else ():
            yield from flattened(option)


def _demands_work(check: Check) -> bool:
    if isinstance(check, AnyOf):
        return all(any(map(_demands_work, option)) for option in check.options)
    return isinstance(check, Goal)


def _validate_conditions(rule: Check | Allowed, task: Task) -> None:
    for fact in rule.facts if isinstance(rule, Withheld) else ():
        check_fact(fact)
    if not isinstance(rule, Before | Deadline):
        return
    if rule not in task.checks:
        raise ValueError("An order or a deadline can't be one of several alternatives.")
    changes = [check.name for check in task.checks if isinstance(check, Created | Changed | Deleted | AnyOf)]
    for moment in (rule.first, rule.then) if isinstance(rule, Before) else (rule.what,):
        if isinstance(moment, Happening):
            _validate(State(name=rule.name, model=moment.model, where=moment.where, count=1))
            if moment.field and moment.field not in rows.fields_of(moment.model):
                raise ValueError(unknown("field", moment.field, rows.fields_of(moment.model)))
        elif moment not in changes:
            raise ValueError(unknown("check of a change", moment, changes))


def _validate(rule: Check | Allowed) -> None:
    if isinstance(rule, Answer):
        _validate_answer(rule)
    if not isinstance(rule, Created | Changed | Deleted | State | Allowed):
        return
    labels = [model._meta.label for model in apps.get_models() if issubclass(model, Row)]
    if rule.model not in labels:
        raise ValueError(unknown("model", rule.model, labels))
    if isinstance(rule, Changed | Deleted) and not rows.model_of(rule.model)._base_manager.filter(pk=rule.pk):
        raise ValueError(f"There is no {rule.model} with id {rule.pk}.")
    if isinstance(rule, Deleted):
        return
    _validate_lookups(rule.model, rule.where if isinstance(rule, State | Allowed) else rule.values)
    if isinstance(rule, State):
        return
    if isinstance(rule, Allowed) and rule.change == "deleted" and any("__" in name for name in rule.where):
        raise ValueError("A deleted record can be picked by its own fields' plain values only.")
    relations = rows.parts_of(rule.model)
    for relation, wants in [*rule.parts.items(), *rule.spare_parts.items()]:
        if relation not in relations:
            raise ValueError(unknown("relation", relation, relations))
        for want in wants:
            _validate_lookups(relations[relation][0], want)
    for name in rule.fields if isinstance(rule, Allowed) else rule.free:
        if name not in (known := [*rows.fields_of(rule.model), *relations]):
            raise ValueError(unknown("field", name, known))


def _validate_answer(check: Answer) -> None:
    if check.type == "date":
        date.fromisoformat(str(check.value))
    elif check.type in ("money", "number"):
        try:
            Decimal(str(check.value))
        except InvalidOperation:
            raise ValueError(f"{check.value!r} is not a plain number.") from None


def _validate_lookups(label: str, lookups: Lookups) -> None:
    model = rows.model_of(label)
    known = ["pk", *(field.name for field in model._meta.get_fields())]
    known += [schedules.OCCURRENCES] if label == schedules.MODEL else []
    known += [saved_lists.SHOWS] if label in saved_lists.MODELS else []
    for lookup, value in lookups.items():
        name, test = field_of(lookup), lookup.rpartition("__")[2]
        if name not in known:
            raise ValueError(unknown("field", name, known))
        if test in SUBSTRING_LOOKUPS:
            raise ValueError(f"{lookup} would let a longer wrong value pass. Use `mentions` or `same`.")
        if test == "among" and not (value and isinstance(value, list) and {*map(type, value)} == {str}):
            raise ValueError(f"{lookup} takes a list of texts.")
        if test in ("mentions", "omits"):
            if not isinstance(value, list) or not value:
                raise ValueError(f"{lookup} takes a list of facts.")
            for fact in value:
                check_fact(fact)
        field = rows.fields_of(label).get(name)
        if field and field.choices and lookup in (name, f"{name}__in"):
            choices = [stored for stored, _ in field.flatchoices]
            for given in value if isinstance(value, list) else [value]:
                if given not in [*choices, "", None]:
                    raise ValueError(unknown(name, given, map(str, choices)))
        narrowed(model._base_manager.filter(pk=0), {lookup: value}).exists()
