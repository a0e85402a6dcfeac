"""Lucide icons as inline SVG, rendered once each."""

import re
from functools import cache

from django.utils.safestring import SafeString, mark_safe
from lucide.templatetags.lucide import lucide


@cache
def svg(name: str, size: int = 16) -> SafeString:
    shapes = re.sub(r"^<svg[^>]*>|\n\s*", "", lucide(name))
    return mark_safe(
        f'<svg class="icon" width="{size}" height="{size}" viewBox="0 0 24 24" aria-hidden="true">{shapes}'
    )
