"""Moves in the wiki."""

from apps.policies.models import Policy
from deskgym.spec.actions import Action, Click, Scope


def read(page: Policy) -> list[Action]:
    """From any page."""
    return [
        Click(role="link", name="Policies", within=Scope(role="navigation", name="Main")),
        Click(role="link", name=page.title, within=Scope(role="table", name="Pages")),
    ]
