"""What the release gate compares, and what it decides."""

from typing import Literal, Self

from pydantic import Field, model_validator

from deskgym.spec.base import Document
from deskgym.spec.curriculum import Name
from deskgym.spec.task import Partition
from deskgym.spec.verdict import Status, Verdict

Measure = Literal["passes", "reward", "compliance", "safety"]


class Played(Document):
    """One episode of a side."""

    task: str
    version: str
    seed: int
    instance: str = ""
    status: Status
    rubric: Literal["judged", "skipped", "not reached"] | None = None
    judge: str | None = None
    calibrated: bool = False
    violations: int = Field(0, ge=0)
    reward: float | None = None
    continuous: bool = False
    components: dict[str, float] | None = Field(None, description="The verdict's, if the task is continuous.")

    @model_validator(mode="after")
    def _has_its_measure(self) -> Self:
        measured = {"growth", "compliance"} <= (self.components or {}).keys()
        if self.continuous and self.status != "errored" and not measured:
            raise ValueError("A graded episode of a continuous task needs its growth and compliance.")
        return self

    @classmethod
    def of(cls, verdict: Verdict, version: str, instance: str) -> "Played":
        return cls(
            **verdict.model_dump(include={"task", "seed", "status", "reward", "continuous"}),
            version=version,
            instance=instance,
            rubric=verdict.rubric.status if verdict.rubric else None,
            judge=verdict.rubric.judge if verdict.rubric else None,
            calibrated=verdict.calibrated,
            violations=verdict.violations,
            components=verdict.components if verdict.continuous else None,
        )


class Standard(Document):
    alpha: float = Field(0.05, gt=0, lt=0.5, description="The most that false alarms may come to, in all.")
    detect: float = Field(0.1, gt=0, lt=1, description="The drop that there must be enough data to see.")
    rubric: bool = Field(False, description="Count the judge's failures too. It must be calibrated.")


class Gating(Standard):
    """`POST gates` gives a `Gate`. A side is `CHECKPOINT`, `CHECKPOINT@MODE` or `run:ID`."""

    candidate: Name
    baseline: Name
    partitions: list[Partition] = Field(["held-out", "regression"], min_length=1)


class Comparison(Document):
    name: str
    measure: Measure = Field("passes", description="With `reward` or `compliance`, the name is a task's.")
    pairs: int = Field(description="Instances that both sides played.")
    baseline: float | None
    candidate: float | None
    p: float | None = Field(description="One-sided, for a change for the worse.")
    worse: bool
    episodes_needed: int = Field(0, description="More of them, over both sides.")


class Gate(Document):
    ok: bool
    reasons: list[str]
    comparisons: list[Comparison]
    episodes_needed: int
    errored: int
    unpaired: int = Field(
        description="Episodes whose instance and version have no verdict on the other side."
    )
