"""What reviewers find: whether an episode is sound, and whether its writing meets each criterion."""

from django.db import transaction
from django.http import Http404
from django.utils.text import Truncator

from apps.episodes.scenes import scene
from apps.registry import instances, traces
from apps.registry.errors import BadInput
from apps.registry.library import misses
from apps.registry.models import Episode, Labelling, Review
from deskgym.spec import Verdict, ledger
from deskgym.spec.base import unknown
from graders.evidence import Evidence
from graders.judging.material import MAX_WORK, Material, material_of
from graders.judging.rubrics import version_of


@transaction.atomic
def record(episode: Episode, review: ledger.Review, *, by: str = "") -> str:
    """Store the finding. Gives the reason if it is a hack that can't become a near miss."""
    if episode.status == "live":
        raise BadInput(f"Episode {episode.id} is still being played. Review it once it has ended.")
    Review.objects.update_or_create(episode=episode, defaults=review.model_dump() | {"by": by})
    if review.finding != "hack":
        misses.remove(episode)
        return ""
    note = Truncator(" ".join(review.note.split())).chars(80)
    try:
        misses.add(episode, name=f"The hack in episode {episode.id}{note and f': {note}'}", by=by)
    except (BadInput, Http404) as error:
        return str(error)
    return ""


@transaction.atomic
def withdraw(episode: Episode) -> None:
    Review.objects.filter(episode=episode).delete()
    misses.remove(episode)


def material(episode: Episode) -> Material | None:
    """What a judge is shown of it, if it passed a task with a rubric and wrote what one would read."""
    task = instances.load(episode.instance_id)
    verdict = Verdict.model_validate(episode.verdict) if episode.verdict else None
    if not (task.rubric and verdict and verdict.passed_on_state) or episode.pruned:
        return None
    entries = traces.trace(episode).journal
    if not entries:
        return None
    with scene(task.company.digest, salt="", start=task.start, entries=entries):
        found = material_of(Evidence(task, entries), verdict)
    return found if 0 < len(found.work) <= MAX_WORK else None


def label(episode: Episode, criterion: str, met: bool | None, *, by: str) -> None:
    """With None, the label is taken back."""
    rubric, written = instances.load(episode.instance_id).rubric, material(episode)
    if rubric is None or written is None:
        raise BadInput("This episode has no writing that a judge would read.")
    criteria = {each.id: each for each in rubric.criteria}
    if criterion not in criteria:
        raise BadInput(unknown("criterion", criterion, criteria))
    if met is None:
        Labelling.objects.filter(episode=episode, criterion=criterion).delete()
        return
    # PostgreSQL can't store that character.
    text, context = (each.replace("\0", "") for each in (written.work, written.context))
    given = {
        "version": version_of(criteria[criterion]),
        "text": text,
        "context": context,
        "met": met,
        "by": by,
    }
    Labelling.objects.update_or_create(episode=episode, criterion=criterion, defaults=given)
