"""Routes that test graders and judges."""

from rest_framework.request import Request

from apps.registry import auditing, calibrating
from apps.registry.api.episodes import find
from apps.registry.api.plumbing import STAFF, route
from deskgym.spec.audit import Audit
from deskgym.spec.base import Document
from deskgym.spec.calibration import Calibration, Labels, NewCalibration


@route("POST", Audit, roles=STAFF)
def audit(request: Request, id: str) -> Audit:
    """Derive probes from this finished episode, which played its task's reference, and grade each."""
    return auditing.audit(find(id))


@route("GET", Labels, roles=["reviewer"])
def labels(request: Request) -> Labels:
    """The model-labelled judgements that ship, and the criteria that a label can name."""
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
