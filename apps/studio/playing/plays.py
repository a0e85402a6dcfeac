"""A person's episode, from its start to its verdict."""

from typing import Any

from apps.episodes import journal
from apps.episodes.files import EpisodeFile
from apps.registry import endings, instances, lifecycle, rewinding
from apps.registry.models import Episode
from apps.simulation.models import Question
from apps.studio.models import Member, Play
from deskgym.browser.origin import path_of
from deskgym.spec import Observation
from deskgym.spec.actions import Action, Ask, Finish, Goto, Wait
from deskgym.spec.control import NewEpisode, NewStep

BASELINE, TAKEN_OVER = "human", "human-takeover"
"""The checkpoints under which the ledger shows plays. They are in no lineage, so they move no task."""
STEP_LIMIT = 300
"""People look around more than a step limit that was set for agents allows."""
LEASE_SECONDS = 4 * 3600


def start(player: Member, *, task: str, seed: int, studio: str) -> Play:
    own_limit = instances.load(instances.key_for(task, seed)).step_limit
    episode = lifecycle.start(_options(BASELINE, own_limit, task=task, seed=seed))
    EpisodeFile(episode.id).record_for(studio)
    return Play.objects.create(episode=episode, player=player)


def take_over(player: Member, *, source: Episode, after: int, studio: str) -> Play:
    """Go on from the saved state and the page after that step. Unsaved input is not carried over."""
    same = {name: source.options[name] for name in ("task", "seed", "company", "skin", "viewport")}
    episode, kept = rewinding.resume(source, after, _options(TAKEN_OVER, source.step_limit, **same))
    EpisodeFile(episode.id).record_for(studio)
    urls = [step.observation.url for step in kept.steps if step.observation]
    page = local(urls[-1]) if urls and source.options["mode"] == "browser" else "/"
    done = max((step.number for step in kept.steps), default=0)
    play = Play.objects.create(episode=episode, player=player, from_step=done, page=page)
    record(play, Goto(url=page))
    return play


def local(url: str) -> str:
    """Its path in the workplace. Another harness may have stored anything as a URL."""
    try:
        path = path_of(url)
    except ValueError:
        return "/"
    usable = path.startswith("/") and not path.startswith(("//", "/enter/")) and "\0" not in path
    return path[:2000] if usable else "/"


def record(play: Play, action: Action, seen: Observation | None = None) -> None:
    """At a limit, the play ends on the state reached."""
    given = {"type": action.type, **action.model_dump(mode="json", exclude_defaults=True)}
    _, limit = lifecycle.record(play.episode, NewStep(action=given, observation=seen))
    if limit:
        endings.finish(play.episode, ending=limit)


def wait(play: Play, action: Wait) -> None:
    lifecycle.wait(play.episode, action.minutes)
    record(play, action)


def ask(play: Play, action: Ask) -> None:
    reply = lifecycle.ask(play.episode, action.text)
    record(play, action, Observation(url=play.page, result={"reply": reply}))


def finish(play: Play, action: Finish) -> None:
    if play.episode.status == "live":
        record(play, action)
        endings.finish(play.episode, answer=action.answer, outcome=action.outcome)


def questions(play: Play) -> list[Question]:
    """Those of this episode, as they were asked."""
    with EpisodeFile(play.pk).bound():
        asked = [e.pk for e in journal.read() if e.model == Question._meta.label and e.before is None]
        found = Question.objects.in_bulk(asked)
    return [found[pk] for pk in asked]


def _options(checkpoint: str, own_limit: int, **instance: Any) -> NewEpisode:
    limit = max(STEP_LIMIT, own_limit)
    return NewEpisode(
        purpose="human", checkpoint=checkpoint, step_limit=limit, lease=LEASE_SECONDS, **instance
    )
