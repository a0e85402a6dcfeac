"""The studio in this process, on a registry whose changes are undone after each test."""

import pytest
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.test import Client

from apps.server.wsgi import migrate_registry
from apps.studio.models import Member


@pytest.fixture(scope="session")
def _migrated():
    migrate_registry()


@pytest.fixture(autouse=True)
def _registry(_migrated, settings):
    settings.WORLD_URL, settings.CONTROL_TOKEN = "http://127.0.0.1:8000", "server-token"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture
def signed_in():
    """`signed_in("author")` is Django's test client, whose `.member` has that role."""

    def sign_in(role="admin", username=None, **options):
        client = Client(**options)
        client.member, _ = Member.objects.get_or_create(
            username=username or f"the-{role}", role=role, defaults={"password": make_password(None)}
        )
        client.force_login(client.member)
        return client

    return sign_in
