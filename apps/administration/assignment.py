"""The pages of queues, assignment rules and service targets."""

from typing import Any

from django.core.exceptions import ValidationError

from apps.administration.company import retime
from apps.administration.views import queues
from apps.administration.views.tables import Table
from apps.crm.models import Case, CaseRule, Lead, LeadRule, ServiceTarget
from apps.crm.routing import can_work
from apps.workplace.models import Queue
from apps.workplace.objects.declaration import ObjectType, Save, Section, declared

MAX_HOURS = 2000
RULE = Section("Rule", ("name", "position", "active"), fixed=True)
CONDITIONS = {
    LeadRule: ("min_headcount", "max_headcount", "source", "industry", "country"),
    CaseRule: ("priority", "type", "origin", "tier", "words"),
}
ORDER = "The first active rule whose conditions all hold takes it."


def _check_queue(save: Save) -> None:
    if save.verb == "edit" and "holds" in save.old:
        raise ValidationError({"holds": "A queue can't change what it holds. Add another."})


def _check_rule(save: Save) -> None:
    rule = save.record
    if sum(map(bool, (rule.assignee, rule.queue, getattr(rule, "to_account_owner", False)))) != 1:
        raise ValidationError("Choose exactly one place to assign to.")
    model = Lead if isinstance(rule, LeadRule) else Case
    if "assignee" in save.old and rule.assignee and not can_work(rule.assignee, model):
        raise ValidationError(
            {"assignee": f"{rule.assignee} can't work on {model._meta.verbose_name_plural}."}
        )
    if model is Lead and rule.max_headcount is not None and rule.max_headcount < (rule.min_headcount or 0):
        raise ValidationError({"max_headcount": "This can't be less than “Headcount from”."})


def _check_target(save: Save) -> None:
    target = save.record
    if not 1 <= target.reply_hours <= target.resolution_hours <= MAX_HOURS:
        raise ValidationError(
            f"Give 1 to {MAX_HOURS:,} hours, and no fewer to resolution than to first reply."
        )


def _conditions(rule: Any) -> str:
    attributes = [declared(rule).attributes[name] for name in CONDITIONS[type(rule)]]
    parts = [f"{each.label}: {text}" for each in attributes if (text := each.text(rule))]
    parts += ["The company is already an account"] * getattr(rule, "to_account_owner", False)
    return "; ".join(parts) or "Always"


def _destination(rule: Any) -> str:
    if rule.assignee:
        return str(rule.assignee) + " (deactivated)" * (not rule.assignee.active)
    return f"{rule.queue} (queue)" if rule.queue else "The account's owner"


def _rules(model: type[LeadRule] | type[CaseRule], slug: str, *destinations: str) -> Table:
    kind = ObjectType(
        model=model,
        slug=slug,
        icon="route" if model is LeadRule else "split",
        sections=(
            RULE,
            Section("When all of these hold (an empty one always does)", CONDITIONS[model], fixed=True),
            Section("Assign to one of", ("queue", "assignee", *destinations), fixed=True),
        ),
        columns=("name", "position", "active"),
        before_save=_check_rule,
    )
    return Table(kind, {"When": _conditions, "Assign to": _destination})


QUEUES = Table(
    ObjectType(
        model=Queue,
        slug="queues",
        icon="inbox",
        sections=(Section("Queue", ("name", "holds"), fixed=True),),
        columns=("name", "holds"),
        before_save=_check_queue,
    ),
    {"Members": lambda queue: ", ".join(sorted(each.staff.name for each in queue.members.all())) or "Nobody"},
    prefetch=("members__staff",),
    buttons={"Members": ("members/", queues.members)},
).page(group="People", about="Where leads and cases wait. Members can work on them, and accept them.")

LEAD_RULES = _rules(LeadRule, "lead-rules", "to_account_owner").page(
    group="Automation", title="Lead assignment", about=f"For a lead with no owner or queue. {ORDER}"
)
CASE_RULES = _rules(CaseRule, "case-rules").page(
    group="Automation", title="Case assignment", about=f"For a case with no owner or queue. {ORDER}"
)

TARGETS = Table(
    ObjectType(
        model=ServiceTarget,
        slug="service-targets",
        icon="timer",
        sections=(Section("Target", ("priority", "reply_hours", "resolution_hours"), fixed=True),),
        columns=("priority", "reply_hours", "resolution_hours"),
        before_save=_check_target,
        after_change=retime,
    )
).page(
    group="Automation", about="In business hours, by a case's priority. A change applies to open cases too."
)
