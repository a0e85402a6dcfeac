"""Rendering the cards that apps have registered."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string

from apps.workplace.extensions import BarItem, HomePanel, RecordPanel


def drawn(
    request: HttpRequest, panels: Iterable[BarItem | HomePanel | RecordPanel], *about: Any
) -> list[str]:
    contexts = [(panel, panel.context(request, *about)) for panel in panels]
    return [
        render_to_string(panel.template, found, request) for panel, found in contexts if found is not None
    ]
