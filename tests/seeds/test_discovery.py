"""Users' own families, starting from the one in the manual."""

import re

import httpx
import pytest
from django.conf import settings

import deskgym
from deskgym.spec.references import Replay
from graders.validation import BadTask
from seeds import catalogue, pool

EXAMPLE = re.search(
    r"```python\n(.*?)```", (settings.FIXTURES.parent / "docs/tasks.md").read_text(), re.DOTALL
)[1]
DAY = """
from deskgym.authoring import shipped, workday
from .mine import promotion

jobs = [promotion, shipped("crm.open-pipeline")]
day = workday("mine.day", "Two jobs.", jobs, role="sales_rep", owner="me")
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DESKGYM_FAMILIES", str(tmp_path))
    catalogue.catalogue.cache_clear()
    yield tmp_path
    catalogue.catalogue.cache_clear()


def test_the_manuals_family_is_found_in_a_folder_and_joins_a_workday_with_progress_for_each_part(
    folder, home
):
    (folder / "mine.py").write_text(EXAMPLE)
    (folder / "day.py").write_text(DAY)
    with deskgym.launch(home=home) as gym:
        assert [task.id for task in gym.tasks("mine.*")] == ["mine.day", "mine.promotion"]
        *work, finish = gym.task("mine.day").solutions[-1].actions
        verdicts = []
        for answer in (None, finish.answer):
            with gym.episode("mine.day", mode="tools") as episode:
                for action in work:
                    episode.step(Replay().resolve(action))
                verdicts.append(episode.finish(answer))
    assert [
        (each.passed, each.parts["mine.promotion"], each.parts["crm.open-pipeline"]) for each in verdicts
    ] == [
        (False, 1, 0),
        (True, 1, 1),
    ]


def test_a_server_will_not_audit_a_family_that_was_edited_since_it_started(folder, home):
    (folder / "mine.py").write_text(EXAMPLE)
    with deskgym.launch(home=home) as gym, gym.episode("mine.promotion", mode="tools") as episode:
        episode.finish()
        (folder / "mine.py").write_text(EXAMPLE.replace("title__same=title", "title__isnull=False"))
        asked = httpx.post(
            f"{gym.url}/api/v1/episodes/{episode.id}/audit", headers={"Authorization": f"Bearer {gym.token}"}
        )
    assert "mine.py has changed since the server loaded it" in asked.text


def test_a_family_is_found_by_entry_point(folder, monkeypatch):
    monkeypatch.delenv("DESKGYM_FAMILIES")
    (folder / "packaged_tasks.py").write_text(EXAMPLE)
    (info := folder / "packaged-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: packaged\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[deskgym.families]\nmine = packaged_tasks\n")
    monkeypatch.syspath_prepend(folder)
    assert "mine.promotion" in catalogue.catalogue()


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ("PROMPTS = [", "PROMPTS = ", r"mine\.py:7: unmatched"),
        ("mine.promotion", "crm.new-mobile", r"mine\.py:10: another family has the id"),
        ("mine.promotion", "Promotion", r"mine\.py:10: .*An id looks like"),
        ("world.dice.choice", "world.choice", r"mine\.py:17: AttributeError"),
        ("title__same", "titel__same", r"mine\.py:22: .*Did you mean 'title'"),
    ],
)
def test_a_mistake_is_named_with_its_line(folder, right, wrong, fault):
    (folder / "mine.py").write_text(EXAMPLE.replace(right, wrong))
    with pytest.raises(BadTask, match=fault):
        catalogue.instantiate(catalogue.find("mine.promotion"), 0, pool.company("halcyon"), "harbor")
