"""`{% load charts %}`: shares and rewards, as words and as places on an axis."""

from django import template

from deskgym.runs import means

register = template.Library()
register.filter(means.signed)


@register.filter
def measures(components: dict[str, float]) -> list[tuple[str, str]]:
    return [*means.measures(components).items()]


@register.filter
def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


@register.filter
def along(share: float) -> str:
    """From an axis's start. A kappa can be negative, and then stands at zero."""
    return f"{max(share, 0):.2%}"


@register.filter
def down(share: float) -> str:
    return along(1 - share)


@register.filter
def of(part: int, whole: int) -> float:
    return part / whole if whole else 0


@register.filter
def less(share: float, other: float) -> float:
    return share - other
