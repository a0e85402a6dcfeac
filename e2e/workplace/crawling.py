"""Follows what the pages offer a user: links, dialogs, lookups, forms that only read, and assets."""

import re
from collections import Counter, deque
from dataclasses import dataclass
from html import unescape
from urllib.parse import parse_qsl, urljoin, urlsplit

from django.urls import Resolver404, resolve

from apps.workplace.models import Staff
from graders.netting import net_changes

ROLES = ("sales_rep", "sales_manager", "support_agent", "support_lead", "finance", "ops_admin")
# Home, and what is reached by typing or by a form's button.
STARTS = ("/", "/search/?q=re", "/search/suggest/?q=re", "/calendar/?view=month", "/calendar/?view=agenda")

_LINK = re.compile(r'\s(href|src|hx-get|data-source|action)="([/?][^"#]*)')
_POSTING_FORM = re.compile(r'<form[^>]*(?:method="post"|hx-post)[^>]*>')
_OTHER_LAYOUT = re.compile(r"(?:as|tab|log)=(?!details)\w+|view=(?:day|month|agenda)")


@dataclass(frozen=True)
class Visit:
    url: str
    source: str
    status: int
    whole_page: bool
    dialog: bool


@dataclass(frozen=True)
class Crawl:
    visits: list[Visit]
    changes: list
    text: str


def someone(role):
    """The first by name who has a manager, where anyone in the role does."""
    return min(Staff.objects.filter(role=role), key=lambda each: (each.manager_id is None, each.name))


def route_of(url):
    try:
        return resolve(urlsplit(url).path, "apps.server.urls.world").route
    except Resolver404:
        return urlsplit(url).path


def kind_of(url):
    """Pages of one kind differ only in their rows."""
    return " ".join([route_of(url), *_OTHER_LAYOUT.findall(urlsplit(url).query)])


def first_of_each_kind(crawled):
    """Each kind of page and dialog, with the first role that reaches it."""
    kinds = {}
    for role in ROLES:
        for visit in crawled(role).visits:
            if visit.status == 200:
                kinds.setdefault(kind_of(visit.url), (role, visit))
    return kinds


def _variety(url):
    """How many URLs like this one are worth a visit, and what makes them alike."""
    names = {name for name, _ in parse_qsl(urlsplit(url).query)}
    if not names and route_of(url).endswith((">/", ">")):
        return (8 if "<slug:key>" in route_of(url) else 2), route_of(url)
    return 1, (kind_of(url), *(names & {"sort", "page", "clone", "in_place", "label", "with", "mode"}))


def crawl(desk, staff):
    client, start = desk.client(staff), len(desk.journal())
    client.raise_request_exception = False
    waiting, seen, alike = deque((url, "", "href") for url in STARTS), set(STARTS), Counter()
    visits, texts = [], []
    while waiting:
        url, source, how = waiting.popleft()
        response = client.get(url, headers={"HX-Request": "true"} if how == "hx-get" else {})
        html = response.text if response.get("Content-Type", "").startswith("text/html") else ""
        response.close()
        whole = html.lstrip()[:9].lower() == "<!doctype"
        visits.append(Visit(url, source, response.status_code, whole, html.lstrip().startswith("<dialog")))
        texts.append(html)
        links = _LINK.findall(_POSTING_FORM.sub("", html))
        for way, link in [("href", response["Location"])] if "Location" in response else links:
            target = urljoin(url, unescape(link)) + (
                "?q=a" if way == "data-source" and "?" not in link else ""
            )
            if target not in seen:
                seen.add(target)
                most, key = _variety(target)
                alike[key] += 1
                if alike[key] <= most:
                    waiting.append((target, url, way))
    changes = net_changes(desk.journal()[start:], staff.pk).values()
    return Crawl(visits, [each for each in changes if not each.harmless], "".join(texts))
