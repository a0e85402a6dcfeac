"""Add members, change their roles and shut them out. There is always an active admin."""

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from apps.studio import credentials
from apps.studio.models import Member, SignInLink


def add(*, username: str, name: str, role: str) -> Member:
    """They have no password until they set one."""
    try:
        with transaction.atomic():
            return Member.objects.create(
                username=username.lower(), name=name, role=role, password=make_password(None)
            )
    except IntegrityError:
        raise ValidationError({"username": "Another member has that username."}) from None


@transaction.atomic
def change(member: Member, *, name: str, role: str) -> None:
    if role != "admin":
        _keep_an_admin_besides(member)
    Member.objects.filter(pk=member.pk).update(name=name, role=role)


@transaction.atomic
def deactivate(member: Member) -> None:
    """Sessions are signed with the password, so nothing that they held works again if they return."""
    _keep_an_admin_besides(member)
    Member.objects.filter(pk=member.pk).update(is_active=False, password=make_password(None))
    SignInLink.objects.filter(member=member).delete()
    credentials.revoke(member.tokens.all())


def reactivate(member: Member) -> None:
    Member.objects.filter(pk=member.pk).update(is_active=True)


def _keep_an_admin_besides(member: Member) -> None:
    # Locked, so that two admins can't remove each other at once.
    admins = Member.objects.select_for_update().filter(role="admin", is_active=True).order_by("pk")
    if list(admins) == [member]:
        raise ValidationError(f"{member} is the last admin. Make someone else an admin first.")
