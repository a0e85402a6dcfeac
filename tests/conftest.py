"""A small company with a fixed cast, copied afresh for each test."""

from contextlib import ExitStack
from datetime import UTC, datetime
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from django.db import connections
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from apps.episodes import binding, companies, journal
from apps.episodes.files import EpisodeFile, set_scene
from apps.episodes.models import Header
from apps.server.preview import as_world, serving
from apps.workplace.models import Organization, Staff
from seeds.dice import seeded
from seeds.factories.workplace import StaffFactory
from tests.api import api  # noqa: F401
from tests.pages import browse, page_driver, pointing  # noqa: F401
from tests.service import service_desk  # noqa: F401

ZONE = "America/New_York"
NOW = datetime(2026, 4, 14, 13, 10, tzinfo=UTC)  # Tuesday, 9:10 in New York
CAST = [
    ("Mona Reyes", "sales_manager", None),
    ("Ravi Shah", "sales_rep", "mona"),
    ("Petra Novak", "sales_rep", "mona"),
    ("Lena Berg", "support_lead", None),
    ("Sam Okafor", "support_agent", "lena"),
    ("Fiona Walsh", "finance", None),
    ("Ada Lindqvist", "ops_admin", None),
]


def _hire_cast():
    Organization.objects.create(name="Halcyon Fleet", domain="halcyonfleet.example", zone=ZONE)
    hired = {None: None}
    for name, role, manager in CAST:
        hired[name.split()[0].lower()] = StaffFactory(name=name, role=role, manager=hired[manager])


@pytest.fixture(scope="session")
def small_company():
    with seeded("cast"):
        return companies.create(_hire_cast, salt="cast", now=NOW)


class Desk:
    """The test's episode, which is bound on the test's thread."""

    def __init__(self, file):
        self.file = file
        self.ticket = file.admit(persona=0, skin="harbor", mode="browser", request_limit=100_000)

    def client(self, staff, skin="harbor"):
        """Django's test client, signed in. An episode has one persona: the latest to sign in."""
        Header.objects.update(persona=staff.pk, skin=skin, mode="browser")
        client = Client(headers={"X-Page-Token": Header.objects.get().page_token})
        client.get(f"/enter/{self.ticket}")
        return client

    def url(self, origin, staff, path="/", skin="harbor"):
        """Where a browser signs in and lands on `path`."""
        Header.objects.update(persona=staff.pk, skin=skin, mode="browser")
        return f"{origin}/enter/{self.ticket}?{urlencode({'next': path})}"

    def journal(self):
        return journal.read()


@pytest.fixture
def desk(small_company):
    file = EpisodeFile.copy_of(small_company)
    with as_world(), binding.opened(file.path), seeded("test"), timezone.override(ZONE):
        set_scene(start=NOW, salt="test")
        yield Desk(file)
    file.delete()


@pytest.fixture
def cast(desk):
    """`cast.ravi` and `cast.petra` report to `cast.mona`, and `cast.sam` to `cast.lena`."""
    return SimpleNamespace(**{staff.first_name.lower(): staff for staff in Staff.objects.all()})


@pytest.fixture(scope="session")
def origin():
    """The world port, served from this process."""
    with ExitStack() as stack:
        with as_world():
            address = stack.enter_context(serving())
        yield address


@pytest.fixture
def queries(desk):
    """`queries(client, path)` counts the queries behind a page."""

    def count(client, path):
        with desk.file.bound():
            connection = connections["world"]
        with CaptureQueriesContext(connection) as captured:
            assert client.get(path).status_code == 200
        return len(captured)

    return count
