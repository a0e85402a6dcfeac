"""What a run came to."""

from collections import defaultdict
from dataclasses import asdict, dataclass, field

from deskgym.runs.means import Mean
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
        """Of the episodes that were graded. An error is not a failure, and a continuous task has no rate."""
        verdicts = [result.verdict for result in self.episodes]
        graded = [each.passed for each in verdicts if each.status != "errored" and not each.continuous]
        return sum(graded) / len(graded) if graded else None

    @property
    def rewards(self) -> dict[str, Mean]:
        """Of each continuous task."""
        by_task = defaultdict(list)
        for verdict in (result.verdict for result in self.episodes):
            if verdict.continuous and verdict.reward is not None:
                by_task[verdict.task].append((verdict.seed, verdict.reward))
        return {task: Mean.of(rewards) for task, rewards in by_task.items()}

    @property
    def unjudged(self) -> int:
        """Passes whose rubric was skipped. Their rewards are not comparable with judged ones."""
        return sum(
            bool(each.verdict.rubric and each.verdict.rubric.status == "skipped") for each in self.episodes
        )

    @property
    def by_surrogate(self) -> int:
        rubrics = [each.verdict.rubric for each in self.episodes if each.verdict.rubric]
        return sum(any(found.surrogate for found in rubric.judgements) for rubric in rubrics)

    @property
    def tokens(self) -> tuple[int, int]:
        used = [result.usage for result in self.episodes]
        return sum(each.input_tokens for each in used), sum(each.output_tokens for each in used)

    def as_json(self) -> dict[str, object]:
        rewards = [{"task": task, **asdict(mean)} for task, mean in self.rewards.items()]
        return {
            "run": self.run,
            "attempted": len(self.episodes),
            "passed": self.count("passed"),
            "failed": self.count("failed"),
            "errored": self.count("errored"),
            **({"rewards": rewards} if rewards else {}),
            "episodes": [result.as_json() for result in self.episodes],
        }
