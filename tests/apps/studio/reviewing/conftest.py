"""A published task in the small company, and episodes of it that were played with no browser."""

import pytest

from apps.registry import endings, lifecycle
from apps.registry.library import shelf
from apps.registry.models import Placement
from apps.workplace.models import Staff
from apps.workplace.transactions import writing
from deskgym.spec import Observation
from deskgym.spec.control import NewEpisode, NewStep
from tests.task_files import ravi, task_file  # noqa: F401

TREE = '- link "Admin" [ref=e1]\n- textbox "Phone" [ref=e2]\n- button "Save" [ref=e3]'
PICTURE = b"\xff\xd8 a picture"
STEPS = (
    {"type": "click", "ref": "e1"},
    {"type": "fill", "role": "textbox", "name": "Phone", "text": "555 0142"},
    {"type": "click", "role": "button", "name": "Save"},
)


@pytest.fixture
def publish(small_company, ravi):  # noqa: F811
    def edition(**variant):
        file = task_file(small_company, ravi, **variant)
        return shelf.publish(file.model_copy(update={"id": "people.reviewed-phone"})).task

    return edition


@pytest.fixture
def task(publish):
    return publish()


@pytest.fixture
def hold_out(task):
    return lambda: Placement.objects.update_or_create(task=task, defaults={"partition": "held-out"})


@pytest.fixture
def edit(ravi):  # noqa: F811
    """`edit(episode, phone=...)` changes Ravi as the agent would."""

    def change(episode, **values):
        with lifecycle.living(episode), writing("agent"):
            Staff.objects.filter(pk=ravi).update(**values)

    return change


@pytest.fixture
def rollout(task, edit):
    """An ended episode whose last action gave Ravi these values. It passes with the default ones."""

    def play(actions=STEPS, values=None, seen=None, **options):
        seen = seen or Observation(url="http://world/admin/?tab=1", tree=TREE, screenshot=PICTURE)
        episode = lifecycle.start(NewEpisode(**{"task": task, "checkpoint": "under-review", **options}))
        lifecycle.record(episode, NewStep(observation=seen))
        for number, action in enumerate(actions, 1):
            if number == len(actions):
                edit(episode, **values or {"phone": "555 0142"})
            lifecycle.record(episode, NewStep(action=action, observation=seen))
        endings.finish(episode)
        return episode

    return play
