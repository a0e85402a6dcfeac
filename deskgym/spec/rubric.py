"""A rubric: what a judge looks for in writing that has already passed the state checks."""

from typing import Literal

from pydantic import Field

from deskgym.spec.base import Document

MAX_CRITERIA = 30


class Criterion(Document):
    id: str = Field(pattern=r"^[a-z0-9][a-z0-9-]*$", max_length=60)
    text: str = Field(min_length=1, max_length=500, description="A statement that is true of good work.")
    weight: float = Field(gt=0)
    required: bool = Field(False, description="If it is not met, the task fails.")
    shown_by: list[str] = Field([], description="For a classifier: claims of which one must be true.")
    refuted_by: list[str] = Field([], description="For a classifier: claims of which none may be true.")


class Rubric(Document):
    criteria: list[Criterion] = Field(min_length=1, max_length=MAX_CRITERIA)


class Judgement(Document):
    criterion: str
    text: str
    met: bool
    reason: str
    standing: Literal["calibrated", "unmeasured", "stale", "unreliable"] = "unmeasured"
    """An unreliable criterion measured below the threshold, and does not count."""
    surrogate: bool = Field(False, description="A surrogate answered, and not the judge.")

    def line(self) -> tuple[str, str]:
        marks = {"calibrated": "", "unreliable": "(unreliable, not counted)"}
        if self.surrogate:
            marks = {"unmeasured": "(surrogate)", "unreliable": "(surrogate; unreliable, not counted)"}
        parts = [self.text, "" if self.met else self.reason, marks.get(self.standing, f"({self.standing})")]
        return "ok" if self.met else "no", " ".join(filter(None, parts))


class RubricResult(Document):
    status: Literal["judged", "skipped", "not reached"]
    """Skipped: there was no judge. Not reached: the state checks failed."""
    judge: str | None = Field(None, description="Who scored it: `surrogate:NAME` if one had any part.")
    note: str = Field("", description="Under a surrogate: who scored it, and why.")
    score: float | None = None
    characters: int = Field(0, description="The length of the writing that was judged.")
    judgements: list[Judgement] = []

    def lines(self) -> list[tuple[str, str]]:
        if self.status == "skipped":
            return [("note", self.note or "The rubric was skipped, because no judge was given.")]
        lines = [judgement.line() for judgement in self.judgements]
        return [*lines, ("note", self.note)] if self.note else lines
