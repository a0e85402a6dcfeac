"""One-time sign-in links and API tokens. Each is random and long, so a plain digest protects it."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from apps.studio.models import ApiToken, Member, SignInLink

LINK_DAYS = 3
TOKEN_PREFIX = "dg_"
USE_NOTED_EVERY = timedelta(minutes=1)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def new_link(member: Member) -> str:
    """The path of a link, which takes the place of any that the member had."""
    secret, expiry = secrets.token_urlsafe(24), timezone.now() + timedelta(days=LINK_DAYS)
    SignInLink.objects.update_or_create(
        member=member, defaults={"digest": _digest(secret), "expires_at": expiry}
    )
    return reverse("studio:link", args=[secret])


def link_for(secret: str) -> SignInLink | None:
    links = SignInLink.objects.filter(expires_at__gt=timezone.now(), member__is_active=True)
    return links.select_related("member").filter(digest=_digest(secret)).first()


def use_link(secret: str) -> Member | None:
    """Of several callers at once, only the one who deletes it is let in."""
    link = link_for(secret)
    spent = link and SignInLink.objects.filter(digest=link.digest).delete()[0]
    return link.member if link and spent else None


@transaction.atomic
def first_admin() -> Member:
    """Whom the server's own link signs in. With no active admin, one is made, who has no password."""
    if admin := Member.objects.filter(role="admin", is_active=True).order_by("id").first():
        return admin
    taken = set(Member.objects.values_list("username", flat=True))
    free = next(name for n in range(len(taken) + 1) if (name := f"admin{n + 1 if n else ''}") not in taken)
    return Member.objects.create(username=free, role="admin", password=make_password(None))


def new_token(owner: Member, name: str) -> str:
    secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
    ApiToken.objects.create(owner=owner, name=name, digest=_digest(secret), ending=secret[-4:])
    return secret


def revoke(tokens: QuerySet[ApiToken]) -> None:
    tokens.filter(revoked_at=None).update(revoked_at=timezone.now())


def role_of_token(secret: str) -> str | None:
    """Its owner's role as it is now, so that a token never outranks or outlasts its owner."""
    if not secret.startswith(TOKEN_PREFIX):
        return None
    live = ApiToken.objects.filter(digest=_digest(secret), revoked_at=None, owner__is_active=True)
    found, now = live.values_list("owner__role", "used_at").first(), timezone.now()
    if found and (found[1] is None or now - found[1] > USE_NOTED_EVERY):
        live.update(used_at=now)
    return found[0] if found else None
