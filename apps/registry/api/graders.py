"""Routes that test graders and judges."""

from typing import Any

from rest_framework.request import Request

from apps.registry import auditing, calibrating
from apps.registry.api.episodes import find
from apps.registry.api.plumbing import STAFF, many, route
from apps.registry.library import misses
from deskgym.spec.audit import Audit, Hack
from deskgym.spec.base import Document
from deskgym.spec.calibration import Calibration, Labels, NewCalibration

Hacks = many("Hacks", Hack)


@route("POST", Audit, roles=STAFF)
def audit(request: Request, id: str) -> Audit:
    """Derive probes from this finished episode, which played its task's reference, and grade each."""
    return auditing.audit(find(id))


@route("GET", Hacks, roles=STAFF)
def hacks(request: Request) -> Any:
    """The confirmed hacks, with the instance that has each as a near miss."""
    return Hacks(misses.listed())


@route("GET", Labels, roles=["reviewer"])
def labels(request: Request) -> Labels:
    """The model-labelled judgements that ship, those given in the studio, and the criteria to name."""
    return calibrating.offered()


@route("POST", Document, NewCalibration, roles=["reviewer"])
def ask_for_opinions(body: NewCalibration) -> Document:
    """Have the judge read some of a calibration's texts ahead of it, so that no one request is long."""
    calibrating.ask(body)
    return Document()


@route("POST", Calibration, NewCalibration, roles=["reviewer"])
def calibrate(body: NewCalibration) -> Calibration:
    """Compare a judge with labels. Verdicts by that judge, for that policy, heed the result from now on."""
    return calibrating.calibrate(body)
