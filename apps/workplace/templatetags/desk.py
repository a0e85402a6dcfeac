"""`{% load desk %}`: icons, avatars, formats and the skin's words."""

import zlib
from collections.abc import Callable
from functools import wraps
from typing import Any

from django import template
from django.template.context import RequestContext
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from apps.workplace import clock, formats, icons
from apps.workplace.extensions import BarItem, registered
from apps.workplace.navigation import APP_COOKIE, navigation
from apps.workplace.panels import drawn
from apps.workplace.skins import skin_of

AVATAR_TONES = ("blue", "teal", "green", "amber", "orange", "pink", "purple", "indigo")

register = template.Library()


@register.simple_tag
def icon(name: str, size: int | str = 16) -> SafeString:
    return icons.svg(name, int(size))


@register.simple_tag
def tile(name: str, tone: str = "blue", large: bool = False) -> SafeString:
    return format_html('<span class="tile tone-{}{}">{}</span>', tone, " large" * large, icons.svg(name))


@register.simple_tag
def avatar(name: object, large: object = False) -> SafeString:
    """Initials on a colour that the name decides. The name stands beside it, so it is out of the tree."""
    parts = str(name).split() or ["?"]
    return format_html(
        '<span class="avatar tone-{}{}" data-initials="{}" aria-hidden="true"></span>',
        AVATAR_TONES[zlib.crc32(str(name).encode()) % len(AVATAR_TONES)],
        " large" if large else "",
        (parts[0][0] + (parts[-1][0] if parts[1:] else "")).upper(),
    )


@register.simple_tag
def request_attrs(dialog: str = "", post: str = "", confirm: str = "") -> SafeString:
    """The htmx attributes of a button that opens a dialog, or that POSTs."""
    attrs = {}
    if dialog:
        attrs = {"get": dialog, "target": "#dialogs", "swap": "beforeend", "sync": "this:drop"}
    elif post:
        attrs = {"post": post, "swap": "none", "sync": "this:drop", "confirm": confirm}
    return format_html_join("", ' hx-{}="{}"', ((name, value) for name, value in attrs.items() if value))


@register.simple_tag(takes_context=True)
def words(context: RequestContext, label: str) -> str:
    return skin_of(context.request).words(str(label))


@register.simple_tag(takes_context=True)
def shell(context: RequestContext) -> dict[str, Any]:
    request = context.request
    staff = getattr(request, "staff", None)
    if staff is None:
        return {"skin": skin_of(request)}
    return {
        "skin": skin_of(request),
        "now": clock.now(),
        "today": clock.today(),
        "beside_clock": drawn(request, registered(BarItem)),
        "unread": staff.notifications.filter(read=False).count(),
        "navigation": navigation(staff, request.path, request.COOKIES.get(APP_COOKIE, "")),
    }


def _blank_for_none(write: Callable[..., str]) -> Callable[..., str]:
    @wraps(write)
    def blank_or_written(value: Any, *args: Any) -> str:
        return "" if value in (None, "") else write(value, *args)

    return blank_or_written


for _write in (formats.day, formats.clock_time, formats.moment, formats.number, formats.money):
    register.filter(_write.__name__, _blank_for_none(_write))
