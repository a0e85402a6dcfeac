"""`{% load studio %}`: the navigation, and how figures are written."""

from django import template
from django.template.context import RequestContext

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
