"""Begin, open and save drafts. A draft is its author's, and an admin's."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from apps.episodes.files import EpisodeFile
from apps.episodes.scenes import scene
from apps.registry.errors import BadInput
from apps.registry.library import freight, shelf
from apps.registry.library.models import Draft
from apps.studio.authoring.plans import Plan, Take
from apps.studio.models import Member
from apps.workplace import clock
from apps.workplace.models import Staff
from deskgym.spec.task import Company
from deskgym.spec.taskfile import MAX_VARIANTS
from seeds import catalogue

_LOCKS = [threading.RLock() for _ in range(64)]


@dataclass
class Work:
    """An open draft, at one of its variants."""

    draft: Draft
    plan: Plan
    number: int

    @property
    def take(self) -> Take:
        return self.plan.takes[self.number]

    @property
    def url(self) -> str:
        return url_of(self.draft, self.number)

    def save(self) -> None:
        document = self.plan.model_dump_json()
        if document != self.draft.document:
            self.draft.document, self.draft.title = document, self.plan.title
            changes = {"document": document, "title": self.plan.title, "changed_at": timezone.now()}
            Draft.objects.filter(id=self.draft.id).update(**changes)


def url_of(draft: Draft, number: int = 0) -> str:
    return f"/studio/author/{draft.id}/{number + 1}/"


def open_to(member: Member) -> QuerySet[Draft]:
    drafts = Draft.objects.order_by("-changed_at", "id")
    if member.is_admin:
        return drafts
    return drafts.filter(by=member.username).exclude(source__in=sorted(catalogue.hidden() or ()))


@contextmanager
def opened(member: Member, id: str, number: int) -> Iterator[Work]:
    """One request at a time: the recorder's may overlap with the guide's."""
    with _LOCKS[hash(id) % len(_LOCKS)]:
        draft = open_to(member).filter(id=id).first()
        if draft is None:
            raise Http404("There is no such draft. It may have been published or deleted.")
        plan = Plan.model_validate_json(draft.document)
        if not 0 <= number < len(plan.takes):
            raise Http404("This draft has no such variant.")
        yield Work(draft, plan, number)


def begin(
    member: Member, company: Company, plan: Plan, *, skin: str, persona: int | None, origin: str = ""
) -> Draft:
    with scene(company.digest, salt=""):
        staff = Staff.objects.filter(active=True)
        chosen = staff.filter(pk=persona or 0).first() or staff.filter(role="sales_rep").first() or staff[0]
        plan.takes = [Take(company=company, skin=skin, persona=chosen.pk, start=clock.now())]
    return _create(member, plan, origin=origin)


def duplicate(member: Member, task: str, seed: int) -> Draft:
    plan = Plan.of(freight.file_of(task, [seed]))
    plan.id, plan.title = f"{plan.id[:95]}-copy", plan.title[:200]
    return _create(member, plan, source=task)


def copy(member: Member, work: Work) -> Draft:
    plan = work.plan.model_copy(update={"id": "", "stage": None, "show": None})
    return _create(member, plan, source=work.draft.source, origin=work.draft.origin)


def edit(member: Member, task: str) -> Draft:
    """The member's draft of its next version, which is begun if there is none."""
    catalogue.find(task)
    edition = shelf.latest(task)
    if edition is None:
        raise BadInput(f"{task} is a family in code. Duplicate it to change it here.")
    begun = Draft.objects.filter(by=member.username, source=task, edits=edition.number).first()
    return begun or _create(member, Plan.of(freight.file_of(task)), source=task, edits=edition.number)


def add_variant(work: Work) -> int:
    """The same scene and wordings, to be changed and shown again."""
    if len(work.plan.takes) >= MAX_VARIANTS:
        raise BadInput(f"A task has {MAX_VARIANTS} variants at most.")
    fresh: dict[str, object] = {"recordings": [], "items": [], "allowed": [], "computed": [], "parts": {}}
    work.plan.takes.append(work.take.model_copy(update=fresh, deep=True))
    return len(work.plan.takes) - 1


def remove_variant(work: Work) -> None:
    if len(work.plan.takes) == 1:
        raise BadInput("A task needs one variant. Delete the draft instead.")
    _strike(work.plan)
    del work.plan.takes[work.number]


def delete(work: Work) -> None:
    _strike(work.plan)
    Draft.objects.filter(id=work.draft.id).delete()


def _strike(plan: Plan) -> None:
    for each in filter(None, (plan.stage, plan.show)):
        EpisodeFile(each.file).delete()
    plan.stage = plan.show = None


def _create(member: Member, plan: Plan, **about: object) -> Draft:
    return Draft.objects.create(
        id=secrets.token_hex(8),
        by=member.username,
        title=plan.title,
        document=plan.model_dump_json(),
        **about,
    )
