import pytest

from apps.episodes.files import EpisodeFile
from apps.registry import endings, lifecycle, traces
from apps.registry.models import Episode
from apps.simulation.models import Question
from apps.studio.browsing import rates
from apps.workplace import clock
from apps.workplace.models import Staff
from deskgym.spec import Observation
from deskgym.spec.control import NewEpisode, NewStep
from seeds import catalogue


@pytest.fixture
def take_over(signed_in):
    def go_on(source, after):
        client = signed_in("reviewer")
        url = client.post(f"/studio/episodes/{source.id}/take-over/{after}/")["Location"]
        return client, url, Episode.objects.get(id=url.split("/")[-2])

    return go_on


def test_the_state_and_page_are_those_after_that_step(take_over, rollout, ravi):
    source = rollout(values={"phone": "555 9999"})
    for after, changed in ((2, False), (3, True)):
        _, _, episode = take_over(source, after)
        with EpisodeFile(episode.id).bound():
            assert (Staff.objects.get(pk=ravi).phone == "555 9999") is changed
        assert (episode.play.page, episode.play.from_step) == ("/admin/?tab=1", after)
        assert [step.number for step in traces.trace(episode).steps] == [*range(after + 2)]


def test_it_is_graded_with_what_came_before_and_is_no_baseline(take_over, rollout, edit, task):
    source = rollout(values={"title": "Boss"})
    for after, status in ((2, "passed"), (3, "failed")):
        client, url, episode = take_over(source, after)
        edit(episode, phone="555 0142")
        assert client.post(f"{url}finish/", follow=True).context["verdict"].status == status
    assert rates.of([catalogue.find(task).summary], rates.PEOPLE) == {}


def test_the_clock_is_kept_and_new_records_get_new_ids(take_over, task):
    source = lifecycle.start(NewEpisode(task=task, mode="tools"))
    lifecycle.ask(source, "Who?")
    lifecycle.wait(source, 90)
    lifecycle.record(
        source, NewStep(action={"type": "wait", "minutes": 90}, observation=Observation(url="/api/"))
    )
    endings.finish(source)
    client, url, episode = take_over(source, 1)
    assert client.post(f"{url}ask/", {"text": "When?"}).status_code == 200
    with EpisodeFile(episode.id).bound():
        assert (f"{clock.now():%H:%M}", Question.objects.count()) == ("14:40", 2)
    assert (episode.options["mode"], episode.play.page) == ("browser", "/")


def test_a_live_or_pruned_episode_cannot_be_taken_over(signed_in, rollout, task):
    live, pruned = lifecycle.start(NewEpisode(task=task)), rollout()
    Episode.objects.filter(id=pruned.id).update(pruned=True)
    statuses = [
        signed_in().post(f"/studio/episodes/{each.id}/take-over/0/").status_code for each in (live, pruned)
    ]
    assert statuses == [400, 404]
