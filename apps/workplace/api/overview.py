"""Who the user is, what time it is, and the search across every app."""

from urllib.parse import parse_qsl, urlsplit

from apps.workplace import access, clock
from apps.workplace.api.paging import Limit, Words
from apps.workplace.api.tools import Result, tool
from apps.workplace.api.values import readable, shown
from apps.workplace.extensions import SearchSource, registered
from apps.workplace.fields import whole_numbers
from apps.workplace.models import Notification, Organization, Staff
from apps.workplace.views.shell import MAX_NOTIFICATIONS


@tool("GET", "me")
def get_context(user: Staff) -> Result:
    """Who you are, the date and time, your company, the objects that you can use and your notifications.
    Every time that a tool gives or takes is ISO 8601, in your own time zone unless it has an offset."""
    company = Organization.objects.get()
    return {
        "now": clock.now(),
        "weekday": f"{clock.today():%A}",
        "me": shown(user, user),
        "company": {"name": company.name, "domain": company.domain, "currency": company.currency},
        "objects": list(readable(user)),
        "notifications": [
            {"at": each.at, "text": each.text, "read": each.read, **reference(each.url)}
            for each in access.visible(user, Notification)[:MAX_NOTIFICATIONS]
        ],
    }


@tool("GET", "search")
def search(user: Staff, text: Words, limit: Limit = 5) -> Result:
    """Find records, people, mail, events and policies by their words. `limit` is for each kind."""
    return {
        "hits": [
            {"kind": source.label, **reference(hit.url), "name": hit.label, "detail": hit.detail}
            for source in registered(SearchSource)
            for hit in (source.find(user, text.strip(), limit) if text.strip() else [])
        ]
    }


def reference(url: str) -> Result:
    """What a page's address says about its subject, in the words that tools take."""
    address = urlsplit(url)
    if not (steps := address.path.strip("/").split("/"))[1:]:
        return {}
    found: Result = {"object": steps[0], "id": next(iter(whole_numbers(steps)), steps[1])}
    return found | {key: day for key, day in parse_qsl(address.query) if key == "on"}
