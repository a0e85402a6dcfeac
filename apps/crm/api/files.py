"""The contents of files on records."""

from typing import Annotated

from django.core.exceptions import ValidationError

from apps.crm.models import File
from apps.crm.objects.activities import FILES
from apps.crm.views.files import preview
from apps.workplace import access
from apps.workplace.api.tools import Result, tool
from apps.workplace.api.values import Values, read_values, shown
from apps.workplace.models import Blob, Staff
from apps.workplace.objects.services import create_record


@tool("GET", "files/{id}/text")
def read_file(user: Staff, id: int) -> Result:
    """The text of a record of the object `files`."""
    seen = preview(access.fetch(user, File, id))
    return {"id": id, "name": seen["file"].name, "text": seen["text"] or None, "cut": bool(seen["cut"])}


@tool("POST", "files")
def add_file(user: Staff, text: Annotated[str, "The file's contents."], values: Values) -> Result:
    """Add a text file to a record. `values` holds its name, and the id of its contact, account or deal."""
    if not text:
        raise ValidationError({"text": "The file is empty."})
    return shown(
        user, create_record(user, File, blob=Blob.of(text.encode()), **read_values(user, FILES, values))
    )
