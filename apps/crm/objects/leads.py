"""Leads."""

from django.core.exceptions import ValidationError
from django.db.models import Q

from apps.crm import routing
from apps.crm.models import Contact, Lead
from apps.crm.objects.customers import CONTACTS
from apps.workplace.objects.declaration import Alike, ListView, ObjectType, Path, Requires, Save, Section

OPEN = "status:out:converted|unqualified"
ASSIGNMENT = Section("Assigned to", ("owner", "queue"), fixed=True)
HINTS = {"queue": "A queue takes the place of the owner. With neither, the assignment rules decide."}


def _follow_status(save: Save) -> None:
    lead = save.record
    if lead.status == Lead.Status.CONVERTED and lead.converted_at is None:
        raise ValidationError({"status": "To convert a lead, use Convert on its page."})
    if lead.status != Lead.Status.UNQUALIFIED and lead.unqualified_reason:
        if "unqualified_reason" in save.old:
            raise ValidationError({"unqualified_reason": "This applies only when the status is Unqualified."})
        lead.unqualified_reason = ""
    routing.settle(save)


LEADS = ObjectType(
    model=Lead,
    slug="leads",
    icon="user-search",
    tone="teal",
    apps=("sales", "marketing"),
    order=8,
    sections=(
        Section("Name", ("first_name", "last_name"), fixed=True),
        Section("Lead information", ("company", "title", "status", "rating", "source", "unqualified_reason")),
        ASSIGNMENT,
        Section("Reaching them", ("email", "phone", "mobile", "website")),
        Section("Company profile", ("industry", "headcount", "city", "country")),
        Section("Preferences", ("email_opt_out", "do_not_call", "description"), fixed=True),
    ),
    columns=("name", "company", "status", "rating", "source", "headcount", "owner", "queue"),
    highlights=("title", "company", "email", "phone", "owner", "queue"),
    detail=("company", "status"),
    views=(
        ListView("open", "Open leads", (OPEN,), sort="-created_at"),
        ListView("my-open", "My open leads", (OPEN,), scope="mine", sort="-created_at"),
        ListView("queued", "Leads in queues", (OPEN, "queue:filled"), sort="created_at"),
        ListView("converted", "Converted leads", ("status:is:converted",)),
    ),
    opens_at="open",
    path=Path(
        "status",
        card=("company", "rating", "owner", "queue"),
        lost=(Lead.Status.UNQUALIFIED,),
        dialogs={Lead.Status.CONVERTED: "convert/"},
    ),
    requires=(Requires("unqualified_reason", when="status", values=(Lead.Status.UNQUALIFIED,)),),
    alike=(
        Alike("same email", ("email",)),
        Alike("same name and company", ("first_name", "last_name", "company")),
        Alike("same email", ("email",), among=Contact),
    ),
    computed=CONTACTS.computed,
    hints=HINTS,
    tones={
        "status": dict(zip(Lead.Status, ("blue", "teal", "amber", "indigo", "green", "gray"), strict=True)),
        "rating": {"hot": "red", "warm": "orange", "cold": "blue"},
    },
    offered=~Q(status=Lead.Status.CONVERTED),
    before_save=_follow_status,
    locked=lambda lead: "This lead has been converted, and can't be changed." if lead.converted_at else "",
)
