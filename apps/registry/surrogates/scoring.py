"""Score an episode's writing by a surrogate where it may, and by the real judge where it may not."""

import hmac
from collections.abc import Sequence
from functools import lru_cache

from apps.registry import judging
from apps.registry.models import Episode
from apps.registry.surrogates import checking, finding
from apps.registry.surrogates.finding import OUTCOME
from apps.registry.surrogates.models import Example, Head, Surrogate
from deskgym.spec import Verdict
from deskgym.spec.rubric import Criterion, Judgement, Rubric, RubricResult
from deskgym.spec.surrogates import PREFIX
from graders.judging.material import Material
from graders.judging.scoring import judged
from graders.judging.wording import Wording


def scored(episode: Episode, on_state: Verdict, rubric: Rubric, material: Material) -> Verdict:
    surrogate = finding.named(episode.options["judge"].removeprefix(PREFIX))
    reading = _Reading(surrogate, episode, material)
    rubric, found, note = (reading.as_judge if surrogate.source == "judge" else reading.as_outcome)(rubric)
    if not found:
        return on_state.model_copy(update={"rubric": RubricResult(status="skipped", note=note)})
    by = reading.name if any(each.surrogate for each in found) else surrogate.judge
    verdict = judged(on_state, rubric, by, found, len(material.work))
    assert verdict.rubric
    return verdict.model_copy(update={"rubric": verdict.rubric.model_copy(update={"note": note})})


class _Reading:
    """Of one text. An episode that is graded again adds no evidence: the policy may have moved on."""

    def __init__(self, surrogate: Surrogate, episode: Episode, material: Material) -> None:
        self.surrogate, self.episode, self.material = surrogate, episode, material
        self.name, self.mark = PREFIX + surrogate.name, finding.mark_of(episode, material)
        lot = hmac.digest(surrogate.secret.encode(), self.mark.encode(), "sha256")
        self.drawn = int.from_bytes(lot[:6]) < surrogate.share * 2**48
        self.refusal = material.disqualified()

    def as_judge(self, rubric: Rubric) -> tuple[Rubric, list[Judgement], str]:
        judge, heads = self.surrogate.judge, finding.heads(self.surrogate, rubric.criteria)
        guesses = {each.id: given for each in rubric.criteria if (given := self._guess(heads[each.id], each))}
        standings = judging.standings(judge, self.episode.options["policy"], rubric.criteria)
        kept = {
            id: guess.model_copy(update={"standing": "unreliable"} if standings[id] == "unreliable" else {})
            for id, guess in guesses.items()
            if not self.drawn and id not in self._really_judged()
        }
        real = self._ask([each for each in rubric.criteria if each.id not in kept])
        for each in real:
            self._keep(heads[each.criterion], each.met, guesses.get(each.criterion))
        found = kept | {each.criterion: each for each in real}
        if kept and real:
            note = f"Scored by {self.name} where marked, and otherwise by {judge}."
        elif kept:
            note = f"Scored by {self.name}, in place of {judge}."
        elif guesses and self.drawn:
            note = f"Scored by {judge}, as a check on {self.name}."
        else:
            note = self._aside()
        return rubric, [found[each.id] for each in rubric.criteria], note

    def as_outcome(self, rubric: Rubric) -> tuple[Rubric, list[Judgement], str]:
        """The outcome takes the place of the optional criteria. Rudeness gets replies, so the others stay."""
        judge, head = self.surrogate.judge, finding.heads(self.surrogate, [OUTCOME])[OUTCOME.id]
        guess = self._guess(head, OUTCOME)
        if self.drawn:
            self._keep(head, None, guess)
        wait = (
            " It was drawn for a check against its real outcome." if self.drawn and not self.refusal else ""
        )
        if guess is None and judge == "none":
            return rubric, [], f"The rubric was skipped: {self.name} stood aside, and has no judge.{wait}"
        optional = [each for each in rubric.criteria if not each.required]
        if guess is None or self._really_judged() & {each.id for each in optional}:
            return (
                rubric,
                self._ask(rubric.criteria),
                f"Scored by {judge}, while {self.name} stood aside.{wait}",
            )
        required = [each for each in rubric.criteria if each.required and judge != "none"]
        outcome = OUTCOME.model_copy(update={"weight": sum(each.weight for each in optional) or 1})
        rest = f", and by {judge} on what is required" if required else ""
        # Made without validation, since the outcome may be one more than a rubric can hold.
        both = Rubric.model_construct(criteria=[outcome, *required])
        return both, [guess, *self._ask(required)], f"Scored by {self.name}{rest}.{wait}"

    def _aside(self) -> str:
        return f"Scored by {self.surrogate.judge}, while {self.name} stood aside."

    def _guess(self, head: Head, criterion: Criterion) -> Judgement | None:
        if not head.digest:
            return None
        try:
            model = _model(head.digest)
        except LookupError:
            return None
        chance = 0 if self.refusal else model.chance(self.material.work)
        reason = self.refusal or f"Fit {head.fit} gives it {chance:.0%}."
        return Judgement(
            criterion=criterion.id, text=criterion.text, met=chance > 0.5, reason=reason, surrogate=True
        )

    def _ask(self, criteria: Sequence[Criterion]) -> list[Judgement]:
        policy = self.episode.options["policy"]
        return judging.judgements(self.surrogate.judge, policy, self.material, criteria) if criteria else []

    def _really_judged(self) -> set[str]:
        """When an episode is graded again, a guess never replaces the judge's own answer."""
        before = Verdict.model_validate(self.episode.verdict).rubric if self.episode.verdict else None
        return {each.criterion for each in before.judgements if not each.surrogate} if before else set()

    def _keep(self, head: Head, met: bool | None, guess: Judgement | None) -> None:
        # Both sides fail a disqualified text unread, and that agreement would hide a drift.
        if self.episode.status != "live" or self.refusal:
            return
        checking.note(
            Example(
                head=head,
                mark=self.mark,
                text=self.material.work,
                met=met,
                episode=self.episode.id,
                lineage=self.episode.options["lineage"],
                checkpoint=self.episode.checkpoint,
                stint=head.stint if guess else None,
                guess=guess.met if guess else None,
            )
        )


@lru_cache(maxsize=64)
def _model(digest: str) -> Wording:
    """Raises LookupError if the head has just stepped aside, or been fitted again."""
    return Wording.model_validate_json(
        Head.objects.filter(digest=digest).values_list("weights", flat=True)[0]
    )
