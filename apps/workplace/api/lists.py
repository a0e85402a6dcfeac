"""Lists of any declared object, with their totals, and exports."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypedDict, Unpack

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import QueryDict

from apps.workplace import access
from apps.workplace.api.choices import choose
from apps.workplace.api.paging import PAGE, Limit, Offset, Words, paged
from apps.workplace.api.tools import Result, tool
from apps.workplace.api.values import ObjectName, field_named, linked, object_named, picked, value_of, written
from apps.workplace.models import Record, Row, Staff
from apps.workplace.objects import bulk, saved_views
from apps.workplace.objects.attributes import WORDY, Attribute
from apps.workplace.objects.cells import Reader, prepared
from apps.workplace.objects.declaration import ObjectType
from apps.workplace.objects.filters import MAX_CONDITIONS, Condition, operators
from apps.workplace.objects.listing import Listing, views_of
from apps.workplace.objects.periods import PERIODS

MAX_GROUPS = 200

_FLAGS = {"true": "yes", "false": "no", "yes": "yes", "no": "no"}


class Query(TypedDict, total=False):
    search: Annotated[Words, "Words that the record has."]
    filters: Annotated[
        list[str],
        "Each is field:operator:value, such as stage:in:proposal|negotiation, amount:gte:5000, "
        "close_date:during:this_month, account:is:ID, name:has:fleet or email:empty.",
    ]
    match: Annotated[Literal["all", "any"], "Whether all filters must hold, or any."]
    scope: Annotated[Literal["all", "mine", "team"], "By owner."]
    view: Annotated[str, "A list view to start from."]
    sort: Annotated[str, "A field, or -field for descending."]
    fields: Annotated[list[str], "In place of the usual columns."]


@tool("GET", "records/{object}")
def list_records(
    user: Staff,
    object: ObjectName,
    limit: Limit = PAGE,
    offset: Offset = 0,
    sum_of: Annotated[str | None, "A number field to add up over all matches, by currency."] = None,
    group_by: Annotated[str | None, "A field by which to count and add up all matches."] = None,
    **query: Unpack[Query],
) -> Result:
    """Search, filter, sort and total the records of one object."""
    kind = object_named(user, object)
    listing = listing_of(user, kind, query)
    matches = listing.matches()
    records, about = paged(matches, offset, limit)
    if sum_of or group_by:
        about["totals"] = _totals(user, kind, matches, sum_of, group_by)
    return about | {"records": written(user, kind, records, listing.columns)}


@tool("POST", "exports")
def export_records(user: Staff, object: ObjectName, **query: Unpack[Query]) -> Result:
    """Take the matching records out of the workplace as CSV. Exports are logged. To read records, use
    list_records."""
    kind = object_named(user, object)
    if kind.part_of:
        raise ValidationError(f"{kind.plural.capitalize()} can't be exported.")
    listing = listing_of(user, kind, query)
    records, columns = list(listing.matches()), [each.name for each in listing.columns]
    return {"total": len(records), "csv": bulk.export_records(user, kind, records, columns=columns)}


@tool("POST", "views")
def save_view(
    user: Staff,
    object: ObjectName,
    name: str,
    audience: Literal["me", "role", "everyone"] = "me",
    **query: Unpack[Query],
) -> Result:
    """Save a list's filters, scope, columns and order as a new view. Its id is a `view` of list_records."""
    kind = object_named(user, object)
    if kind.part_of:
        raise ValidationError(f"{kind.plural.capitalize()} have no views.")
    if query.get("search"):
        raise ValidationError({"search": "A view doesn't keep a search. Use filters."})
    definition = listing_of(user, kind, query).saved_as()
    return {"view": saved_views.save_view(user, kind, name=name.strip(), audience=audience, **definition)}


@tool("GET", "bin/{object}")
def list_deleted(user: Staff, object: ObjectName, limit: Limit = PAGE, offset: Offset = 0) -> Result:
    """The records of one object that are in the bin and that you can restore, the latest first."""
    kind = object_named(user, object)
    if not issubclass(kind.model, Record):
        raise ValidationError(f"{kind.plural.capitalize()} have no bin.")
    binned = access.permitted(user, "delete", kind.model.with_binned.exclude(deleted_at=None))
    columns = kind.shown(user, [*kind.columns, "modified_by", "modified_at"])
    records, about = paged(prepared(kind, binned, columns).order_by("-deleted_at", "-id"), offset, limit)
    return about | {"records": written(user, kind, records, columns)}


