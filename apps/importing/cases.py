"""Imported cases wait, by workflow, until a task covers them."""

import re

from django.db.models import QuerySet

from apps.importing.models import ImportedCase
from apps.workplace.fields import whole_numbers
from seeds import catalogue
from seeds.stock import stock


def waiting(company: str | None = None) -> QuerySet[ImportedCase]:
    rows = ImportedCase.objects.filter(task="", dismissed=False)
    return rows.filter(company=company) if company else rows


def find(id: str) -> ImportedCase | None:
    return ImportedCase.objects.filter(pk__in=whole_numbers([id])).first()


def cover(id: str, task: str) -> None:
    ImportedCase.objects.filter(pk__in=whole_numbers([id])).update(task=task, dismissed=False)


def move(id: str, workflow: str) -> None:
    ImportedCase.objects.filter(pk__in=whole_numbers([id])).update(workflow=workflow)


def dismiss(id: str, *, dismissed: bool = True) -> None:
    ImportedCase.objects.filter(pk__in=whole_numbers([id])).update(dismissed=dismissed)


def workflows() -> list[str]:
    """Those that an import guesses, and those of the tasks that there are."""
    of_tasks = (family.workflow for family in catalogue.listed().values())
    return sorted({"inbox", *stock("importing/workflows"), *of_tasks})


def workflow_of(text: str) -> str:
    """A guess, which an author can change."""
    uses = {
        str(workflow): len(re.findall(rf"\b(?:{'|'.join(words)})", text, re.IGNORECASE))
        for workflow, words in stock("importing/workflows").items()
    }
    return max(uses, key=uses.__getitem__) if any(uses.values()) else "inbox"
