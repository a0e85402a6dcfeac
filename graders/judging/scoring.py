"""Fold a judge's findings into a verdict that has passed on its state."""

from collections.abc import Sequence

from deskgym.spec import Verdict
from deskgym.spec.rubric import Judgement, Rubric, RubricResult


def judged(
    verdict: Verdict, rubric: Rubric, judge: str, judgements: Sequence[Judgement], characters: int = 0
) -> Verdict:
    pairs = zip(rubric.criteria, judgements, strict=True)
    counted = [(criterion, found.met) for criterion, found in pairs if found.standing != "unreliable"]
    total = sum(criterion.weight for criterion, _ in counted)
    score = sum(criterion.weight for criterion, met in counted if met) / total if total else None
    passed = all(met for criterion, met in counted if criterion.required)
    lowered = {} if passed else {"outcome": 0.0, "efficiency": 0.0}
    return verdict.model_copy(
        update={
            "status": "passed" if passed else "failed",
            "passed": passed,
            "components": verdict.components | lowered | ({} if score is None else {"rubric": score}),
            "rubric": RubricResult(
                status="judged", judge=judge, score=score, characters=characters, judgements=list(judgements)
            ),
        }
    )
