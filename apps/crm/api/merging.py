"""Merging duplicates."""

from typing import Annotated, Literal

from apps.crm import merging
from apps.workplace import access
from apps.workplace.api.choices import choose
from apps.workplace.api.tools import Result, tool
from apps.workplace.api.values import object_named, shown
from apps.workplace.models import Staff
from apps.workplace.rights import ADMIN, SALES


@tool("POST", "merges", roles=SALES | ADMIN)
def merge_records(
    user: Staff,
    object: Literal["accounts", "contacts", "leads"],
    survivor: Annotated[int, "The id of the record to keep."],
    losers: Annotated[list[int], "One or two ids. These go to the bin."],
    take: Annotated[
        list[str] | None, "Each is field:id, for a value to take from that loser. The rest stay as they are."
    ] = None,
) -> Result:
    """Merge duplicates. Related records and opt-outs move to the survivor. It can't be undone."""
    model = object_named(user, object).model
    kept, *others = (access.fetch(user, model, key) for key in [survivor, *losers[: merging.MAX_MERGED]])
    by_key = {str(each.pk): each for each in (kept, *others)}
    pairs = (each.partition(":") for each in take or [])
    sources = {name: choose("merged record", key, by_key) for name, _, key in pairs}
    return shown(user, merging.merge(user, kept, others, take=sources))
