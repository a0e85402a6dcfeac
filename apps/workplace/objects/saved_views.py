"""Services that save, change, pin and delete list views."""

from typing import Any

from django.core.exceptions import ValidationError

from apps.workplace import access
from apps.workplace.models import PinnedView, SavedView, Staff
from apps.workplace.objects.declaration import ObjectType
from apps.workplace.objects.listing import views_of
from apps.workplace.transactions import service


@service
def save_view(user: Staff, kind: ObjectType, view: SavedView | None = None, /, **values: Any) -> SavedView:
    """Make a view, or change `view`."""
    access.require(user, "read", kind.model)
    if view:
        access.require(user, "edit", view)
    view = view or SavedView(owner=user, model=kind.model._meta.label)
    for name, value in values.items():
        setattr(view, name, value)
    view.full_clean()
    if any(
        each.name.lower() == view.name.lower() and each.key != str(view.pk) for each in views_of(user, kind)
    ):
        raise ValidationError({"name": "There is already a view with this name."})
    view.save()
    return view


@service
def delete_view(user: Staff, view: SavedView, /) -> None:
    access.require(user, "delete", view)
    PinnedView.objects.filter(owner=user, view=str(view.pk)).delete()
    view.delete()


@service
def pin_view(user: Staff, kind: ObjectType, /, *, view: str) -> None:
    """The list opens at `view` from now on. An empty `view` unpins."""
    access.require(user, "read", kind.model)
    mine: dict[str, Any] = {"owner": user, "model": kind.model._meta.label}
    if not view:
        PinnedView.objects.filter(**mine).delete()
    elif view in [each.key for each in views_of(user, kind)]:
        PinnedView.objects.update_or_create(defaults={"view": view}, **mine)
    else:
        raise ValidationError("That view no longer exists.")
