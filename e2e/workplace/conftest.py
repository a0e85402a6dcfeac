"""The seeded company in place of the small cast, for checks that span the whole workplace."""

from functools import cache

import pytest
from django.utils import timezone

from apps.episodes import binding
from apps.episodes.files import EpisodeFile
from apps.server.preview import as_world
from e2e.workplace.crawling import crawl, someone
from seeds import pool
from tests.conftest import Desk, origin  # noqa: F401
from tests.pages import browse, page_driver, pointing  # noqa: F401


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A crawl takes half a minute, so the tests that read one share a worker."""
    for item in items:
        if "crawled" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("crawled"))


@pytest.fixture
def desk():
    file = EpisodeFile.copy_of(pool.company("halcyon").digest)
    with as_world(), binding.opened(file.path), timezone.override("UTC"):
        yield Desk(file)
    file.delete()


@pytest.fixture(scope="session")
def crawled():
    """`crawled(role)` is that role's crawl, made once, in an episode of its own."""

    @cache
    def crawl_as(role):
        file = EpisodeFile.copy_of(pool.company("halcyon").digest)
        with as_world(), binding.opened(file.path):
            found = crawl(Desk(file), someone(role))
        file.delete()
        return found

    return crawl_as
