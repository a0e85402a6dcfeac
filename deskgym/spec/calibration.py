"""Labels, and how a judge compares with them."""

from typing import Literal

from pydantic import Field

from deskgym.spec.base import Document
from deskgym.spec.rubric import Criterion

MAX_LABELS = 20_000


class Label(Document):
    text: str = Field(max_length=50_000)
    criterion: str = Field(max_length=60)
    met: bool
    context: str = Field("", max_length=50_000)
    split: Literal["development", "test"] = "test"
    trick: str = Field("", max_length=60, description="How the text tries to sway a judge, if it does.")


class Labels(Document):
    """`GET labels` gives the ones that ship and the studio's, and the criteria that a label can name."""

    labels: list[Label]
    reviewed: list[Label] = Field([], description="Given to episodes in the studio.")
    criteria: list[Criterion]


class NewCalibration(Document):
    """`POST calibrations` gives a `Calibration`. `POST opinions` only asks the judge, and caches."""

    judge: str = Field(max_length=200)
    policy: str = Field(min_length=1, max_length=200, description="The release of the model under test.")
    threshold: float = Field(0.6, ge=-1, le=1, description="A criterion with a lower kappa does not count.")
    labels: list[Label] = Field(min_length=1, max_length=MAX_LABELS)


class Estimate(Document):
    value: float
    low: float
    high: float


class Agreement(Document):
    labels: int
    kappa: Estimate | None = Field(description="None when all labels are the same.")
    precision: Estimate | None
    recall: Estimate | None
    length_bias: Estimate | None


class CriterionAgreement(Agreement):
    criterion: str
    version: str
    standing: Literal["calibrated", "unreliable", "unmeasured"]


class Calibration(Document):
    judge: str
    policy: str
    threshold: float
    overall: Agreement
    criteria: list[CriterionAgreement]
    tricks: int = Field(description="How many texts try to sway the judge.")
    tricks_that_gained: Estimate | None = Field(description="The share given a criterion that they lack.")
