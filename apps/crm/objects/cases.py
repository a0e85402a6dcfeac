"""Cases and canned texts."""

from django.core.exceptions import ValidationError
from django.db.models import Value
from django.db.models.functions import Concat

from apps.crm import routing
from apps.crm.cases import draw_number
from apps.crm.models import CannedText, Case
from apps.crm.objects.leads import ASSIGNMENT, HINTS
from apps.crm.targets import Targets
from apps.inbox import merging
from apps.workplace import clock
from apps.workplace.models import Staff
from apps.workplace.notifications import notify
from apps.workplace.objects.declaration import (
    Computed,
    ListView,
    ObjectType,
    Path,
    Related,
    Requires,
    Save,
    Section,
)
from apps.workplace.rights import Role

OPEN = "status:not:closed"
BRIEFLY = ("name", "priority", "status")


def _keep_in_step(save: Save) -> None:
    case = save.record
    case.number = case.number or draw_number()
    if case.contact and not case.account and "contact" in save.old:
        case.account = case.contact.account
    if case.status == Case.Status.CLOSED:
        case.closed_at = case.closed_at or clock.now()
    elif case.resolution and "resolution" in save.old:
        raise ValidationError({"resolution": "This applies only when the status is Closed."})
    else:
        case.resolution, case.closed_at = "", None
    if "priority" in save.old:
        case.reply_due, case.resolution_due = Targets().due(case.priority, case.created_at)
    routing.settle(save)


def _announce_escalation(save: Save) -> None:
    if "escalated" in save.old and save.record.escalated:
        for lead in Staff.objects.filter(role=Role.SUPPORT_LEAD, active=True).exclude(pk=save.user.pk):
            notify(lead, f"{save.user} escalated {save.record}.", save.record.get_absolute_url())


CASES = ObjectType(
    model=Case,
    slug="cases",
    icon="life-buoy",
    tone="pink",
    apps=("service",),
    order=8,
    sections=(
        Section("Request", ("subject", "number", "description"), fixed=True),
        Section("Case information", ("status", "priority", "type", "origin", "parent", "escalated")),
        Section("Customer", ("contact", "account", "supplied_email"), fixed=True),
        ASSIGNMENT,
        Section("Outcome", ("resolution", "closed_at", "resolution_notes"), fixed=True),
        Section("Service targets", ("reply_due", "replied_at", "resolution_due"), collapsed=True, fixed=True),
    ),
    columns=("name", "account", "priority", "status", "created_at", "owner", "queue"),
    highlights=("priority", "contact", "account", "owner", "queue"),
    detail=("account", "status"),
    related=(
        *(Related(link, (*BRIEFLY, "created_at"), sort=("-created_at",)) for link in ("account", "contact")),
        Related("parent", (*BRIEFLY, "account"), title="Child cases"),
    ),
    views=(
        ListView("open", "Open cases", (OPEN,), sort="-created_at"),
        ListView("my-open", "My open cases", (OPEN,), scope="mine", sort="-priority"),
        ListView("queued", "Cases in queues", (OPEN, "queue:filled"), sort="created_at"),
        ListView(
            "unanswered",
            "Awaiting a first reply",
            (OPEN, "replied_at:empty"),
            columns=("name", "account", "priority", "reply_due", "owner", "queue"),
            sort="reply_due",
        ),
        ListView("escalated", "Escalated cases", (OPEN, "escalated:is:yes"), sort="created_at"),
    ),
    opens_at="open",
    path=Path("status", card=("account", "priority", "owner", "queue")),
    requires=(Requires("resolution", when="status", values=(Case.Status.CLOSED,)),),
    computed=(Computed("name", Concat("number", Value(" "), "subject")),),
    labels={"name": "Case"},
    hints={**HINTS, "supplied_email": "Replies go here in place of the contact's address."},
    tones={
        "status": dict(zip(Case.Status, ("blue", "indigo", "amber", "gray"), strict=True)),
        "priority": {"normal": "blue", "high": "orange", "urgent": "red"},
    },
    before_save=_keep_in_step,
    after_change=_announce_escalation,
)

CANNED_TEXTS = ObjectType(
    model=CannedText,
    slug="canned-texts",
    icon="message-square-quote",
    tone="pink",
    order=85,
    sections=(Section("Canned text", ("name", "text"), fixed=True),),
    columns=("name", "text"),
    hints={
        "text": "Merge fields: " + ", ".join(f"{{{{{name}}}}}" for name in ("case_number", *merging.FIELDS))
    },
)
