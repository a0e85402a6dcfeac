"""Lead queues, the rules that mirror the routing policy, and the leads."""

from datetime import timedelta
from types import SimpleNamespace

from django.db.models import F, Q

from apps.crm import routing
from apps.crm.models import Contact, ContactRole, Lead, LeadRule
from apps.workplace.models import Queue, QueueMember, Staff
from seeds.company.clientele import product_of
from seeds.company.mailroom import Mailroom
from seeds.company.plan import Plan
from seeds.company.policies import first_values
from seeds.company.rows import Rows
from seeds.dice import chance, dice, pick, weighted
from seeds.factories.activities import CallFactory, TodoFactory
from seeds.factories.inbox import worded
from seeds.factories.leads import LeadFactory, status_line
from seeds.factories.memory import remembered
from seeds.factories.quotes import soon_after
from seeds.policies import mirrors
from seeds.stock import stock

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

    room = Mailroom(plan)
    born_together = ContactRole.objects.filter(primary=True, deal__created_at=F("deal__account__created_at"))
    converted = list(born_together.select_related("deal__owner", "contact__account"))
    for role in converted:
        _converted(room, role)
    contacts = dice().sample(
        list(Contact.objects.filter(leads=None).select_related("account")), 13 * plan.size
    )
    for contact in contacts:
        # Someone at a company that we know already; now and then the very person.
        _open_lead(room.rows, **_like(contact, same_person=chance(0.3)))
    for _ in range(150 * plan.size - len(converted) - len(contacts)):
        _open_lead(room.rows, **({"headcount": None} if chance(0.06) else {}))
    room.rows.flush()


def _like(contact: Contact, *, same_person: bool) -> dict[str, object]:
    account = contact.account
    assert account
    company = {name: getattr(account, name) for name in ("industry", "website", "headcount")}
    person = {name: getattr(contact, name) for name in ("first_name", "last_name", "title", "email", "phone")}
    place = {"company": account.name, "city": account.billing_city, "country": account.billing_country}
    return company | place | (person if same_person else {})


def _converted(room: Mailroom, role: ContactRole) -> None:
    """The lead that an account, its first contact and its deal were all made from."""
    deal, contact = role.deal, role.contact
    us, them = room.writers[deal.owner_id], room.customer(contact)
    script = pick(stock("mail/deals")["enquiries"])
    asked = deal.created_at - timedelta(days=dice().randint(8, 16))
    moments = [at for at in room.moments(script, us, them, asked) if at < deal.created_at]
    values = {"product": product_of(deal), "account": contact.account}
    by_mail = chance(0.6)
    lead = LeadFactory.build(
        status="converted",
        created_at=soon_after(moments[0]),
        **dict.fromkeys(("modified_at", "converted_at"), deal.created_at),
        **{"contact": contact, "account": contact.account, "deal": deal, "owner": deal.owner},
        **_like(contact, same_person=True),
        source="email" if by_mail else "phone",
        description=worded(pick(stock("company/activities")["enquiries"]), values),
    )
    room.rows.add(status_line(room.rows.add(lead)))
    if by_mail:
        room.play(script, us, them, moments, values)


def _open_lead(rows: Rows, **given: object) -> None:
    lead: Lead = LeadFactory.build(status=weighted(STATUS_SHARES), email_opt_out=chance(0.04), **given)
    owner, queue = routing.by_rules(lead) or (lead.owner, None)
    if queue and (lead.status != Lead.Status.NEW or chance(0.3)):
        owner, queue = pick(_members(queue)), None
    lead.owner, lead.queue = owner, queue
    lead.created_by = lead.modified_by = owner
    rows.add(lead)
    if lead.status != Lead.Status.NEW:
        rows.add(status_line(lead))
        if chance(0.3):
            work, kind = (CallFactory, "lead_calls") if chance(0.6) else (TodoFactory, "lead_todos")
            rows.add(
                work.build(
                    lead=lead, texts=[worded(text, {}) for text in pick(stock("company/activities")[kind])]
                )
            )


@remembered
def _members(queue: Queue) -> list[Staff]:
    return list(Staff.objects.filter(memberships__queue=queue))
