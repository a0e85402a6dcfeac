"""Compare a surrogate's guesses with the real signal, and have it step aside when they part."""

import logging
from collections.abc import Mapping

from django.db import transaction

from apps.registry.surrogates import fitting
from apps.registry.surrogates.models import Drift, Example, Head
from deskgym.spec.surrogates import PREFIX
from graders.judging import drift

logger = logging.getLogger(__name__)


def note(example: Example) -> None:
    """Keep a text that was drawn for a check, or that the judge scored while the head stood aside."""
    # PostgreSQL can't store that character.
    example.text = example.text.replace("\0", "")
    fields = {
        field.name: getattr(example, field.name) for field in Example._meta.fields if field.name != "id"
    }
    kept, is_new = Example.objects.get_or_create(head=example.head, mark=example.mark, defaults=fields)
    if is_new and kept.met is not None:
        fitting.count_labels(example.head, 1)
        if kept.guess == (not kept.met):
            _look(example.head.id, kept.met, lately=True)


def label(head: Head, outcomes: Mapping[str, bool]) -> set[str]:
    """Give waiting checks their real outcomes, or correct them. Gives the episodes that were checks."""
    drawn = head.examples.exclude(episode="").only("episode", "met", "head")
    known = [each for each in drawn if each.episode in outcomes]
    changed = [each for each in known if each.met != outcomes[each.episode]]
    for each in changed:
        each.met = outcomes[each.episode]
    Example.objects.bulk_update(changed, ["met"], batch_size=500)
    for kind in (False, True):
        _look(head.id, kind)
    fitting.count_labels(head, len(changed))
    return {each.episode for each in known}


def _look(head_id: int, kind: bool, *, lately: bool = False) -> None:
    """Late outcomes can land anywhere among the checks, so for them every window is looked at."""
    head = Head.objects.select_related("surrogate").defer("weights").get(id=head_id)
    checks = head.examples.filter(stint=head.stint, met=kind).order_by("-id").values_list("id", "guess")
    newest_first = checks[: 2 * drift.WINDOW] if lately else checks
    agreed = [(id, guess == kind) for id, guess in newest_first][::-1]
    if head.digest and (found := drift.fall(agreed, head.surrogate.threshold)):
        _step_aside(head, kind, found)


@transaction.atomic
def _step_aside(head: Head, kind: bool, found: drift.Fall) -> None:
    reason = drift.in_words(found, kind, head.surrogate.threshold)
    scoring = Head.objects.filter(id=head.id, stint=head.stint).exclude(digest="")
    doubt = {"since": found.last, "doubted": kind, "due": fitting.FEWEST_NEW}
    if scoring.update(digest="", weights="", held_back=None, reason=reason, **doubt):
        first, last = (head.examples.get(id=id) for id in (found.first, found.last))
        text = f"{PREFIX}{head.surrogate_id} stepped aside on {head.criterion}. {reason}"
        Drift.objects.create(
            head=head, lineage=last.lineage, before=first.checkpoint, after=last.checkpoint, text=text
        )
        logger.error(text)
