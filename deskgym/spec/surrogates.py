"""A surrogate: a cheap model that stands in for a judge, or for an outcome that comes late."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from deskgym.spec.base import Document
from deskgym.spec.calibration import MAX_LABELS, Estimate
from deskgym.spec.control import Label

PREFIX = "surrogate:"
NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,59}"
SHARE, THRESHOLD = 0.1, 0.7


class Outcome(Document):
    """Something that was really sent, and whether it went well."""

    text: str = Field(min_length=1, max_length=50_000)
    outcome: bool


class Fitting(Document):
    """`POST surrogates/{name}/fit` gives a `Surrogate`. What is left out stays as it was."""

    labels: Annotated[list[Outcome], Field(min_length=1, max_length=MAX_LABELS)] | None = Field(
        None, description="In place of any given before. With none, a new one learns from its judge."
    )
    judge: Label | None = Field(None, description="The real one. Else the server's own.")
    share: float | None = Field(None, ge=0.01, le=1, description=f"That is checked. At first {SHARE}.")
    threshold: float | None = Field(None, gt=0.5, le=0.9, description=f"At first {THRESHOLD}.")


class Outcomes(Document):
    """`POST surrogates/{name}/outcomes` gives a `Receipt`."""

    outcomes: dict[Label, bool] = Field(min_length=1, max_length=MAX_LABELS, description="By episode.")


class Awaited(Document):
    """`GET surrogates/{name}/waiting` lists the writing that was drawn for a check, the oldest first."""

    episode: str
    text: str


class Rates(Document):
    """Agreement is the lower of the two, so a constant guess has none. Intervals are 95%."""

    met: Estimate | None = Field(description="Of the texts that were really good, the share that it passed.")
    unmet: Estimate | None = Field(description="Of the others, the share that it caught.")
    texts: int


class Standing(Document):
    criterion: str = Field(description="A criterion's id, or `outcome`.")
    scoring: bool
    reason: str = Field(description="Why it stands aside, if it does.")
    fit: int = Field(description="How many of its fits have earned their place.")
    labels: int
    held_back: Rates | None = Field(description="At the last attempt to fit it, on texts left out.")
    checked: Rates | None = Field(description="On its latest checks, while it is scoring.")


class Drift(Document):
    criterion: str
    lineage: str
    before: str = Field(description="The checkpoint of the first check that counted.")
    after: str
    text: str
    at: datetime


class Surrogate(Document):
    """`GET surrogates` lists them."""

    name: str
    source: Literal["judge", "outcomes"]
    judge: str
    share: float
    threshold: float
    criteria: list[Standing]
    waiting: int = Field(description="Checks whose real outcome has not been handed in.")
    drifts: list[Drift] = Field(description="The latest times that it stepped aside, the newest first.")


class Receipt(Document):
    taken: int
    skipped: list[str] = Field(description="Episodes that were not drawn for a check.")
    surrogate: Surrogate
