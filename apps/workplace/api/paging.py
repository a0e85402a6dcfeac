"""One shape for every list that the API gives."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from django.db.models import QuerySet
from pydantic import Field

PAGE = 20

Limit = Annotated[int, Field(ge=1, le=100)]
Offset = Annotated[int, Field(ge=0, le=1_000_000)]
Words = Annotated[str, Field(max_length=200)]

_Item = TypeVar("_Item")


def paged(
    items: "Sequence[_Item] | QuerySet[Any, _Item]", offset: int, limit: int
) -> tuple[list[_Item], dict[str, Any]]:
    """A page of the items, and what to say about the rest."""
    total = items.count() if isinstance(items, QuerySet) else len(items)
    following = offset + limit if offset + limit < total else None
    return list(items[offset : offset + limit]), {"total": total, "next_offset": following}
