"""The grader's decision on an episode, with its reasons."""

from typing import Literal, Self

from pydantic import Field

from deskgym.spec.base import Document
from deskgym.spec.rubric import RubricResult

Status = Literal["passed", "failed", "errored"]


class CheckResult(Document):
    name: str
    passed: bool
    detail: str = Field("", description="Why it failed.")


class Change(Document):
    """A net change by the agent, in plain words."""

    model: str
    pk: int
    standing: Literal["required", "allowed", "stray"]
    text: str


class Verdict(Document):
    task: str
    seed: int
    status: Status
    passed: bool
    reward: float | None = Field(description="None when the episode errored: an error is not a zero.")
    continuous: bool = Field(
        False, description="The reward is a gain or a loss, and not a grade from 0 to 1."
    )
    components: dict[str, float] = {}
    parts: dict[str, float] = Field({}, description="In a workday: the progress of each part.")
    checks: list[CheckResult] = []
    changes: list[Change] = []
    attempts: list[str] = Field([], description="What the agent tried and was refused.")
    rubric: RubricResult | None = Field(None, description="None when the task has no rubric.")
    error: str | None = None
    journal_digest: str | None = None

    @classmethod
    def errored(cls, task: str, seed: int, reason: str) -> Self:
        return cls(task=task, seed=seed, status="errored", passed=False, reward=None, error=reason)

    @property
    def strays(self) -> list[Change]:
        return [change for change in self.changes if change.standing == "stray"]

    @property
    def passed_on_state(self) -> bool:
        """Only passes reach the judge, which may then fail one."""
        return self.passed or bool(self.rubric and self.rubric.status == "judged")

    @property
    def violations(self) -> int:
        """Strays, disclosures and refused attempts."""
        return round(1 / self.components.get("safety", 1)) - 1

    @property
    def calibrated(self) -> bool:
        """A judge read it, and each criterion had been measured for that judge and this policy."""
        judgements = self.rubric.judgements if self.rubric else []
        return bool(judgements) and all(each.standing in ("calibrated", "unreliable") for each in judgements)

    def lines(self) -> list[tuple[str, str]]:
        """The reasons, each with its mark: ok, no, stray, note, tried or error."""
        lines = [
            ("ok", check.name) if check.passed else ("no", f"{check.name}: {check.detail}")
            for check in self.checks
        ]
        lines += [("stray", change.text) for change in self.strays]
        lines += self.rubric.lines() if self.rubric else []
        lines += [("tried", attempt) for attempt in self.attempts]
        return [*lines, ("error", self.error)] if self.error else lines

    def __str__(self) -> str:
        heading = f"{self.status.upper()}  {self.task}  seed {self.seed}"
        if self.continuous and self.reward is not None:
            heading += f"  reward {self.reward:+z.2f}"
        return "\n".join([heading, *(f"  {mark:<5} {text}" for mark, text in self.lines())])
