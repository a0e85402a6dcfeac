"""A task as data, in the tests' small company."""

import pytest

from apps.episodes.scenes import scene
from apps.workplace.models import Staff
from deskgym.spec.taskfile import TaskFile


def task_file(digest="0" * 32, persona=1, **variant):
    return TaskFile.model_validate(
        {
            "id": "people.new-phone",
            "title": "Give someone a new number",
            "owner": "sales-ops",
            "workflow": "records",
            "tier": 1,
            "variants": [
                {
                    "prompts": ["Ravi's number is now 555 0142.", "Change Ravi's number to 555 0142."],
                    "company": {"name": "cast", "digest": digest},
                    "persona": persona,
                    "start": "2026-04-14T13:10:00Z",
                    "checks": [
                        {
                            "kind": "changed",
                            "name": "Ravi has the new number",
                            "model": "workplace.Staff",
                            "pk": persona,
                            "values": {"phone__digits": "555 0142"},
                        }
                    ],
                    "solutions": [{"actions": [{"type": "click", "role": "link", "name": "Admin"}]}],
                    **variant,
                }
            ],
        }
    )


@pytest.fixture(scope="session")
def ravi(small_company):
    with scene(small_company, salt=""):
        return Staff.objects.get(name="Ravi Shah").pk
