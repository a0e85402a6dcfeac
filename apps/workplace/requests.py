"""The request that the workplace's views receive."""

from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from apps.workplace.models import Staff


class DeskRequest(HttpRequest):
    staff: Staff
    skin: str
    page_token: str
    """Every write sends this back, as the `X-Page-Token` header or the `page_token` field."""
    htmx: HtmxDetails
