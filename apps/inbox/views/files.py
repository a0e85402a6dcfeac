"""Attachments: shown in the page where they can be, and downloaded."""

import csv
import io
from itertools import islice
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from apps.inbox.models import Attachment
from apps.workplace import access
from apps.workplace.requests import DeskRequest

MAX_SHOWN = 60_000
MAX_ROWS = 300
MAX_COLUMNS = 40

# By contents, not by name, and no SVG: nothing served in place may hold a script.
_IMAGES = {b"\x89PNG\r\n": "image/png", b"\xff\xd8\xff": "image/jpeg", b"GIF8": "image/gif"}


@require_safe
def preview(request: DeskRequest, pk: int) -> HttpResponse:
    file = access.fetch(request.staff, Attachment, pk)
    return render(
        request, "inbox/preview.html", {"file": file, **_readable(file.name, bytes(file.blob.content))}
    )


@require_safe
def download(request: DeskRequest, pk: int) -> HttpResponse:
    file = access.fetch(request.staff, Attachment, pk)
    content = bytes(file.blob.content)
    image = _image_type(content) if "inline" in request.GET else None
    disposition = content_disposition_header(as_attachment=image is None, filename=file.name) or ""
    kind = image or "application/octet-stream"
    return HttpResponse(content, content_type=kind, headers={"Content-Disposition": disposition})


def _image_type(content: bytes) -> str | None:
    if content[:4] == b"RIFF" and content[8:12] == b"WEBP":
        return "image/webp"
    return next((kind for start, kind in _IMAGES.items() if content.startswith(start)), None)


def _readable(name: str, content: bytes) -> dict[str, Any]:
    if _image_type(content):
        return {"image": True}
    if (text := text_of(content)) is None:
        return {}
    cut, text = len(text) > MAX_SHOWN, text[:MAX_SHOWN]
    if not name.lower().endswith((".csv", ".tsv")):
        return {"text": text, "cut": cut}
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    rows = list(
        islice(filter(None, csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)), MAX_ROWS + 1)
    )
    cut = cut or len(rows) > MAX_ROWS or any(len(row) > MAX_COLUMNS for row in rows)
    return {"rows": [row[:MAX_COLUMNS] for row in rows[:MAX_ROWS]], "cut": cut}


def text_of(content: bytes) -> str | None:
    text = _decoded(content)
    return None if _image_type(content) or "\0" in text or text.startswith("%PDF") else text


def _decoded(content: bytes) -> str:
    try:
        return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")
