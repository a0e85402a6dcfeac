"""The one place where rights are checked: by object, record and field."""

from collections.abc import Collection
from typing import Literal, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404

from apps.workplace.models import Row, Staff
from apps.workplace.rights import EVERYONE, Reach, Rights, Rule

Verb = Literal["read", "create", "edit", "delete"]
WRITES: tuple[Verb, ...] = ("create", "edit", "delete")
_Row = TypeVar("_Row", bound=Row)


class Denied(PermissionDenied):
    """Its message is shown to the user, and recorded with the attempt."""


def permitted(user: Staff, verb: Verb, rows: QuerySet[_Row]) -> QuerySet[_Row]:
    """Those of `rows` that the user may read, edit or delete."""
    rights = rows.model.rights
    if user.role not in rights.read or user.role not in getattr(rights, verb):
        return rows.none()
    if user.role not in rights.sees_all:
        rows = rows.filter(_reached(user, rights.sees, rows.model))
    if verb in ("edit", "delete") and user.role not in rights.changes_all:
        rows = rows.filter(_reached(user, rights.changes, rows.model))
    return rows


def visible(user: Staff, model: type[_Row]) -> QuerySet[_Row]:
    return permitted(user, "read", model._default_manager.all())


def among(user: Staff, verb: Verb, model: type[Row], keys: Collection[int]) -> set[int]:
    """Those of the keys whose records the user may read, edit or delete, in one query."""
    rows = model._default_manager.filter(pk__in=keys).order_by()
    return set(permitted(user, verb, rows).values_list("pk", flat=True))


def rights_of_part(parent: type[Row], link: str) -> Rights:
    """Whoever can see or edit the parent can do the same to its parts."""
    editors = parent.rights.edit
    return Rights(
        read=parent.rights.read,
        create=editors,
        edit=editors,
        delete=editors,
        sees=lambda user: Q((f"{link}__in", visible(user, parent))),
        changes=lambda user: Q((f"{link}__in", permitted(user, "edit", parent._default_manager.all()))),
    )


def may(user: Staff, verb: Verb, subject: Row | type[Row]) -> bool:
    """For a model: whether the user's role has the right at all. For a record: whether it extends to it."""
    if isinstance(subject, type) or verb == "create":
        return user.role in getattr(subject.rights, verb)
    return permitted(user, verb, type(subject)._base_manager.filter(pk=subject.pk)).exists()


def require(user: Staff, verb: Verb, subject: Row | type[Row]) -> None:
    if not may(user, verb, subject):
        meta = subject._meta
        what = meta.verbose_name_plural if isinstance(subject, type) else f"this {meta.verbose_name}"
        raise Denied(f"You don't have permission to {'see' if verb == 'read' else verb} {what}.")


def fetch(user: Staff, model: type[_Row], pk: int, verb: Verb = "read") -> _Row:
    """A record for a view: 404 when there is none, 403 when it is not the user's to see or change."""
    record = model._default_manager.filter(pk=pk).first()
    if record is None:
        raise Http404(f"This {model._meta.verbose_name} doesn't exist, or has been deleted.")
    require(user, verb, record)
    return record


def may_see_field(user: Staff, model: type[Row], name: str) -> bool:
    return user.role in model.rights.shown_to.get(name, EVERYONE)


def may_set_field(user: Staff, model: type[Row], name: str) -> bool:
    return may_see_field(user, model, name) and user.role in model.rights.set_by.get(name, EVERYONE)


def _reached(user: Staff, rule: Rule, model: type[Row]) -> Q:
    if callable(rule):
        return rule(user)
    if rule is Reach.ALL:
        return Q()
    if rule is Reach.OWN:
        return Q(owner=user.pk)
    team = Q(owner__in=user.team_ids)
    if hasattr(model, "queue"):
        return team | Q(queue__in=user.memberships.values("queue"))
    return team
