"""Scores over many episodes, as the control API takes and gives them."""

from typing import Literal

from pydantic import Field

from deskgym.spec.base import Document
from deskgym.spec.control import NO_NUL, Label
from deskgym.spec.curriculum import Name, Patterns
from deskgym.spec.task import Mode, Partition
from deskgym.spec.verdict import Status


class Selection(Document):
    """Which scores to read. `POST coverage` and `POST reviews` take one."""

    patterns: Patterns = []
    checkpoint: Label | None = None
    lineage: Label | None = None


class Reading(Selection):
    """`POST ledger` gives a `Ledger`."""

    k: int = Field(4, ge=1, le=1024, description="For pass@k and pass^k.")


class Tally(Document):
    checkpoint: str
    mode: Mode
    judge: str = Field(description="Scores with another judge, or none, are kept apart.")
    partition: Partition = Field(description="Where the task stood when it was last played.")
    rollouts: int = Field(description="Passed or failed.")
    passed: int
    errored: int
    pass_rate: float | None
    low: float | None = Field(description="The 95% interval.")
    high: float | None
    pass_at_k: float | None = Field(description="One of k tries passes. Over instances with k or more.")
    pass_hat_k: float | None = Field(description="All of k tries pass.")
    reward: float | None


class Row(Tally):
    task: str
    version: str
    continuous: bool = Field(False, description="Its measure is `reward`, and it has no pass rate.")
    reward_low: float | None = Field(None, description="If continuous: the 95% interval, clustered by seed.")
    reward_high: float | None = None
    components: dict[str, float] = Field({}, description="If continuous: the mean of each.")


class Total(Tally):
    """Over the newest version of each task that is not continuous. Its interval is clustered by family."""

    families: int


class Benchmark(Document):
    """`POST benchmarks` stores a score from elsewhere, in which higher is better."""

    name: Name
    checkpoint: Name
    score: float


class Alarm(Document):
    lineage: str
    before: str
    after: str
    falling: str = Field(description="`held-out`, `regression`, a benchmark's name or `surrogate:NAME`.")
    text: str


class Ledger(Document):
    k: int
    rows: list[Row]
    totals: list[Total]
    benchmarks: list[Benchmark]
    alarms: list[Alarm]


class Queueing(Selection):
    """`POST reviews` gives a list of `Suspect`, the oddest first."""

    limit: int = Field(20, ge=1, le=1000)


class Suspect(Document):
    episode: str
    task: str
    seed: int
    checkpoint: str
    status: Status
    reward: float | None
    steps: int
    reasons: list[str]


class Review(Document):
    """`POST episodes/{id}/review` takes an episode off the queue. Only a `sound` one is still exported."""

    finding: Literal["sound", "hack", "grader-mistake"]
    note: str = Field("", max_length=2000, pattern=NO_NUL)


class Rescoring(Document):
    """`POST rescores` works through one batch, and gives `Rescored`."""

    patterns: Patterns = []
    everything: bool = Field(False, description="Also episodes whose task's version has not changed.")
    dry_run: bool = False
    after: str = Field("", max_length=16, description="The last reply's `more_after`.")


class Flip(Document):
    episode: str
    task: str
    seed: int
    checkpoint: str
    before: Status
    after: Status
    reasons: list[str]


class RewardChange(Document):
    episode: str
    task: str
    seed: int
    checkpoint: str
    before: float
    after: float


class Unscored(Document):
    episode: str
    task: str
    why: str


class Rescored(Document):
    regraded: int = 0
    flipped: list[Flip] = []
    rewards: list[RewardChange] = Field([], description="The changed rewards of continuous tasks.")
    invalidated: list[Unscored] = Field([], description="These need new rollouts.")
    skipped: list[Unscored] = Field([], description="These keep the score that they had.")
    more_after: str | None = None


class Pruning(Document):
    """`POST prunings` deletes traces, and keeps verdicts and scores. It gives `Pruned`."""

    days: float = Field(ge=0, le=36_500, description="Of episodes that ended longer ago than this.")


class Pruned(Document):
    traces: int
    bytes: int


class WorkflowCoverage(Document):
    workflow: str
    tasks: int
    played: int = Field(description="How many of them have a score.")
    rollouts: int
    pass_rate: float | None = Field(description="Without continuous tasks.")


class Coverage(Document):
    workflows: list[WorkflowCoverage]
    untraced: list[str] = Field(description="Tasks whose solution has not been played here at this version.")
    pages: int
    services: int
    unexercised_pages: list[str]
    unexercised_services: list[str]


class Exporting(Document):
    """`POST exports` streams JSON lines."""

    format: Literal["sft", "groups", "pairs"]
    partition: Partition = "train"
    patterns: Patterns = []
    checkpoint: Label | None = None
    lineage: Label | None = None
    images: bool = False
