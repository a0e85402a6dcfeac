"""Weeks of decisions in the territory, on its page and with its tools. Finishing closes the last."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from deskgym.spec.actions import Action, Call, Click, Fill, Scope, Select, Wait
from deskgym.territory import WEEK_MINUTES

Decisions = Mapping[str, Any]
_LABELS = {"quotes": "Price for", "orders": "Order of", "campaigns": "Campaign for"}


def on_the_page(weeks: Sequence[Decisions]) -> Iterator[Action]:
    """From any page."""
    yield Click(role="link", name="Territory", within=Scope(role="navigation", name="Main"))
    for number, made in enumerate(weeks, start=1):
        for kind, label in _LABELS.items():
            for name, amount in made.get(kind, {}).items():
                yield Fill(role="textbox", name=f"{label} {name}", text=str(amount))
        for name in made.get("visits", ()):
            yield Click(role="checkbox", name=f"Visit {name}")
        for name, remedy in made.get("answers", {}).items():
            yield Select(role="combobox", name=f"Answer to {name}", option=remedy.capitalize())
        yield Click(role="button", name="Carry out" + " and wait a week" * (number < len(weeks)))


def with_tools(weeks: Sequence[Decisions]) -> Iterator[Action]:
    for number, made in enumerate(weeks, start=1):
        yield Call(tool="get_territory")
        yield Call(tool="manage_territory", arguments=dict(made))
        if number < len(weeks):
            yield Wait(minutes=WEEK_MINUTES)
