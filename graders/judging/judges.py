"""What a judge is, and how its name picks one."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Protocol

from deskgym.spec.base import unknown
from deskgym.spec.rubric import Criterion
from graders.judging.material import Material

FORMS = ("openai:MODEL", "local", "local:MODEL", "surrogate:NAME", "none")
LOCAL_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"


class Opinion(NamedTuple):
    met: bool
    reason: str


class JudgeFailed(Exception):
    """An outage. It is never a score."""


class UnknownJudge(ValueError):
    pass


class Judge(Protocol):
    model: str
    identity: str
    """Its name and the version of its method. Opinions and calibrations belong to this."""

    def opinions(self, material: Material, criteria: Sequence[Criterion]) -> list[Opinion]: ...


@cache
def named(name: str) -> Judge:
    kind, _, model = name.partition(":")
    if kind == "openai" and model.strip():
        from graders.judging.endpoint import Endpoint

        return Endpoint(model)
    if kind == "local":
        from graders.judging.classifier import Classifier

        return Classifier(model or LOCAL_MODEL)
    if kind == "surrogate":
        raise UnknownJudge("This takes a real judge, and not a surrogate: openai:MODEL or local.")
    raise UnknownJudge(f"{unknown('judge', name, FORMS)} The choices are {', '.join(FORMS)}.")
