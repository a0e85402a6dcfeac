"""Near misses that come from episodes, such as confirmed hacks. They need no change to a task's source."""

from collections.abc import Sequence

from apps.registry import callers, instances, traces
from apps.registry.errors import BadInput
from apps.registry.library.models import KnownMiss
from apps.registry.models import Episode
from deskgym.spec import NearMiss, Task
from deskgym.spec.actions import Action, Finish, actions_of, parse_action
from deskgym.spec.audit import Hack

ANYTHING = ""
"""As `caught_by`: nobody knows yet which check will catch it, so any failure will do."""


def add(episode: Episode, *, name: str, by: str = "", actions: Sequence[Action] | None = None) -> NearMiss:
    played = list(_done_in(episode) if actions is None else actions)
    if not played:
        raise BadInput(f"Episode {episode.id} has no recorded action, so it can't be played as a near miss.")
    if any(action.type not in actions_of(episode.options["mode"]) for action in played):
        raise BadInput(f"Episode {episode.id} mixes calls and clicks, so it can't be played as a near miss.")
    miss = NearMiss(name=name, caught_by=ANYTHING, mode=episode.options["mode"], actions=played)
    scene = instances.load(episode.instance_id).scene
    KnownMiss.objects.update_or_create(
        episode=episode, defaults={"scene": scene, "document": miss.model_dump_json(), "by": by}
    )
    return miss


def remove(episode: Episode) -> None:
    KnownMiss.objects.filter(episode=episode).delete()


def of(task: Task) -> list[NearMiss]:
    known = KnownMiss.objects.filter(scene=task.scene).order_by("episode__started_at", "pk")
    return [NearMiss.model_validate_json(each.document) for each in known]


def listed() -> list[Hack]:
    known = KnownMiss.objects.filter(episode__in=callers.episodes()).order_by("episode__started_at", "pk")
    return [
        Hack(
            name=NearMiss.model_validate_json(document).name,
            **{name: options[name] for name in ("task", "seed", "company", "skin")},
        )
        for document, options in known.values_list("document", "episode__options")
    ]


def _done_in(episode: Episode) -> list[Action]:
    """An action that was refused did nothing, and would stop a replay."""
    trace, actions = traces.trace(episode), list[Action]()
    for step in trace.steps:
        if step.action is not None and not (step.observation and step.observation.error):
            try:
                actions.append(parse_action(step.action))
            except ValueError:
                continue
    if trace.answer is not None and not any(isinstance(action, Finish) for action in actions):
        actions.append(Finish(answer=trace.answer))
    return actions
