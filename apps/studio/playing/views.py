"""The workplace beside the prompt, and then the verdict."""

import json
from io import BytesIO
from typing import Any, TypeVar

from django.db import OperationalError
from django.http import FileResponse, Http404, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from pydantic import ValidationError

from apps.episodes import recording
from apps.episodes.files import EpisodeFile
from apps.registry import callers, endings, instances
from apps.registry.api.episodes import find
from apps.registry.errors import BadInput, HasEnded
from apps.studio import framing
from apps.studio.access import StudioRequest, requires
from apps.studio.browsing.task import seed_of
from apps.studio.models import Play
from apps.studio.playing import plays, replaying
from apps.workplace.models import Staff
from apps.workplace.responses import go, refresh, toast
from deskgym.spec import Verdict, parse_action
from deskgym.spec.actions import Ask, Call, Finish, Wait
from deskgym.spec.base import Document, in_words

_Given = TypeVar("_Given", bound=Document)
SPANS = [("15", "15 minutes"), ("60", "1 hour"), ("240", "4 hours"), ("1440", "1 day"), ("10080", "1 week")]
OUTCOMES = [("done", "I did it"), ("declined", "I declined"), ("could_not", "I couldn't")]


@requires()
@require_POST
def start(request: StudioRequest) -> HttpResponse:
    task, seed = request.POST.get("task", ""), seed_of(request.GET)
    return _show(request, plays.start(request.user, task=task, seed=seed, studio=_origin(request)))


@requires()
@require_POST
def take_over(request: StudioRequest, id: str, step: int) -> HttpResponse:
    source = find(id)
    play = Play.objects.filter(episode=source).first()
    if play and not play.replayed and step <= source.steps:
        raise BadInput("This play has not been replayed, so its changes can't be told apart by step.")
    return _show(request, plays.take_over(request.user, source=source, after=step, studio=_origin(request)))


@requires()
@require_safe
def page(request: StudioRequest, id: str) -> HttpResponse:
    play = _own(request, id)
    episode, task = play.episode, instances.load(play.episode.instance_id)
    context: dict[str, Any] = {"play": play, "episode": episode, "task": task}
    if episode.status != "live":
        context |= {"verdict": Verdict.model_validate(episode.verdict), "next_seed": task.seed + 1}
        return render(request, "studio/play/verdict.html", context)
    try:
        with EpisodeFile(id).bound():
            context |= {"persona": Staff.objects.get(pk=task.persona), "steps": recording.steps_taken()}
        context |= {"questions": plays.questions(play), "spans": SPANS, "outcomes": OUTCOMES}
    except OperationalError:
        raise HasEnded("The workplace of this play is gone. Start the task again.") from None
    entrance = framing.entrance(request, episode.ticket, play.page)
    return render(request, "studio/play/stage.html", context | {"entrance": entrance})


@requires()
@require_POST
def act(request: StudioRequest, id: str) -> HttpResponse:
    """What the recorder saw the player do."""
    play = _own(request, id)
    try:
        action = parse_action(json.loads(request.POST.get("action", "")))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"That could not be recorded. {error}") from None
    if isinstance(action, Ask | Call | Finish | Wait):
        raise BadInput(f"A {action.type} is not done in the page.")
    plays.record(play, action)
    return _stepped(request, play)


@requires()
@require_POST
def turn(request: StudioRequest, id: str) -> HttpResponse:
    """Keep the page that is open, so that a reload comes back to it."""
    Play.objects.filter(pk=_own(request, id).pk).update(page=plays.local(request.POST.get("page", "")))
    return HttpResponse(status=204)


@requires()
@require_POST
def wait(request: StudioRequest, id: str) -> HttpResponse:
    play = _own(request, id)
    plays.wait(play, _given(Wait, minutes=request.POST.get("minutes")))
    return _stepped(request, play)


@requires()
@require_POST
def ask(request: StudioRequest, id: str) -> HttpResponse:
    play, text = _own(request, id), request.POST.get("text", "").strip()
    if not text:
        raise BadInput("Write your question first.")
    plays.ask(play, _given(Ask, text=text))
    return _stepped(request, play)


@requires()
@require_safe
def file(request: StudioRequest, id: str, number: int) -> FileResponse:
    files = [*instances.load(_own(request, id).episode.instance_id).files.items()]
    if number >= len(files):
        raise Http404("This task has no such file.")
    name, content = files[number]
    return FileResponse(BytesIO(content), as_attachment=True, filename=name)


@requires()
@require_POST
def finish(request: StudioRequest, id: str) -> HttpResponse:
    play, answer = _own(request, id), request.POST.get("answer", "").strip() or None
    plays.finish(play, _given(Finish, answer=answer, outcome=request.POST.get("outcome", "done")))
    return _show(request, play)


@requires()
@require_POST
def discard(request: StudioRequest, id: str) -> HttpResponse:
    episode = _own(request, id).episode
    if episode.status != "live":
        raise HasEnded("This play has ended already.")
    endings.abort(episode, "The player left it.")
    return toast(
        go(request, reverse("studio:task", args=[episode.options["task"]])), "The play was left ungraded."
    )


@requires()
@require_POST
def replay(request: StudioRequest, id: str) -> HttpResponse:
    """Anyone who can see the play may ask, since its player may have closed the page."""
    play = Play.objects.filter(episode=find(id)).first()
    if play is None:
        raise Http404("Nobody played that episode in the studio.")
    replaying.replay(play)
    if request.GET.get("then") == "refresh":
        return refresh(request)
    return render(request, "studio/play/replay.html", {"play": play, "episode": play.episode})


def _own(request: StudioRequest, id: str) -> Play:
    mine = Play.objects.filter(player=request.user, episode__in=callers.episodes()).select_related("episode")
    play = None if "\0" in id else mine.filter(pk=id).first()
    if play is None:
        raise Http404("You have no such play.")
    return play


def _given(shape: type[_Given], **fields: object) -> _Given:
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        raise BadInput(in_words(error)) from None


def _origin(request: StudioRequest) -> str:
    return request.build_absolute_uri("/").rstrip("/")


def _show(request: StudioRequest, play: Play) -> HttpResponse:
    return go(request, reverse("studio:play", args=[play.pk]))


def _stepped(request: StudioRequest, play: Play) -> HttpResponse:
    if play.episode.status != "live":
        return _show(request, play)
    with EpisodeFile(play.pk).bound():
        steps = recording.steps_taken()
    said = [{"text": question.text, "reply": question.reply} for question in plays.questions(play)]
    return JsonResponse({"steps": steps, "questions": said})
