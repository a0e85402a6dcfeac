"""Two rollouts side by side, with their steps lined up."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.registry import instances
from apps.registry.api.episodes import find
from apps.registry.errors import BadInput
from apps.studio.access import StudioRequest, requires
from apps.studio.reviewing import frames
from apps.studio.reviewing.frames import Frame
from deskgym.spec import Verdict
from deskgym.spec.actions import Call

Pair = tuple[Frame | None, Frame | None]


@requires()
@require_safe
def compare(request: StudioRequest) -> HttpResponse:
    ids = list(dict.fromkeys(request.GET.getlist("id")))
    if len(ids) != 2:
        raise BadInput("Tick two episodes to compare them.")
    episodes = [*map(find, ids)]
    if live := next((episode for episode in episodes if episode.status == "live"), None):
        raise BadInput(f"Episode {live.id} is still being played.")
    tasks = [instances.load(episode.instance_id) for episode in episodes]
    stretches = list(aligned(*map(frames.of, episodes)))
    context = {
        "sides": [
            (episode, task, Verdict.model_validate(episode.verdict))
            for episode, task in zip(episodes, tasks, strict=True)
        ],
        "task": tasks[0],
        "same_scene": tasks[0].scene == tasks[1].scene,
        "stretches": [
            (same, [list(zip(episodes, pair, strict=True)) for pair in pairs]) for same, pairs in stretches
        ],
    }
    return render(request, "studio/episodes/compare.html", context)


def aligned(left: Sequence[Frame], right: Sequence[Frame]) -> Iterator[tuple[bool, list[Pair]]]:
    """Stretches in which the two did the same, and those in which they did not."""
    matcher = SequenceMatcher(None, [*map(_gist, left)], [*map(_gist, right)], autojunk=False)
    for tag, i, i_end, j, j_end in matcher.get_opcodes():
        yield tag == "equal", list(zip_longest(left[i:i_end], right[j:j_end]))


def _gist(frame: Frame) -> tuple[object, ...]:
    """A ref and a name for one element are the same action. One click with other effects is not."""
    details = frame.given if isinstance(frame.action, Call) else getattr(frame.action, "text", "")
    return frame.words, details, frame.error, tuple(frame.effects)
