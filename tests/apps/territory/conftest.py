from datetime import timedelta
from functools import cache
from types import SimpleNamespace

import pytest
from django.utils import timezone

from apps.episodes import binding, journal
from apps.episodes.files import EpisodeFile, set_scene
from apps.server.preview import as_world
from apps.simulation import waiting
from apps.territory import closing
from apps.territory.standing import Standing
from apps.workplace.models import Staff
from deskgym.territory import TASK
from graders.evidence import Evidence
from graders.grade import grade
from seeds import catalogue, pool
from tests.conftest import Desk


@cache
def instance():
    return catalogue.instantiate(catalogue.find(TASK), 0, pool.company("halcyon"), "harbor")


@pytest.fixture
def desk():
    task = instance()
    file = EpisodeFile.copy_of(task.company.digest)
    with as_world(), binding.opened(file.path), timezone.override("America/New_York"):
        set_scene(start=task.start, salt="test", setup=task.setup)
        yield Desk(file)
    file.delete()


@pytest.fixture
def territory(desk, api):
    """The first week, with its manager's tools and the first enquiry."""
    task = instance()
    manager = Staff.objects.get(pk=task.persona)
    call = api(manager)

    def next_week():
        waiting.wait(timedelta(weeks=1))
        return call("get_territory")

    def verdict():
        closing.run_out()
        return grade(Evidence(task, journal.read()))

    seen, standing = call("get_territory"), Standing.of(manager)
    enquiry = seen["enquiries"][0]
    listed = next(each["list_price"] for each in seen["products"] if each["name"] == enquiry["product"])
    return SimpleNamespace(
        task=task,
        manager=manager,
        market=standing.market,
        call=call,
        seen=seen,
        enquiry=enquiry,
        buyer=enquiry["customer"],
        address=standing.records[enquiry["customer"]]["address"],
        list_price=listed,
        next_week=next_week,
        verdict=verdict,
    )
