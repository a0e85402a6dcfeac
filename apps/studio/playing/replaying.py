"""Turn a play into a demonstration: our browser plays its actions again, and sees what an agent would.

A person's browser gives no tree and no screenshot, and its messages race with its requests. So if the replay
does the same work, its record takes the place of the play's.
"""

import threading
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from apps.episodes import journal, recording
from apps.episodes.files import EpisodeFile
from apps.episodes.scenes import scene
from apps.registry import instances, rewinding, traces
from apps.registry.errors import BadInput
from apps.registry.traces import Stored
from apps.simulation import answering, waiting
from apps.studio.models import Play
from deskgym.browser import Driver
from deskgym.browser.driver import Window
from deskgym.errors import DeskgymError
from deskgym.spec import Entry, Task, Trace, parse_action
from deskgym.spec.actions import Ask, Finish, Wait
from deskgym.spec.control import Request, TraceStep
from graders.evidence import Evidence
from graders.grade import grade
from graders.judging.material import material_of

_one_browser = threading.Lock()


class Differs(Exception):
    pass


def replay(play: Play) -> None:
    """A play that has been replayed to the same effect is left as it is."""
    with _one_browser:
        play.refresh_from_db()
        if play.episode.status not in ("passed", "failed"):
            raise BadInput("Only a play that has been graded can be replayed.")
        if play.replayed:
            return
        task, trace = instances.load(play.episode.instance_id), traces.trace(play.episode)
        try:
            again = _played_again(play, task, trace)
            if _work(task, again.journal, again.requests) != _work(task, trace.journal, trace.requests):
                raise Differs("Its recorded actions don't make the same changes.")
        except Differs as fault:
            play.replayed, play.replay_fault = False, str(fault).replace("\0", "")
        except DeskgymError as outage:
            raise BadInput(f"The replay failed. {outage} Reload the page to try again.") from None
        else:
            traces.replace(play.episode, again)
            play.replayed, play.replay_fault = True, ""
        play.save(update_fields=["replayed", "replay_fault"])


def _played_again(play: Play, task: Task, trace: Trace) -> Stored:
    # The step after a take-over opens its page, and holds what the other player did after their last step.
    begun = 0 if play.from_step is None else play.from_step + 1
    kept = rewinding.until(trace, begun)
    earlier = [step for step in kept.steps if step.number < begun]
    file, ticket = rewinding.restore(
        task, kept.model_copy(update={"steps": earlier}), play.episode.step_limit
    )
    info = trace.episode
    try:
        with (
            Driver() as driver,
            driver.open(
                f"{settings.WORLD_URL}/enter/{ticket}",
                info.zone,
                info.viewport,
                files=task.files,
                observe="both",
            ) as window,
        ):
            if not earlier:
                first = window.observe()
                with file.bound():
                    recording.add_step(None, first)
            for step in trace.steps:
                if step.action is not None and step.number >= begun:
                    _do(step, window, file, info.zone)
        report = Evidence(task, trace.journal).report
        file.end(report["answer"], report["outcome"])
        with file.bound():
            return Stored(steps=recording.steps(), requests=recording.requests(), journal=journal.read())
    finally:
        file.delete()


def _do(step: TraceStep, window: Window, file: EpisodeFile, zone: str) -> None:
    action, seen, marks = parse_action(step.action), None, []
    if isinstance(action, Ask):
        with file.bound():
            reply = answering.ask(action.text)
        seen = window.observe().model_copy(update={"result": {"reply": reply}})
    elif not isinstance(action, Finish):
        if isinstance(action, Wait):
            with file.bound(), timezone.override(zone):
                waiting.wait(timedelta(minutes=action.minutes))
        seen, marks = window.act(action), window.marks
        if seen.error:
            raise Differs(f"Step {step.number} can't be played again. {seen.error}")
    with file.bound():
        recording.add_step(step.action, seen, marks)


def _work(task: Task, entries: Sequence[Entry], requests: Sequence[Request]) -> object:
    """All that a grader and a judge would make of it, without the ids of new records."""
    with scene(task.company.digest, salt="", start=task.start, entries=entries):
        evidence = Evidence(task, entries, requests)
        verdict = grade(evidence)
        written = material_of(evidence, verdict).work.split() if verdict.passed else []
    changes = sorted((change.standing, change.text) for change in verdict.changes)
    return [check.passed for check in verdict.checks], changes, written
