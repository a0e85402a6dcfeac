"""Support's queues, rules, targets and canned text, and the cases."""

from types import SimpleNamespace

from django.db.models import Q

from apps.crm import routing
from apps.crm.models import CannedText, Case, CaseRule, ServiceTarget
from apps.crm.models.cases import Priority
from apps.crm.targets import retime_open_cases
from apps.workplace.rights import SUPPORT
from seeds.company.case_story import CaseStory
from seeds.company.clientele import clientele
from seeds.company.leads import open_queue
from seeds.company.mailroom import Mailroom
from seeds.company.plan import Plan
from seeds.company.policies import first_values
from seeds.dice import chance, office_moment, pick, weighted
from seeds.policies import mirrors
from seeds.stock import stock

RESOLUTION_FACTOR = 4
STATUS_SHARES = {"new": 9, "working": 11, "waiting": 10, "closed": 70}
AGES = {"new": (1, 2), "working": (1, 6), "waiting": (1, 9), "closed": (6, 120)}


@mirrors("service-targets")
def _set_targets(values: SimpleNamespace) -> None:
    for priority in Priority.values:
        hours = getattr(values, priority)
        target = {"reply_hours": hours, "resolution_hours": hours * RESOLUTION_FACTOR}
        ServiceTarget.objects.update_or_create(priority=priority, defaults=target)
    retime_open_cases()


def open_cases(plan: Plan) -> None:
    _set_up(plan)
    room, clients = Mailroom(plan), clientele()
    for _ in range(200 * plan.size):
        status = weighted(STATUS_SHARES)
        opened = office_moment(plan.zone, newest=AGES[status][0], oldest=AGES[status][1])
        while not (client := pick(clients)).known_at(opened):
            pass
        story = CaseStory(room, client, opened)
        case = story.mailed(status) if chance(0.25) else story.reported(status)
        if case.status == Case.Status.NEW and chance(0.75):
            case.owner, case.queue = routing.by_rules(case) or (case.owner, None)
    room.rows.flush()


def _set_up(plan: Plan) -> None:
    general = open_queue("General support", "cases", Q(role__in=SUPPORT))
    priority = open_queue(
        "Priority support", "cases", Q(role="support_lead") | Q(title__endswith="Support Engineer")
    )
    billing = open_queue("Invoice questions", "cases", Q(role="support_lead") | Q(title="Support Specialist"))
    CaseRule.objects.create(position=1, name="Urgent cases", priority="urgent", queue=priority)
    CaseRule.objects.create(position=2, name="Billing", type="billing", queue=billing)
    CaseRule.objects.create(position=3, name="Platinum accounts", tier="platinum", queue=priority)
    CaseRule.objects.create(position=4, name="Everything else", queue=general)
    for name, text in stock("company/cases")["canned"].items():
        CannedText.objects.create(name=name, text=text)
    _set_targets(SimpleNamespace(**first_values(plan, "service-targets")))
