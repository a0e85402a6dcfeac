"""The thresholds above which a quote or a refund needs approval."""

from django.core.exceptions import ValidationError

from apps.administration.views.tables import Table
from apps.crm.models import ApprovalRule, Quote, Refund
from apps.crm.selling.approvals import deciders_of
from apps.workplace.objects.declaration import ObjectType, Requires, Save, Section

FIELDS = ("name", "measure", "above", "route", "approver", "active")


def _check(save: Save) -> None:
    rule = save.record
    discount = rule.measure == ApprovalRule.Measure.DISCOUNT
    if rule.above < 0 or (discount and rule.above > 100):
        raise ValidationError(
            {"above": "Give a percentage from 0 to 100." if discount else "This can't be negative."}
        )
    twins = ApprovalRule.objects.filter(active=True, measure=rule.measure, above=rule.above).exclude(
        pk=rule.pk
    )
    if rule.active and (twin := twins.first()):
        raise ValidationError({"above": f"The rule “{twin}” already has this threshold."})
    if rule.route != ApprovalRule.Route.PERSON:
        if rule.approver and "approver" in save.old:
            raise ValidationError({"approver": "This applies only when a named approver decides."})
        rule.approver = None
    elif rule.approver.role not in deciders_of(Quote if discount else Refund):
        raise ValidationError({"approver": f"{rule.approver} has a role that can't decide these."})


RULES = Table(
    ObjectType(
        model=ApprovalRule,
        slug="approval-rules",
        icon="stamp",
        sections=(Section("Approval rule", FIELDS, fixed=True),),
        columns=FIELDS,
        kinds={"above": "number"},
        requires=(Requires("approver", when="route", values=(ApprovalRule.Route.PERSON,)),),
        before_save=_check,
    )
).page(
    group="Automation",
    about="The highest threshold that a record exceeds decides who approves it, from its next request on.",
)
