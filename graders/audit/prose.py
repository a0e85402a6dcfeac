"""The fields that the reference filled in words of its own choosing."""

from collections.abc import Iterator
from typing import Any

from django.db import models

from graders import rows, values, wording
from graders.audit.bench import Bench
from graders.netting import NetChange

_MACHINE_MADE = {("inbox.Message", name) for name in ("body_html", "quoted_html", "signature")}
_MACHINE_MADE |= {("calendar.Event", "zone")}
_INHERITED = ("Re: ", "Fwd: ")


def is_prose(change: NetChange, name: str) -> bool:
    field = rows.fields_of(change.model)[name]
    wordy = isinstance(field, models.CharField | models.TextField) and not field.choices
    return wordy and (name in change.nature.free or isinstance(field, models.TextField))


def texts(bench: Bench) -> Iterator[tuple[NetChange, str, str]]:
    for change in bench.changes:
        for name, (_, text) in change.fields.items():
            written = (change.model, name) not in _MACHINE_MADE and not change.nature.incidental
            if written and is_prose(change, name) and text and not text.startswith(_INHERITED):
                yield change, name, text


def is_dictated(bench: Bench, text: Any) -> bool:
    """The prompt gives these very words, in quotes."""
    prompt = values.fold(bench.task.prompt)
    return any(f'"{values.fold(text).rstrip(".")}{end}"' in prompt for end in ("", ".", ","))


def title(bench: Bench, change: NetChange, name: str) -> str:
    return f"the {wording.field(change.model, name)} of {bench.titles[change.key]}"