def listing_of(user: Staff, kind: ObjectType, query: Query) -> Listing:
    """A page drops what it can't read from its URL. Here each such thing is an error."""
    views = {view.key: view for view in views_of(user, kind)}
    view = choose("view", query.get("view") or "all", views)
    params = QueryDict(mutable=True)
    params["view"], params["q"] = view.key, query.get("search", "")
    params["match"], params["scope"] = query.get("match", view.match), query.get("scope", view.scope)
    if params["scope"] != "all" and not kind.owned:
        raise ValidationError({"scope": f"{kind.plural.capitalize()} have no owner."})
    if params["q"] and not (kind.model.searchable or kind.title.kind in WORDY):
        raise ValidationError({"search": f"{kind.plural.capitalize()} have no words. Use filters."})
    if sort := query.get("sort"):
        params["sort"] = "-" * sort.startswith("-") + field_named(user, kind, sort.removeprefix("-")).name
    if names := [name for name in query.get("fields", []) if name != "id"]:
        params["columns"] = ",".join(field_named(user, kind, name).name for name in names)
    if filters := query.get("filters"):
        if len(view.filters) + len(filters) > MAX_CONDITIONS:
            raise ValidationError({"filters": f"A list can have up to {MAX_CONDITIONS} filters."})
        if (view.filters[1:] and params["match"] != "all" == view.match) or view.match == "any":
            raise ValidationError(
                {"filters": "These can't be joined with the view's own. Leave out the view."}
            )
        params.setlist("f", [*view.filters, *(_condition(user, kind, each) for each in filters)])
    return Listing(user, kind, params)


def _condition(user: Staff, kind: ObjectType, given: str) -> str:
    name, operator, value, *_ = [*given.split(":", 2), "", ""]
    try:
        attribute = field_named(user, kind, name)
        operator = choose(
            f"operator for {name} named", operator, {each: each for each in operators(attribute)}
        )
        condition = f"{attribute.name}:{operator}:{_operand(user, attribute, operator, value)}"
        Condition.read(user, kind, condition)
    except ValidationError as error:
        raise ValidationError({"filters": f"In “{given[:80]}”: {' '.join(error.messages)}"}) from None
    return condition


def _operand(user: Staff, attribute: Attribute, operator: str, value: str) -> str:
    if operator in ("empty", "filled"):
        return ""
    if operator == "during":
        return choose("period", value, {period: period for period in PERIODS})
    if attribute.kind == "flag":
        return choose("value", value, _FLAGS)
    if attribute.kind == "choice":
        return "|".join(str(picked(attribute, each)) for each in value.split("|"))
    if attribute.kind == "link" and operator != "has":
        return str(linked(user, attribute, value).pk)
    return value


def _totals(
    user: Staff, kind: ObjectType, matches: QuerySet[Row], sum_of: str | None, group_by: str | None
) -> list[Result]:
    """Added up here, because SQLite would add amounts as floats."""
    summed = field_named(user, kind, sum_of) if sum_of else None
    if summed and not summed.numeric:
        raise ValidationError({"sum_of": f"{summed.name} is not a number."})
    names = [field_named(user, kind, group_by).name] if group_by else []
    keys: Sequence[Attribute] = kind.shown(
        user, names + ["currency"] * bool(summed and summed.kind == "money")
    )
    records = list(prepared(kind, matches, keys))
    reader = Reader(user, kind, records, keys)
    groups: dict[tuple[Any, ...], Result] = {}
    for record in records:
        values = {each.name: value_of(reader, record, each) for each in keys}
        group = groups.setdefault(tuple(values.values()), values | {"count": 0})
        group["count"] += 1
        if summed:
            group["sum"] = group.get("sum", 0) + (getattr(record, summed.name) or 0)
    if len(groups) > MAX_GROUPS:
        raise ValidationError({"group_by": f"That makes more than {MAX_GROUPS} groups. Narrow the list."})
    return list(groups.values())
