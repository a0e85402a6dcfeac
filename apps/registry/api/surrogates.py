"""Routes for the cheap models that stand in for a judge, or for a real outcome."""

from typing import Any

from rest_framework.request import Request

from apps.registry.api.plumbing import STAFF, many, route
from apps.registry.surrogates import finding, sources, status
from deskgym.spec import surrogates as spec

Surrogates, AwaitedList = many("Surrogates", spec.Surrogate), many("AwaitedList", spec.Awaited)


@route("GET", Surrogates, roles=STAFF)
def list_surrogates(request: Request) -> Any:
    """Where each surrogate scores, how well it agrees, and when it stepped aside."""
    return Surrogates(status.every())


@route("POST", spec.Surrogate, spec.Fitting)
def fit_surrogate(body: spec.Fitting, name: str) -> spec.Surrogate:
    """Make a surrogate, or fit it again. It scores only what it has earned on held-back texts."""
    return status.of(sources.fit(name, body))


@route("GET", AwaitedList)
def awaited_outcomes(request: Request, name: str) -> Any:
    """The writing that was drawn for a check, and has no real outcome yet."""
    return AwaitedList(status.awaited(sources.awaiting(name)))


@route("POST", spec.Receipt, spec.Outcomes)
def add_outcomes(body: spec.Outcomes, name: str) -> spec.Receipt:
    """Hand in real outcomes. They may make the surrogate step aside, or bring it back."""
    skipped = sources.hand_in(name, body)
    now = status.of(finding.named(name))
    return spec.Receipt(taken=len(body.outcomes) - len(skipped), skipped=skipped, surrogate=now)
