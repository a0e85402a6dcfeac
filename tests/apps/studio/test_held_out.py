"""Only admins see held-out tasks: not by name, nor in a count, nor in a suggestion."""

import json
import re
import time

import pytest

from apps.registry import models
from apps.studio import credentials
from deskgym.spec.rubric import Criterion, Rubric
from seeds import pool
from tests.apps.studio.routes import example, routes
from tests.apps.studio.scored import HELD_OUT, TRAIN, forget_all, new_run, score

READ_BY_POST = ["/api/v1/ledger", "/api/v1/coverage", "/api/v1/reviews"]


@pytest.fixture
def calling(signed_in):
    """`calling(role)(url, body)` asks with both that role's session and its token."""
    forget_all()

    def as_role(role):
        client = signed_in(role)
        headers = {"Authorization": f"Bearer {credentials.new_token(client.member, 'Test')}"}

        def call(url, body=None):
            if body is None:
                return client.get(url, headers=headers)
            return client.post(url, json.dumps(body), "application/json", headers=headers)

        return call

    return as_role


def everything_listed(call):
    """Each answer that takes no id, less its page token."""
    unchanging = ("/api/v1/schema", "/studio/account/")
    urls = [route for route, _ in routes() if "<" not in route and route not in unchanging]
    answers = {url: call(url, {} if url in READ_BY_POST else None).text for url in urls}
    return {url: re.sub(r'"\w{64}"', "", text) for url, text in answers.items()}


@pytest.mark.parametrize("role", ["author", "reviewer"])
def test_no_page_or_list_changes_when_a_held_out_task_is_played(calling, role, time_machine):
    time_machine.move_to(time.time(), tick=False)  # Pages say how long ago things happened.
    call = calling(role)
    before = everything_listed(call)
    score(HELD_OUT, 3, 2, errored=1, live=1, run=new_run())
    models.Episode.objects.update(origin="http://127.0.0.1:8000")
    after = everything_listed(call)
    assert [url for url in before if before[url] != after[url] or HELD_OUT in after[url]] == []
    assert HELD_OUT in calling("admin")("/api/v1/ledger", {}).text


@pytest.mark.parametrize("role", ["author", "reviewer"])
def test_a_held_out_task_and_its_episode_are_not_found_by_any_route(calling, role):
    score(HELD_OUT, 1, 0)
    call, episode = calling(role), models.Score.objects.get().episode_id
    found = [
        f"{route} for {name}"
        for route, _ in routes()
        for name in (HELD_OUT, episode)
        for body in (None, {})
        if "<str:" in route
        and not route.startswith("/studio/sign-in/")
        and call(example(route, name), body).status_code != call(example(route), body).status_code
    ]
    assert found == []
    assert call("/api/v1/episodes", {"task": HELD_OUT}).status_code == 404
    assert calling("admin")(f"/studio/tasks/{HELD_OUT}/").status_code == 200


def test_a_near_miss_of_a_name_suggests_nothing_held_out(calling):
    score(HELD_OUT, 1, 0, checkpoint="only-measured")
    asked = [(f"/api/v1/tasks/{HELD_OUT}s", None), ("/api/v1/ledger", {"checkpoint": "only-measure"})]
    for role in ("admin", "author"):
        said = [calling(role)(*each).text.replace(f"{HELD_OUT}s", "") for each in asked]
        assert [HELD_OUT in said[0], "only-measured" in said[1]] == [role == "admin"] * 2


@pytest.mark.parametrize("suffix", ["", "-x2", "e"])
def test_only_an_admin_knows_the_held_out_company(calling, suffix):
    call, held = calling("author"), pool.name_for(0, held_out=True)
    asked = held + suffix
    answers = [
        call("/api/v1/episodes", {"task": TRAIN, "company": asked}),
        call(f"/api/v1/tasks/{TRAIN}?company={asked}"),
    ]
    for answer in answers:
        before, _, after = answer.json()["error"].partition(f"{asked!r}")
        assert (answer.status_code, before, held in after) == (400, "Unknown company ", False)
    assert f"mean {held!r}" in calling("admin")(f"/api/v1/tasks/{TRAIN}?company={held}e").text


def test_a_task_vanishes_with_its_old_scores_once_it_is_held_out(calling):
    score(TRAIN, 1, 0, lineage="")
    call = calling("author")

    def shown():
        lists = [
            call("/api/v1/suites/smoke"),
            call("/api/v1/ledger", {}),
            call("/studio/dashboards/pass-rates/"),
        ]
        return [TRAIN in each.text for each in lists]

    assert shown() == [True] * 3
    calling("admin")("/api/v1/placements", {"patterns": [TRAIN], "partition": "held-out"})
    assert shown() == [False] * 3


def test_a_criterion_that_only_a_held_out_task_has_is_not_offered(calling):
    for task, id in ((TRAIN, "in-sight"), (HELD_OUT, "out-of-sight")):
        criterion = Criterion(id=id, text=f'It says "{id}",\n50% \\ café.', weight=1)
        models.Criterion.objects.create(version=id, document=criterion.model_dump())
        document = Rubric(criteria=[criterion]).model_dump_json()
        models.Instance.objects.create(key=id, task=task, seed=0, document=document)

    def offered(role):
        return {each["id"] for each in calling(role)("/api/v1/labels").json()["criteria"]}

    assert offered("admin") - offered("reviewer") >= {"out-of-sight"}
    assert {"in-sight", "thanks"} <= offered("reviewer")
