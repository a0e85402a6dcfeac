"""What a larger company costs. `ours` is the large one, and `baseline` the usual one."""

from collections import defaultdict
from contextlib import ExitStack
from http import HTTPStatus

from django.core.management import CommandError
from django.test import Client

from apps.episodes import acting, journal, recording
from apps.episodes.files import EpisodeFile
from apps.registry import instances, verdicts
from apps.registry.models import Episode
from apps.server.benchmarks.sample import ROUNDS, Sample, started
from apps.server.preview import as_world
from deskgym.bench import mix
from deskgym.bench.figures import Figure, timed, times_as_long
from deskgym.spec import Task
from deskgym.spec.actions import Call
from deskgym.spec.control import NewEpisode
from deskgym.spec.references import Replay

PAGES = {
    "list": "/contacts/",
    "search": "/search/?q=renewal",
    "inbox": "/mail/",
    "week": "/calendar/?view=week",
}


def grade_growth(sample: Sample) -> Figure:
    """Grading a solved task in a larger company, which takes minutes to build the first time."""
    times: tuple[list[float], list[float]] = ([], [])
    for id in sample.tasks:
        with ExitStack() as live:
            pair = [live.enter_context(started(each, [])) for each in _pair(sample, id, "tools")]
            if all(map(_solve, pair)):
                for _ in range(ROUNDS):
                    for episode, into in zip(pair, times, strict=True):
                        _grade(episode, into)
    if not times[0]:
        raise CommandError("None of these tasks is solved by tool calls alone. Ask for more.")
    return times_as_long(*times)


def page_growth(sample: Sample) -> Figure:
    """List, search, inbox and week pages in a larger company. The figure is that of the worst."""
    times: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    for id in sample.tasks:
        with ExitStack() as live, as_world():
            pair = [live.enter_context(started(each, [])) for each in _pair(sample, id, "browser")]
            clients = [Client(headers={"Authorization": f"Bearer {each.ticket}"}) for each in pair]
            for name, path in PAGES.items():
                for _ in range(ROUNDS):
                    for client, into in zip(clients, times[name], strict=True):
                        _fetch(client, path, into)
    pages = {name: times_as_long(*each) for name, each in times.items()}
    worst = max(pages, key=lambda name: pages[name]["ratio"])
    brief = {name: {key: page[key] for key in ("ours", "baseline", "ratio")} for name, page in pages.items()}
    return pages[worst] | {"details": {"worst": worst, "pages": brief}}


def _pair(sample: Sample, id: str, mode: str) -> list[NewEpisode]:
    return [
        NewEpisode.model_validate({"task": id, "company": company, "mode": mode, "judge": "none"})
        for company in (sample.large_company, sample.company)
    ]


def _solve(episode: Episode) -> bool:
    """Play the reference, if it is made of tool calls alone."""
    task: Task = instances.load(episode.instance_id)
    actions, replay, file = mix.moves(task, "tools"), Replay(), EpisodeFile(episode.id)
    if not actions:
        return False
    with file.bound():
        for action in actions:
            if not isinstance(call := replay.resolve(action), Call):
                return False
            seen = acting.call(task.persona, call.tool, call.arguments)
            replay.note(action, seen)
            recording.add_step(call.model_dump(mode="json"), seen)
    last = mix.ending(task, "tools")
    file.end(last.answer, last.outcome)
    return True


def _grade(episode: Episode, times: list[float]) -> None:
    with EpisodeFile(episode.id).bound(), timed(times):
        verdict = verdicts.begin(episode, journal.read(), recording.requests(), recording.steps_taken())()
    if not verdict.passed:
        raise CommandError(f"The reference of {verdict.task} did not pass.")


def _fetch(client: Client, path: str, times: list[float]) -> None:
    with timed(times):
        response = client.get(path)
    if response.status_code != HTTPStatus.OK:
        raise CommandError(f"{path} answered {response.status_code}.")
