"""A run that lists its rollouts in advance, so that it can be shared out, watched and resumed."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, field_validator

from deskgym.spec.base import Document
from deskgym.spec.control import NO_NUL, Label, NewRun, Reward, Seed, Usage, sound_reward
from deskgym.spec.task import Mode
from deskgym.spec.verdict import Verdict

MAX_ROLLOUTS = 100_000
QUEUE, JOB = "rollouts", "deskgym.rollout"
"""Of Celery. A job names a run and no rollout, so one that is lost or comes twice does no harm."""

Remark = Annotated[str, Field(max_length=2000, pattern=NO_NUL)]


class Settings(Document):
    """How each rollout is played, wherever that is."""

    agent: str = Field("", max_length=10_000, pattern=NO_NUL)
    screenshots: bool = Field(False, description="Whether a model is sent them.")
    sight: Literal["tree", "screenshot", "both", "marks", "none"] = "tree"
    seconds: float = Field(600, gt=0, lt=1e7)
    retries: int = Field(0, ge=0, le=100)
    lease: int = Field(600, ge=1, le=7 * 86_400)
    mode: Mode = "browser"
    voice: Label | None = None
    company: Label | None = None
    reward: Reward = "sparse"
    judge: Label | None = None
    policy: Label = ""
    self_judging: bool = False

    _sound_reward = field_validator("reward", mode="before")(sound_reward)


class Planned(Document):
    task: Label
    version: str = Field(max_length=32, pattern=NO_NUL)
    seed: Seed
    number: int = Field(0, ge=0, lt=2**31, description="Among the rollouts of this task and seed.")


class NewPlan(NewRun):
    """`POST plans` gives a `Status`."""

    settings: Settings
    rollouts: list[Planned] = Field(max_length=MAX_ROLLOUTS)
    distributed: bool = Field(False, description="Workers play it. Only an admin may have them run an agent.")


class Status(Document):
    """`GET plans/{id}`. Each rollout is in one of the five counts."""

    id: str
    checkpoint: str
    settings: Settings
    distributed: bool
    queued: bool = Field(description="Its rollouts go to the workers behind this server's broker.")
    cancelled: bool
    created_at: datetime
    waiting: int = 0
    playing: int = 0
    passed: int = 0
    failed: int = 0
    errored: int = 0

    @property
    def ended(self) -> int:
        return self.passed + self.failed + self.errored

    @property
    def total(self) -> int:
        return self.ended + self.waiting + self.playing

    @property
    def over(self) -> bool:
        return self.cancelled or self.ended == self.total


class Claim(Planned):
    """`POST plans/{id}/claims` gives one or none. Start its episode with `rollout` set to `place`."""

    place: int
    attempt: int


class Release(Document):
    """`POST plans/{id}/claims/{place}`, when a claim has been played or could not be."""

    attempt: int
    seconds: float = Field(0, ge=0, lt=1e9)
    note: Remark = ""
    error: Remark = ""


class Ended(Planned):
    """`GET plans/{id}/rollouts` lists them in order, a page at a time."""

    place: int
    episode: str | None
    instance: str = ""
    prompt: str = ""
    steps: int = 0
    seconds: float
    usage: Usage = Usage()
    note: str
    verdict: Verdict
