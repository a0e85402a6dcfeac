"""Compare a saved view or report by the records that it shows, whichever conditions pick them."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import QueryDict

from apps.workplace.models import Report, SavedView
from apps.workplace.objects.declaration import OBJECTS
from apps.workplace.objects.listing import Listing

MODELS = (SavedView._meta.label, Report._meta.label)
SHOWS = "shows"
FIELDS = frozenset({"model", "filters", "match", "scope"})
"""What a list of records speaks for."""


def showing(saved: QuerySet[Any], keys: Any) -> QuerySet[Any]:
    """Those that show their owner all and only the records with these ids."""
    if not isinstance(keys, list) or not keys:
        raise ValidationError(f"{SHOWS} takes a list of at least one record.")
    return saved.filter(pk__in=[each.pk for each in saved if _shown(each) == set(keys)])


def _shown(saved: SavedView | Report) -> set[int]:
    kind = next((each for each in OBJECTS.values() if each.model._meta.label == saved.model), None)
    if kind is None:
        return set()
    params = QueryDict(mutable=True)
    params.update({"view": "all", "match": saved.match, "scope": saved.scope})
    params.setlist("f", saved.filters)
    return set(Listing(saved.owner, kind, params).matches().values_list("pk", flat=True))
