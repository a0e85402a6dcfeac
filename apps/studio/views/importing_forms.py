"""The Import tab's forms."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile

from apps.importing import companies
from apps.workplace.fields import Form
from apps.workplace.imports.cells import DATE_ORDERS, DECIMAL_MARKS
from deskgym.spec import taskfile
from deskgym.spec.importing import MAX_MB, MAX_PHRASE, MAX_PHRASES, NewImport, SourceFile
from deskgym.spec.taskfile import Parcel, TaskFile

_FROM_THE_FILE = [("", "Tell from the file")]


def _bases() -> list[tuple[str, str]]:
    """The first is sent as none, which also suits a company that exists."""
    first, *others = companies.bases()
    return [("", first), *((name, name) for name in others)]


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def __init__(self, accept: str, **options: Any) -> None:
        super().__init__(widget=_FilesInput({"accept": accept}), allow_empty_file=True, **options)

    def clean(self, data: Any, initial: Any = None) -> "list[UploadedFile[bytes]]":
        one = super().clean
        return [file for each in data or [None] if (file := one(each, initial))]


class PhrasesField(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        phrases = [each.strip() for each in re.split(r"[,;\n]", super().clean(value)) if each.strip()]
        if len(phrases) > MAX_PHRASES or any(len(each) > MAX_PHRASE for each in phrases):
            raise ValidationError(f"Give up to {MAX_PHRASES} short entries, with commas between them.")
        return phrases


class ImportForm(Form):
    sources = FilesField(
        ".eml,.mbox,.mbx,.ics,.csv,.tsv,.txt",
        label="Files",
        max_length=255,
        help_text=".eml, .mbox, .ics, or CSV from Salesforce, HubSpot, Google or Outlook.",
        error_messages={"required": f"Choose one or more, of up to {MAX_MB} MB in all."},
    )
    company = forms.CharField(
        label="Company",
        max_length=200,
        widget=forms.TextInput({"placeholder": "support-2026"}),
        help_text="A new name, or one that you have imported into before.",
        error_messages={"required": "Give it a name, such as support-2026."},
    )
    replace = PhrasesField(
        label="Also replace", required=False, help_text="Names that were missed, with commas."
    )
    keep = PhrasesField(label="Leave as written", required=False, help_text="Such as your products' names.")
    ours = PhrasesField(label="Your own mail domains", required=False, help_text="Their people become staff.")
    base = forms.ChoiceField(label="A new company begins as", required=False, choices=_bases)
    date_order = forms.ChoiceField(
        label="Dates", required=False, choices=[*_FROM_THE_FILE, *DATE_ORDERS.items()]
    )
    decimal_mark = forms.ChoiceField(
        label="Decimal mark", required=False, choices=[*_FROM_THE_FILE, *DECIMAL_MARKS.items()]
    )
    encoding = forms.CharField(
        label="Encoding",
        required=False,
        max_length=40,
        widget=forms.TextInput({"placeholder": "Tell from the file"}),
    )

    def problems(self) -> list[str]:
        return [f"{field.label}: {error}" for field in self for error in field.errors]

    def options(self, *, preview: bool) -> NewImport:
        given = {name: value for name, value in self.cleaned_data.items() if value}
        files = [SourceFile(name=file.name, content=file.read()) for file in given.pop("sources")]
        return NewImport(**given, files=files, preview=preview)


class TaskFileForm(Form):
    task = forms.FileField(label="Task file", widget=forms.FileInput({"accept": ".yaml,.yml"}))
    companies = FilesField(
        ".gz",
        label="Its companies",
        required=False,
        help_text="The files in the companies folder beside it, unless this studio has them already.",
    )

    def clean_task(self) -> TaskFile:
        file = self.cleaned_data["task"]
        try:
            return taskfile.from_yaml(file.read(taskfile.MAX_BYTES + 1), file.name)
        except ValueError as error:
            raise ValidationError(str(error)) from None

    def parcel(self) -> Parcel:
        packed = {file.name.partition(".")[0]: file.read() for file in self.cleaned_data["companies"]}
        return Parcel(task=self.cleaned_data["task"], companies=packed)
