"""What a run came to."""

from dataclasses import dataclass, field

from deskgym.spec.control import TraceStep, Usage
from deskgym.spec.gate import Played
from deskgym.spec.verdict import Status, Verdict


@dataclass
class Result:
    """`id` is None if the server could not even start the episode."""

    id: str | None
    version: str
    rollout: int
    verdict: Verdict
    instance: str = ""
    prompt: str = ""
    steps: int = 0
    seconds: float = 0
    usage: Usage = field(default_factory=Usage)
    note: str | None = None
    label: str | None = None
    trace: list[TraceStep] = field(default_factory=list)

    def as_json(self) -> dict[str, object]:
        verdict = self.verdict
        return {
            "id": self.id,
            **Played.of(verdict, self.version, self.instance).model_dump(),
            "reward": verdict.reward,
            "steps": self.steps,
            "journal_digest": verdict.journal_digest,
        }

    def lines(self) -> list[tuple[str, str]]:
        return [*self.verdict.lines(), *([("note", self.note)] if self.note else [])]


@dataclass
class Results:
    run: str
    agent: str
    checkpoint: str = ""
    episodes: list[Result] = field(default_factory=list)
    interrupted: bool = False

    def count(self, status: Status) -> int:
        return sum(result.verdict.status == status for result in self.episodes)

    @property
    def pass_rate(self) -> float | None:
        """Of the episodes that were graded. An error is not a failure."""
        graded = self.count("passed") + self.count("failed")
        return self.count("passed") / graded if graded else None

    @property
    def unjudged(self) -> int:
        """Passes whose rubric was skipped. Their rewards are not comparable with judged ones."""
        return sum(
            bool(each.verdict.rubric and each.verdict.rubric.status == "skipped") for each in self.episodes
        )

    @property
    def tokens(self) -> tuple[int, int]:
        used = [result.usage for result in self.episodes]
        return sum(each.input_tokens for each in used), sum(each.output_tokens for each in used)

    def as_json(self) -> dict[str, object]:
        return {
            "run": self.run,
            "attempted": len(self.episodes),
            "passed": self.count("passed"),
            "failed": self.count("failed"),
            "errored": self.count("errored"),
            "episodes": [result.as_json() for result in self.episodes],
        }
