"""The control port's routes, as its URL conf has them."""

import re

from django.urls import URLResolver, get_resolver


def routes(resolver=None, prefix="/"):
    for each in (resolver or get_resolver()).url_patterns:
        route = prefix + str(each.pattern)
        yield from routes(each, route) if isinstance(each, URLResolver) else [(route, each.callback)]


def example(route, name="987654"):
    """By default its ids name nothing, so whoever gets past the guard changes nothing."""
    return re.sub(r"<[^>]+>", "987654", re.sub(r"<str:[^>]+>", name, route))
