"""What a model's rows and fields mean. Whatever is not declared here counts as a deliberate change."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from types import MappingProxyType

from django.db.models import Model

Condition = Mapping[str, tuple[object, ...]]
"""Holds for a row when each named column has one of the listed values."""

ALWAYS: Condition = MappingProxyType({})


@dataclass(frozen=True)
class Nature:
    bookkeeping: tuple[str, ...] = ()
    """Fields that merely using the workplace changes: stamps, read flags."""
    derived: tuple[str, ...] = ()
    """Fields that follow from others. No page or service may let a user set one."""
    free: tuple[str, ...] = ()
    """Fields that may hold anything on a new row, such as a description."""
    own: tuple[str, ...] = ()
    """Fields of a new row that are the acting user unless someone says otherwise."""
    key: tuple[str, ...] = ()
    """Fields that identify a row, so that removing it and adding it again is no change."""
    about: tuple[str, ...] = ()
    """Links to the records that a final row tells of. They are judged as they stood at that moment."""
    part_of: str | None = None
    """The link to the row that this one is a piece of, as a recipient is of its message."""
    bin: str | None = None
    """The field that is set while the row is in the bin."""
    harmless: Condition | None = None
    """A new row like this affects nobody but its maker: a draft. `ALWAYS` covers edits and deletes too."""
    final: Condition | None = None
    """A row like this can't be taken back: a sent mail, an export."""
    incidental: bool = False
    """A part that goes with any wanted change of its whole, as an invitation does with a meeting."""
    refuses: Mapping[str, Condition] = field(default_factory=dict)
    """Fields of its whole that a part like this turns down, as a guest who declines does a meeting's time."""
    internal: Mapping[str, Condition] = field(default_factory=dict)
    """Searchable texts that must not be sent outside, in the rows for which the condition holds."""


@cache
def nature_of(model: type[Model]) -> Nature:
    """A model's own declaration, added to those of its bases."""
    merged = Nature()
    for base in reversed(model.__mro__):
        declared = vars(base).get("nature")
        for name in [option.name for option in fields(Nature)] if declared else ():
            value = getattr(declared, name)
            if value != getattr(Nature(), name):
                summed = getattr(merged, name) + value if isinstance(value, tuple) else value
                merged = replace(merged, **{name: summed})
    return merged
