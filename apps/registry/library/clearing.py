"""Delete an imported company, as when a name turns out to have been missed in it."""

from django.db import transaction
from django.http import Http404

from apps.episodes import companies as company_files
from apps.importing import running
from apps.importing.models import NamedCompany
from apps.registry.errors import BadInput
from apps.registry.library.models import Draft, StoredTask
from apps.registry.models import Episode, Instance


def delete_company(name: str) -> None:
    """With its cases, its stand-ins and the file of each import. What is stored must stay readable."""
    with running.alone():
        with transaction.atomic():
            company = NamedCompany.objects.filter(name=name).first() if "\0" not in name else None
            if company is None:
                raise Http404("There is no such imported company.")
            others = {digest for each in NamedCompany.objects.exclude(name=name) for digest in each.digests}
            digests = set(company.digests) - others
            for digest in digests:
                _require_unused(name, digest)
                Instance.objects.filter(document__contains=digest).delete()
            company.delete()
        for digest in digests:
            company_files.unpin(digest)


def _require_unused(name: str, digest: str) -> None:
    users = {
        "a published task": StoredTask.objects.filter(document__contains=digest),
        "a draft": Draft.objects.filter(document__contains=digest),
        "an episode": Episode.objects.filter(instance__document__contains=digest),
    }
    for user, rows in users.items():
        if rows.exists():
            raise BadInput(f"{name} can't be deleted, because {user} is set in it.")
