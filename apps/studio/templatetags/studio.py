"""`{% load studio %}`: the navigation, and how figures are written."""

from datetime import datetime, timedelta

from django import template
from django.template.context import RequestContext
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timesince

from apps.studio.navigation import TABS, Tab

register = template.Library()


@register.simple_tag(takes_context=True)
def studio_tabs(context: RequestContext) -> list[tuple[Tab, bool]]:
    """The tabs that this member may open, and whether each is the current one."""
    member, path = context.request.user, context.request.path
    if not member.is_authenticated:
        return []
    tabs = sorted((tab for tab in TABS.values() if member.has_role(*tab.roles)), key=lambda tab: tab.order)
    return [(tab, path.startswith(tab.url)) for tab in tabs]


@register.simple_tag
def ago(moment: datetime | None) -> str:
    if moment is None:
        return "Never"
    recent = timezone.now() - moment < timedelta(minutes=1)
    text = "Just now" if recent else f"{timesince(moment, depth=1)} ago"
    exact = f"{moment:%Y-%m-%d %H:%M} UTC"
    return format_html(
        '<time datetime="{}" title="{}">{}</time>', moment.isoformat("T", "seconds"), exact, text
    )
