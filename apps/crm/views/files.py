"""Adding a file to a record, reading it in the page, and downloading it."""

from pathlib import PurePosixPath
from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from apps.crm.models import File
from apps.crm.models.activities import LINKS
from apps.crm.objects.activities import FILES
from apps.workplace import access
from apps.workplace.models import Blob
from apps.workplace.objects.forms import RecordForm
from apps.workplace.objects.services import create_record
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import sent, show_form
from apps.workplace.skins import skin_of
from apps.workplace.views.editing import saved

MAX_MEGABYTES = 5
MAX_PREVIEW = 20_000
IMAGES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif"}


def _small_enough(upload: Any) -> None:
    if upload.size > MAX_MEGABYTES * 2**20:
        raise forms.ValidationError(f"This file is larger than {MAX_MEGABYTES} MB.")


def new(request: DeskRequest) -> HttpResponse:
    user = request.staff
    access.require(user, "create", File)
    form = RecordForm(
        user,
        skin_of(request),
        FILES,
        only=("description", *LINKS),
        initial=request.GET.dict(),
        data=sent(request),
        files=request.FILES or None,
    )
    form.fields["file"] = forms.FileField(
        max_length=200, validators=[_small_enough], help_text=f"Up to {MAX_MEGABYTES} MB."
    )
    if form.is_valid():
        with form.catching():
            upload = form.cleaned_data["file"]
            file = create_record(user, File, name=upload.name, blob=Blob.of(upload.read()), **form.changes())
            return saved(request, FILES, file, "added", stay="stay" in request.GET)
    return show_form(request, "crm/file_form.html", {"form": form})


def _image_type(file: File) -> str | None:
    return IMAGES.get(PurePosixPath(file.name).suffix.lower())


@require_safe
def content(request: DeskRequest, pk: int) -> HttpResponse:
    file = access.fetch(request.staff, File, pk)
    response = HttpResponse(
        bytes(file.blob.content), content_type=_image_type(file) or "application/octet-stream"
    )
    response["Content-Disposition"] = content_disposition_header(True, " ".join(file.name.split())) or ""
    return response


def preview(file: File) -> dict[str, Any]:
    start = b"" if _image_type(file) else bytes(file.blob.content[:MAX_PREVIEW])
    text = "" if b"\0" in start else start.decode("utf-8-sig", "replace")
    return {"file": file, "image": _image_type(file), "text": text, "cut": text and file.size > MAX_PREVIEW}
