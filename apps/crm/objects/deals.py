"""Deals and their contact roles."""

from django.core.exceptions import ValidationError

from apps.crm.models import ContactRole, Deal, Stage
from apps.crm.models.deals import OUTLOOK
from apps.crm.selling import lines
from apps.workplace.objects.declaration import ListView, ObjectType, Path, Related, Requires, Save, Section

OPEN = "stage:out:closed_won|closed_lost"


def _follow_stage(save: Save) -> None:
    deal = save.record
    deal.probability, deal.forecast = OUTLOOK[deal.stage]
    if deal.stage != Stage.CLOSED_LOST and deal.loss_reason:
        if "loss_reason" in save.old:
            raise ValidationError({"loss_reason": "This applies only when the stage is Closed Lost."})
        deal.loss_reason = ""


def _prepare(save: Save) -> None:
    _follow_stage(save)
    lines.check_book(save)


def _keep_one_primary(save: Save) -> None:
    role = save.record
    others = ContactRole.objects.filter(deal=role.deal).exclude(pk=role.pk)
    if others.filter(contact=role.contact).exists():
        raise ValidationError({"contact": f"{role.contact} already has a role here."})
    if role.primary:
        others.filter(primary=True).update(primary=False)


DEALS = ObjectType(
    model=Deal,
    slug="deals",
    icon="handshake",
    tone="orange",
    apps=("sales",),
    order=25,
    sections=(
        Section(
            "Deal information",
            ("name", "owner", "account", "close_date", "type", "stage", "amount", "currency", "price_book"),
        ),
        Section("Outlook", ("probability", "forecast", "next_step", "loss_reason")),
        Section("Description", ("description",)),
    ),
    columns=("name", "account", "stage", "amount", "close_date", "owner"),
    highlights=("account", "amount", "close_date", "probability", "owner"),
    detail=("account", "stage", "amount", "owner"),
    related=(Related("account", ("name", "stage", "amount", "close_date"), sort=("-close_date",)),),
    views=(
        ListView("open", "Open deals", (OPEN,), sort="close_date"),
        ListView("closing", "Closing this month", (OPEN, "close_date:during:this_month"), sort="close_date"),
        ListView("won", "Won this quarter", ("stage:is:closed_won", "close_date:during:this_quarter")),
    ),
    path=Path(
        "stage",
        card=("account", "amount", "close_date"),
        total="amount",
        hints={
            stage: f"Probability {odds}% · Forecast: {forecast.label}"
            for stage, (odds, forecast) in OUTLOOK.items()
        },
        lost=(Stage.CLOSED_LOST,),
    ),
    requires=(Requires("loss_reason", when="stage", values=(Stage.CLOSED_LOST,)),),
    labels={"name": "Name"},
    kinds={"probability": "percent"},
    tones={
        "stage": dict(zip(Stage, ("gray", "teal", "blue", "indigo", "amber", "green", "red"), strict=True))
    },
    hints={"price_book": "With none, the standard book of the currency applies."},
    before_save=_prepare,
    after_change=lines.move_quotes,
    frozen=lines.frozen_by_lines,
)

CONTACT_ROLES = ObjectType(
    model=ContactRole,
    slug="contact-roles",
    icon="users",
    tone="purple",
    order=26,
    sections=(Section("Contact role", ("deal", "contact", "role", "primary"), fixed=True),),
    columns=("contact", "role", "primary"),
    related=(
        Related("deal", ("contact", "role", "primary")),
        Related("contact", ("deal", "role", "primary"), title="Deals"),
    ),
    before_save=_keep_one_primary,
)
