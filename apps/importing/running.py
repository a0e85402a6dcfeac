"""An import from end to end. It works on a copy of the company, which takes its place only when whole."""

import re
import traceback
from collections import Counter
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from filelock import FileLock

from apps.calendar.models import Event
from apps.episodes import companies as company_files
from apps.importing import companies, studying
from apps.importing.errors import Refused
from apps.importing.masking.memory import Memory
from apps.importing.models import ImportedCase, NamedCompany
from apps.importing.readers import files
from apps.importing.writers import events, mail, records
from apps.importing.writers.office import Office
from apps.inbox.models import Message
from apps.workplace.models import Row, Staff
from apps.workplace.transactions import writing
from deskgym.spec.base import unknown
from deskgym.spec.importing import CAN_MISS, Imported, NewImport, Preview, Replacement
from seeds import pool
from seeds.company.plan import plan_for

MAX_SAMPLES = 50
_COUNTED: list[type[Row]] = [Message, Event, *records.MODELS.values(), Staff]
_KINDS = ("person", "company", "name", "email", "phone", "card", "number", "place", "link", "date")


def run(options: NewImport) -> Imported:
    try:
        with alone():
            return _run(options)
    except (Refused, company_files.MissingCompany):
        raise
    except Exception as error:
        # An exception's own words may quote a file, and the log is in the data folder.
        frames = "".join(traceback.format_tb(error.__traceback__))
        failure = f"An import failed with {type(error).__name__}:\n{frames}"
    raise RuntimeError(failure)


def alone() -> FileLock:
    return FileLock(settings.HOME / "import.lock")


def _run(options: NewImport) -> Imported:
    company = _company(options)
    zone = ZoneInfo(plan_for(company.base).zone)
    batch, memory = files.read(options, zone), Memory(company.salt, company.aliases)
    before = company.digest or pool.company(company.base).digest
    with company_files.revising(before) as keep, timezone.override(zone):
        with writing("setup"):
            counts = _counts()
            office = Office(studying.mask_for(batch, options, memory, company.days_moved), batch)
            for writer in (records, mail, events):
                writer.write(office)
            created = dict(_counts() - counts)
        if not created and not company.digest:
            reasons = " ".join(f"{each.where}: {each.why}" for each in batch.skipped[:5])
            raise Refused(f"Nothing could be imported. {reasons}")
        if created and not options.preview:
            _save(company, office, keep(), created)
    if days := office.mask.moved_by.days:
        batch.notes.append(
            f"Dates move {abs(days) // 7:,} weeks {'on' if days > 0 else 'back'}, to the company's present."
        )
    return Imported(
        created=created,
        skipped=batch.skipped,
        notes=batch.notes,
        cases=len(office.cases),
        preview=_preview(office) if options.preview else None,
    )


def _company(options: NewImport) -> NamedCompany:
    name = options.company
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}", name):
        raise Refused(
            "A company's name has up to 40 letters, digits, hyphens and underscores, as in support-2026."
        )
    if companies.is_generated(name):
        raise Refused(
            f"{name} is a generated company, which never changes. Give a new name, such as my-{name}."
        )
    if options.base and options.base not in companies.bases():
        raise Refused(unknown("base company", options.base, companies.bases()))
    if company := NamedCompany.objects.filter(name=name).first():
        if options.base not in (None, company.base):
            raise Refused(f"{name} began as {company.base}, so its base can't be {options.base}.")
        return company
    # Not drawn at random, so that a preview shows the stand-ins that the import will give.
    salt = salted_hmac("import", name, algorithm="sha256").hexdigest()
    return NamedCompany(name=name, base=options.base or companies.bases()[0], salt=salt)


def _counts() -> Counter[str]:
    return Counter({model._meta.label: model._base_manager.count() for model in _COUNTED})


def _save(company: NamedCompany, office: Office, digest: str, created: dict[str, int]) -> None:
    try:
        _store(company, office, digest, created)
    except Exception:
        if not NamedCompany.objects.filter(digest=digest).exists():
            company_files.unpin(digest)
        raise


@transaction.atomic
def _store(company: NamedCompany, office: Office, digest: str, created: dict[str, int]) -> None:
    stored = NamedCompany.objects.select_for_update().filter(name=company.name)
    if (stored.values_list("digest", flat=True).first() or "") != company.digest:
        raise Refused(f"{company.name} was changed while this import ran. Run it again.")
    company.earlier += [company.digest] * bool(company.digest)
    company.digest, company.aliases = digest, office.memory.stored()
    company.days_moved = office.mask.moved_by.days
    company.counts = dict(Counter(company.counts) + Counter(created))
    company.save()
    for case in office.cases:
        case.company = company
    ImportedCase.objects.bulk_create(office.cases)


def _preview(office: Office) -> Preview:
    replaced = sorted(office.mask.replaced.items(), key=lambda each: (_KINDS.index(each[0][0]), each[0]))
    return Preview(
        replacements=[
            Replacement(kind=kind, original=original, stand_in=stand_in, count=count)
            for (kind, original, stand_in), count in replaced
        ],
        left=sorted(office.mask.left),
        samples=office.samples[:MAX_SAMPLES],
        can_miss=list(CAN_MISS),
    )
