"""Lead queues, the rules that mirror the routing policy, and the leads."""

from datetime import timedelta
from types import SimpleNamespace

from django.db.models import Q

from apps.crm import routing
from apps.crm.models import Contact, Lead, LeadRule
from apps.workplace.models import FieldChange, Queue, QueueMember, Staff
from seeds.company.plan import Plan
from seeds.company.policies import first_values
from seeds.dice import chance, dice, pick, weighted
from seeds.factories.activities import CallFactory, TodoFactory
from seeds.factories.leads import LeadFactory
from seeds.policies import mirrors

TEAMS = ("Enterprise", "Mid-Market", "Commercial")
STATUS_SHARES = {"new": 24, "contacted": 28, "nurturing": 16, "qualified": 12, "unqualified": 20}


def open_queue(name: str, holds: str, members: Q) -> Queue:
    queue = Queue.objects.create(name=name, holds=holds)
    for staff in Staff.objects.filter(members):
        QueueMember.objects.create(queue=queue, staff=staff)
    return queue


@mirrors("lead-routing")
def _set_bands(values: SimpleNamespace) -> None:
    large, middling = values.enterprise_from, values.mid_market_from
    for team, (least, most) in zip(
        TEAMS, ((large, None), (middling, large - 1), (None, middling - 1)), strict=True
    ):
        LeadRule.objects.filter(name=team).update(min_headcount=least, max_headcount=most)


def gather_leads(plan: Plan) -> None:
    LeadRule.objects.create(position=1, name="Existing accounts", to_account_owner=True)
    for position, team in enumerate(TEAMS, 2):
        members = Q(title__endswith=team) | Q(manager__title__endswith=team)
        LeadRule.objects.create(
            position=position, name=team, queue=open_queue(f"{team} leads", "leads", members)
        )
    unsized = open_queue("Unsized leads", "leads", Q(role="sales_manager"))
    LeadRule.objects.create(position=5, name="Headcount unknown", queue=unsized)
    _set_bands(SimpleNamespace(**first_values(plan, "lead-routing")))

    contacts = dice().sample(list(Contact.objects.select_related("account__owner")), 26 * plan.size)
    for contact in contacts[::2]:
        _converted(contact)
    for contact in contacts[1::2]:
        # Someone at a company that we know already; now and then the very person.
        _open_lead(**_like(contact, same_person=chance(0.3)))
    for _ in range(124 * plan.size):
        _open_lead(**({"headcount": None} if chance(0.06) else {}))


def _like(contact: Contact, *, same_person: bool) -> dict[str, object]:
    account = contact.account
    assert account
    company = {name: getattr(account, name) for name in ("industry", "website", "headcount")}
    person = {name: getattr(contact, name) for name in ("first_name", "last_name", "title", "email", "phone")}
    place = {"company": account.name, "city": account.billing_city, "country": account.billing_country}
    return company | place | (person if same_person else {})


def _converted(contact: Contact) -> None:
    moment = contact.created_at
    stamps = {
        "created_at": moment - timedelta(weeks=dice().randint(1, 4)),
        "modified_at": moment,
        "converted_at": moment,
    }
    links = {"contact": contact, "account": contact.account, "owner": contact.owner}
    LeadFactory.create(status="converted", **stamps, **links, **_like(contact, same_person=True))


def _open_lead(**given: object) -> None:
    lead: Lead = LeadFactory.create(status=weighted(STATUS_SHARES), email_opt_out=chance(0.04), **given)
    owner, queue = routing.by_rules(lead) or (lead.owner, None)
    if queue and (lead.status != Lead.Status.NEW or chance(0.3)):
        owner, queue = pick(list(Staff.objects.filter(memberships__queue=queue))), None
    lead.owner, lead.queue = owner, queue
    lead.created_by = lead.modified_by = owner
    lead.save()
    if lead.status != Lead.Status.NEW:
        FieldChange.objects.filter(record_id=lead.pk).update(by=owner)
        if chance(0.3):
            (CallFactory if chance(0.6) else TodoFactory).create(lead=lead)
