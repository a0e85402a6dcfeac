"""The four looks. Colour and density are tokens in static/css/tokens.css; the rest is here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from django.http import HttpRequest

Item = TypeVar("Item")

_DEAL = re.compile(
    r"\b(?:([Aa]) )?([Dd])eal(s?)\b(?! with (?:it|them|this|these|that|each|all|what\w*)\b)"
)  # Not the verb.


def _opportunity(match: re.Match[str]) -> str:
    article, initial, plural = match.groups()
    word = ("O" if initial == "D" else "o") + ("pportunities" if plural else "pportunity")
    return f"{article}n {word}" if article else word


@dataclass(frozen=True)
class Skin:
    name: str
    navigation: Literal["top", "side", "rail"]
    field_order: Literal["declared", "columns", "reversed", "rotated"]
    says_opportunity: bool

    def words(self, label: str) -> str:
        """One of our own labels in this skin's vocabulary. Never pass it what a user wrote."""
        return _DEAL.sub(_opportunity, label) if self.says_opportunity else label

    def arrange(self, fields: Sequence[Item]) -> list[Item]:
        """A section's fields in this skin's order. The first stays first, as it names the record."""
        first, rest = list(fields[:1]), list(fields[1:])
        half = len(rest) // 2
        orders = {
            "declared": rest,
            "columns": rest[1::2] + rest[::2],
            "reversed": rest[::-1],
            "rotated": rest[half:] + rest[:half],
        }
        return first + orders[self.field_order]


SKINS = {
    skin.name: skin
    for skin in (
        Skin("harbor", "top", "declared", says_opportunity=False),
        Skin("slate", "side", "columns", says_opportunity=True),
        Skin("meadow", "top", "rotated", says_opportunity=True),
        Skin("ember", "rail", "reversed", says_opportunity=False),
    )
}


def skin_of(request: HttpRequest) -> Skin:
    return SKINS.get(getattr(request, "skin", ""), SKINS["harbor"])
