"""Make a surrogate, or change one, and give it what it learns from: real outcomes, or a judge's verdicts."""

import re
import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256

from django.conf import settings
from django.db import transaction

from apps.episodes.companies import MissingCompany
from apps.registry import callers, instances, judging, lifecycle, reviews
from apps.registry.errors import BadInput
from apps.registry.models import Episode
from apps.registry.surrogates import checking, finding, fitting
from apps.registry.surrogates.models import Drift, Example, Surrogate
from deskgym.spec import Verdict
from deskgym.spec import surrogates as spec
from graders.judging import drift

MOST_VERDICTS = 2000


def fit(name: str, request: spec.Fitting) -> Surrogate:
    surrogate = _settled(name, request)
    if request.labels:
        _take_labels(surrogate, request.labels)
    elif surrogate.source == "judge":
        _take_verdicts(surrogate)
    for id in surrogate.heads.order_by("id").values_list("id", flat=True):
        fitting.refit(id)
    Drift.objects.filter(head__in=surrogate.heads.exclude(digest="")).update(cleared=True)
    return surrogate


def hand_in(name: str, request: spec.Outcomes) -> list[str]:
    """Gives the episodes that were not drawn. Outcomes that someone chose to report are no fair check."""
    head = finding.heads(awaiting(name), [finding.OUTCOME])[finding.OUTCOME.id]
    taken = checking.label(head, request.outcomes)
    return [episode for episode in request.outcomes if episode not in taken]


def awaiting(name: str) -> Surrogate:
    surrogate = finding.named(name)
    if surrogate.source != "outcomes":
        raise BadInput(f"The surrogate {name} is checked by {surrogate.judge}, so it waits for no outcomes.")
    return surrogate


def _settled(name: str, request: spec.Fitting) -> Surrogate:
    if not re.fullmatch(spec.NAME, name):
        raise BadInput("A surrogate's name has up to 60 letters, digits, dots, dashes and underscores.")
    given = request.model_dump(include={"share", "threshold"}, exclude_none=True)
    if known := Surrogate.objects.filter(name=name).first():
        # The ledger knows a surrogate by its name alone.
        if request.judge and judging.identity(request.judge) != judging.identity(known.judge):
            raise BadInput(f"The judge of {name} is {known.judge}. For another, choose a new name.")
        if request.labels and known.source == "judge":
            raise BadInput(f"{name} learns from {known.judge}. For real outcomes, choose a new name.")
        Surrogate.objects.filter(name=name).update(**given)
        return finding.named(name)
    judge = request.judge or finding.real_judge(settings.JUDGE or "none")
    if judge.startswith(spec.PREFIX):
        raise BadInput("A surrogate needs a real judge behind it: openai:MODEL or local.")
    if judging.identity(judge) == "none" and not request.labels:
        raise BadInput("Give real outcomes with --labels, or name the --judge whose verdicts it is to learn.")
    if not request.labels and not _judged_by(judge):
        raise BadInput(f"{judge} has scored no training episode here. Play some with --judge {judge} first.")
    source = "outcomes" if request.labels else "judge"
    fields = {"source": source, "judge": judge, "share": spec.SHARE, "threshold": spec.THRESHOLD} | given
    return Surrogate.objects.get_or_create(name=name, defaults=fields | {"secret": secrets.token_hex(32)})[0]


@transaction.atomic
def _take_labels(surrogate: Surrogate, labels: Sequence[spec.Outcome]) -> None:
    """Rows that it already has keep their age, so that an old file can't pass for new evidence."""
    head, copies = finding.heads(surrogate, [finding.OUTCOME])[finding.OUTCOME.id], Counter[spec.Outcome]()
    rows = {}
    for label in labels:
        copies[label] += 1
        rows[sha256(f"{copies[label]} {label.outcome} {label.text}".encode()).hexdigest()] = label
    had = dict(head.examples.filter(episode="").values_list("mark", "id"))
    head.examples.filter(id__in=[id for mark, id in had.items() if mark not in rows]).delete()
    new = (
        Example(head=head, mark=mark, text=label.text.replace("\0", ""), met=label.outcome)
        for mark, label in rows.items()
        if mark not in had
    )
    Example.objects.bulk_create(new, batch_size=500, ignore_conflicts=True)
    labelled = [(text, bool(met)) for text, met in head.examples.exclude(met=None).values_list("text", "met")]
    if head.digest and (reason := drift.too_few(labelled)):
        raise BadInput(f"{surrogate.name} keeps its old labels, since these are too few. {reason}")


def _judged_by(judge: str) -> list[str]:
    """The newest first. Nothing that measures a checkpoint may shape its reward."""
    judged = Episode.objects.filter(judge=judging.identity(judge), rubric="judged", pruned=False)
    training = judged.exclude(partition="held-out").exclude(instance__task__in=sorted(callers.held_out()))
    played = training.filter(options__purpose__in=["policy", "scripted", "human"])
    return list(played.order_by("-ended_at", "id").values_list("id", flat=True)[:MOST_VERDICTS])


def _take_verdicts(surrogate: Surrogate) -> None:
    had = set(Example.objects.filter(head__surrogate=surrogate).values_list("episode", flat=True))
    for id in reversed(_judged_by(surrogate.judge)):
        if id not in had:
            examples = _examples(surrogate, Episode.objects.select_related("instance").get(id=id))
            Example.objects.bulk_create(examples, ignore_conflicts=True)


def _examples(surrogate: Surrogate, episode: Episode) -> Iterator[Example]:
    task, result = instances.load(episode.instance_id), Verdict.model_validate(episode.verdict).rubric
    if not (task.rubric and result) or lifecycle.is_held_out(task.company.name):
        return
    try:
        material = reviews.material(episode)
    except MissingCompany:
        return
    if material is None or material.disqualified():
        return
    heads, mark = finding.heads(surrogate, task.rubric.criteria), finding.mark_of(episode, material)
    text = material.work.replace("\0", "")
    for each in result.judgements:
        yield Example(head=heads[each.criterion], mark=mark, text=text, met=each.met, episode=episode.id)
