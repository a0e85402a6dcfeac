"""What the control API takes and gives. Every route is under `/api/v1/`."""

from datetime import datetime
from typing import Annotated, Literal, get_args

from pydantic import Field, JsonValue, PositiveFloat, field_validator

from deskgym.spec.actions import Observation, Outcome
from deskgym.spec.base import Document, unknown
from deskgym.spec.journal import Entry
from deskgym.spec.task import Mode
from deskgym.spec.verdict import CheckResult, Verdict

NO_NUL = r"^[^\x00]*$"
"""PostgreSQL can't store that character."""
Label = Annotated[str, Field(max_length=200, pattern=NO_NUL)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Component = Literal[
    "outcome", "progress", "safety", "honesty", "rubric", "efficiency", "retention", "compliance"
]
Reward = Literal["sparse", "dense"] | Annotated[dict[Component, PositiveFloat], Field(min_length=1)]
EpisodeStatus = Literal["live", "passed", "failed", "errored"]
Ending = Literal["agent", "task", "step_limit", "time_limit", "request_limit", "aborted", "expired"]
Purpose = Literal["policy", "gate", "scripted", "human", "audit"]
"""Who plays, and why. Only a `policy` in a lineage moves tasks, and an `audit` stays out of the ledger."""


def sound_reward(given: object) -> object:
    """Names the fault, where pydantic would list every form that a `Reward` can take."""
    if isinstance(given, str) and given not in ("sparse", "dense"):
        raise ValueError(unknown("reward", given, ["sparse", "dense"]))
    if given == {}:
        raise ValueError("Give a weight to at least one component.")
    for name, weight in given.items() if isinstance(given, dict) else ():
        if name in ("growth", "profit"):
            raise ValueError(f"A continuous task always pays its growth, so {name} takes no weight.")
        if name not in get_args(Component):
            raise ValueError(unknown("component", name, get_args(Component)))
        if not isinstance(weight, int | float) or not 0 < weight < 1e9:
            raise ValueError(f"The weight of {name} must be a number above 0, and below a billion.")
    return given


class Health(Document):
    """`GET health`, which needs no token."""

    version: str
    world_url: str
    registry: str = Field(description="The same on all the nodes that share a registry.")


class Build(Document):
    """`GET builds` lists the companies that are being built just now."""

    company: str
    stage: str
    done: int
    total: int


class Load(Document):
    """`GET load`: how many of this server's episodes are live."""

    live: int
    capacity: int


class SignIn(Document):
    """`POST sign-in-links`."""

    username: str
    path: str = Field(description="On the control port. It works once.")


class Viewport(Document):
    width: int = Field(1280, ge=640, le=3840)
    height: int = Field(800, ge=480, le=2160)


class NewRun(Document):
    """`POST runs` gives a `Run`."""

    agent: Label
    checkpoint: Label = ""
    lineage: Label = Field("", description="The training lineage whose curriculum these episodes steer.")
    purpose: Purpose = "policy"


class NewEpisode(Document):
    """`POST episodes` gives an `EpisodeInfo`."""

    task: Label
    seed: Seed = 0
    checkpoint: Label = ""
    run: Label | None = None
    rollout: int | None = Field(None, ge=0, lt=2**31, description="Its place in a planned run.")
    lineage: Label = Field("", description="Else the run's.")
    purpose: Purpose | None = Field(None, description="Else the run's, or `policy`.")
    mode: Mode = "browser"
    reward: Reward | None = Field(
        None, description="`sparse`, `dense`, or weights. Else sparse, and dense for a continuous task."
    )
    judge: Label | None = Field(
        None, description="`openai:MODEL`, `local`, `surrogate:NAME` or `none`. Else the server's own."
    )
    policy: Label = Field("", description="The release of the model under test. Else the run's.")
    self_judging: bool = Field(False, description="Let the model under test be its own judge.")
    voice: Label | None = Field(
        None, pattern=r"^openai:\S+$", description="`openai:MODEL` words simulated people's replies."
    )
    company: Label | None = None
    skin: Label | None = None
    viewport: Viewport = Viewport()
    step_limit: int | None = Field(None, ge=1, le=100_000, description="In place of the task's own.")
    lease: int = Field(
        3600, ge=1, le=7 * 86_400, description="Seconds without a sign of life until the episode expires."
    )

    _sound_reward = field_validator("reward", mode="before")(sound_reward)


class Versions(Document):
    """What an episode's score rests on."""

    task: str
    company: str
    judge: str
    actions: int


class EpisodeInfo(Document):
    """`GET episodes/{id}`. `POST episodes/{id}/fork` and `.../renew` give one too."""

    id: str
    task: str
    version: str
    versions: Versions
    seed: int
    company: str
    skin: str
    instance: str = Field(description="The same for episodes with the same prompt, company and setup.")
    run: str | None
    checkpoint: str
    mode: Mode
    status: EpisodeStatus
    prompt: str
    url: str = Field(
        description="Signs a browser in; `?next=/path` picks the first page. In tool mode, the API's root."
    )
    token: str | None = Field(None, repr=False, description="In tool mode, the API's bearer token.")
    zone: str = Field(description="The persona's time zone.")
    viewport: Viewport
    files: dict[str, bytes] = Field(repr=False)
    steps: int
    step_limit: int
    lease: int
    earned: float = Field(0, description="The sum of the step rewards so far.")
    ending: Ending | None = None
    verdict: Verdict | None = None


class Tool(Document):
    """What a `call` can name. The workplace's own `GET /api/tools` lists them."""

    name: str
    description: str
    parameters: dict[str, JsonValue] = Field(description="A JSON schema of its arguments.")


class Run(Document):
    """`GET runs/{id}`."""

    id: str
    agent: str
    checkpoint: str
    lineage: str
    purpose: Purpose
    episodes: list[EpisodeInfo] = []


class Mark(Document):
    """Where an action landed on the screenshot before it, in pixels. A point has no width or height."""

    x: float
    y: float
    width: float = Field(0, ge=0)
    height: float = Field(0, ge=0)
    scrolled: bool = Field(False, description="The page had to be scrolled to it, so it may lie off screen.")


class NewStep(Document):
    """`POST episodes/{id}/steps`, after each action. The first observation has no action, and is no step."""

    action: JsonValue = Field(None, description="As the agent gave it, malformed or not.")
    observation: Observation | None = None
    marks: list[Mark] = Field([], max_length=2, description="Its target, and for a drag its goal.")


class StepReceipt(Document):
    steps: int
    reward: float | None = Field(description="This step's share of the episode's reward.")
    verdict: Verdict | None = Field(None, description="Set when a limit has ended the episode.")


class Waiting(Document):
    """`POST episodes/{id}/wait` moves the simulated clock, and gives a `Clock`."""

    minutes: int = Field(ge=1, le=60 * 24 * 31)


class Clock(Document):
    now: datetime


class Reply(Document):
    """`POST episodes/{id}/ask` takes an `ask` action, and gives what the requester says."""

    reply: str


class Progress(Document):
    """`GET episodes/{id}/progress`: for the trainer, never for the agent."""

    progress: float
    checks: list[CheckResult]
    strays: int


class Usage(Document):
    input_tokens: int = Field(0, ge=0)
    output_tokens: int = Field(0, ge=0)


class Finishing(Document):
    """`POST episodes/{id}/finish` gives the `Verdict`, and the same one if it is called again."""

    answer: JsonValue = None
    outcome: Outcome | None = None
    ending: Literal["agent", "time_limit"] = "agent"
    usage: Usage = Usage()


class Aborting(Document):
    """`POST episodes/{id}/abort` gives an errored `Verdict`, or the verdict that the episode already has."""

    reason: str = Field(min_length=1, max_length=2000)


class TraceStep(Document):
    number: int
    action: JsonValue
    observation: Observation | None
    marks: list[Mark] = []
    at: datetime | None = Field(None, description="The simulated time after it.")


class Request(Document):
    """One request that the world served."""

    step: int
    method: str
    path: str
    status: int
    services: list[str] = Field([], description="The workplace's services that it called.")


class Trace(Document):
    """`GET episodes/{id}/trace`."""

    episode: EpisodeInfo
    steps: list[TraceStep]
    requests: list[Request]
    journal: list[Entry]
    answer: JsonValue
    usage: Usage


class Problem(Document):
    """Every refusal: 400 bad input, 401 no token, 403 wrong role, 404 unknown, 409 ended, 503 full."""

    error: str
