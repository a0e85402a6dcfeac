"""Moves for duplicate warnings and merges."""

from collections.abc import Sequence

from apps.workplace.models import Row
from apps.workplace.objects.declaration import declared
from deskgym.spec.actions import Action, Click, Scope
from seeds.moves import tools
from seeds.moves.records import look_up, menu_item, save


def save_anyway() -> list[Action]:
    """After a save that was met with a warning."""
    return save("Save anyway")


def merge(survivor: Row, losers: Sequence[Row], **take: Row) -> list[Action]:
    """On the survivor's page. `phone=loser` takes that loser's phone, which must differ from the rest."""
    actions = menu_item("Merge")
    for loser in losers:
        actions += look_up("Merge with", loser)
    actions += save("Next")
    for name, source in take.items():
        row = Scope(role="row", containing=f"{declared(survivor).attributes[name].label} 1:")
        actions.append(Click(role="radio", within=row, nth=1 + list(losers).index(source)))
    return [*actions, *save("Merge")]


def merge_by_tool(survivor: Row, losers: Sequence[Row], **take: Row) -> list[Action]:
    taken = [f"{name}:{source.pk}" for name, source in take.items()]
    found = [action for each in (survivor, *losers) for action in tools.look_up(each)]
    merged = {"object": declared(survivor).slug, "survivor": survivor, "losers": losers, "take": taken}
    return [*found, *tools.call("merge_records", **merged)]
