"""A week's decisions in the territory, on its page and with its tools."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from deskgym.spec.actions import Action, Call, Click, Fill, Scope, Select, Wait
from deskgym.territory import WEEK_MINUTES

Decisions = Mapping[str, Any]
_LABELS = {"quotes": "Price for", "orders": "Order of", "campaigns": "Campaign for"}


def on_the_page(weeks: Iterable[Decisions]) -> Iterator[Action]:
    """From any page."""
    yield Click(role="link", name="Territory", within=Scope(role="navigation", name="Main"))
    for made in weeks:
        for kind, label in _LABELS.items():
            for name, amount in made.get(kind, {}).items():
                yield Fill(role="textbox", name=f"{label} {name}", text=str(amount))
        for name in made.get("visits", ()):
            yield Click(role="checkbox", name=f"Visit {name}")
        for name, remedy in made.get("answers", {}).items():
            yield Select(role="combobox", name=f"Answer to {name}", option=remedy.capitalize())
        yield Click(role="button", name="Carry out and wait a week")


def with_tools(weeks: Iterable[Decisions]) -> Iterator[Action]:
    for made in weeks:
        yield Call(tool="get_territory")
        yield Call(tool="manage_territory", arguments=dict(made))
        yield Wait(minutes=WEEK_MINUTES)
