"""Fit a head to its examples, and let it score if it has earned that on texts that were held back."""

import logging
from hashlib import sha256
from typing import Any

from django.db.models import F

from apps.registry.surrogates.models import Example, Head
from graders.judging import drift, wording

MOST_OF_A_KIND = 2000
"""Of the examples from episodes. It bounds the registry, and the time that a fit adds to an episode."""
FEWEST_NEW, MOST_NEW = 20, 500
HEAVIEST = 5

logger = logging.getLogger(__name__)


def count_labels(head: Head, count: int) -> None:
    """A head that stands aside is fitted again each time that enough new labels have come."""
    aside = Head.objects.filter(id=head.id, digest="")
    aside.update(due=F("due") - count)
    # Of several episodes that end at once, one does the work.
    if aside.filter(due__lte=0).update(due=MOST_NEW):
        refit(head.id)


def refit(head_id: int) -> None:
    head = Head.objects.select_related("surrogate").defer("weights").get(id=head_id)
    _forget_oldest(head)
    examples = list(head.examples.exclude(met=None).order_by("id"))
    fresh = sum(each.id > head.since for each in examples)
    changes: dict[str, Any] = {"digest": "", "weights": "", "held_back": None}
    changes |= {"due": min(max(fresh // 4, FEWEST_NEW), MOST_NEW)} | _attempt(head, examples, fresh)
    # A drift in the meantime means that this fit was measured on the wrong texts.
    unchanged = Head.objects.filter(id=head.id, fit=head.fit, since=head.since)
    if unchanged.update(**changes) and changes["digest"]:
        logger.info("Surrogate %s scores %s, by fit %s.", head.surrogate_id, head.criterion, changes["fit"])


def _attempt(head: Head, examples: list[Example], fresh: int) -> dict[str, Any]:
    telling = _telling(head, examples)
    after = "On writing since it drifted: " if head.since else ""
    if reason := drift.too_few([(each.text, bool(each.met)) for each in examples if each.id in telling]):
        return {"reason": after + reason}
    # The few texts in a new style would otherwise be drowned by the old.
    heavier = min(max((len(examples) - fresh) / max(fresh, 1), 1), HEAVIEST)
    model, guesses = wording.fit(
        [
            wording.Sample(each.text, bool(each.met), heavier if each.id > head.since else 1)
            for each in examples
        ]
    )
    pairs = zip(examples, guesses, strict=True)
    rates = drift.rates([drift.Trial(e.text, bool(e.met), guess) for e, guess in pairs if e.id in telling])
    if reason := drift.shortfall(rates, head.surrogate.threshold):
        return {"reason": after + reason, "held_back": rates.model_dump()}
    weights = model.model_dump_json()
    earned = {"weights": weights, "digest": sha256(weights.encode()).hexdigest(), "fit": head.fit + 1}
    # A stint's checks outlast its fits, or fitting often would hide a drift from outcomes that come late.
    return earned | {"stint": head.stint + (not head.digest), "reason": "", "held_back": rates.model_dump()}


def _telling(head: Head, examples: list[Example]) -> set[int]:
    """What a fit is measured on. Being right about the old style must not bring it back.

    A policy may have stopped writing the kind that was not in doubt, so older texts make up that number.
    """
    trusted = [each.id for each in examples if each.met != head.doubted]
    return {each.id for each in examples if each.id > head.since} | set(trusted[-drift.WINDOW :])


def _forget_oldest(head: Head) -> None:
    for kind in (True, False):
        played = head.examples.filter(met=kind).exclude(episode="")
        if beyond := played.order_by("-id").values_list("id", flat=True)[MOST_OF_A_KIND:].first():
            played.filter(id__lte=beyond).delete()
