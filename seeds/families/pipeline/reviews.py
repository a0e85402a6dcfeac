"""Going through a set of deals or people, and holding each against a policy."""

from datetime import timedelta
from typing import Any

from apps.crm.models import Campaign, CampaignMember, Contact, Deal, Invoice, Product, Stage
from apps.crm.models.deals import OPEN
from apps.inbox.models import Message
from deskgym.spec import Action
from seeds.authoring import AllOf, Changed, NearMiss, Task, World, family
from seeds.dice import pick
from seeds.factories.activities import CallFactory
from seeds.factories.billing import CampaignFactory, InvoiceFactory
from seeds.factories.calendar import EventFactory, weekday_between
from seeds.factories.crm import ContactFactory
from seeds.factories.quotes import QuoteFactory
from seeds.families.over_time.scenes import deal_with
from seeds.families.staging import add_ons, brand_of, jottings, names, old_customer, places, shuffled
from seeds.moves import campaigns, records, tools
from seeds.moves.paired import Route

STAGES = [
    "The stages of my open deals with {account} are a mess. Put each where the policy on sales stages says "
    "that it belongs, going by what has really happened.",
    "Before the forecast call, please check every open deal at {account} against our stage definitions, and "
    "correct those that are wrong. Don't forget my mail.",
    "Audit the open deals on the {account} account: each should be in the stage that its calls, meetings, "
    "quotes and mail support under company policy. Fix the stages that aren't.",
]
HAGGLING = (
    "[We have read|Thank you for] quote {quote}. [Could you come down on the price?|We would need longer to "
    "pay before we could sign.|Can you hold that price for a second year?]"
)
RECEIPT = (
    "[We have read|Thank you for] quote {quote}. [I have passed it to our director.|We have no questions on "
    "the price or the terms so far.|You will hear from us after the board has met.]"
)


def _leave_evidence(
    world: World, deal: Deal, contact: Contact, stage: Stage, product: Product
) -> Message | None:
    """All that a stage needs, and something that only looks like what the next one needs."""
    level, rep = OPEN.index(stage), deal.owner
    CallFactory.create(
        deal=deal,
        subject=pick(["First call", "Call about their needs"]),
        outcome="connected" if level else "voicemail",
        description="",
        created_at=world.ago(40, 55),
    )
    if level >= 1:
        when = weekday_between(-35, -20) if level > 1 else world.workday(3, 12)
        title = pick(["Requirements workshop", "Site visit", "Walk-through"])
        EventFactory.create(
            organizer=rep, title=title, day=when, record=deal, guests=[contact], guests__response="yes"
        )
    if level < 2:
        return None
    order, status = [(product, world.dice.randint(10, 90))], "sent" if level > 2 else "draft"
    quote = QuoteFactory.create(deal=deal, order=order, status=status, created_at=world.ago(9, 14))
    if level == 2:
        return None
    says = (HAGGLING if stage == Stage.NEGOTIATION else RECEIPT).format(quote=quote.number)
    return world.mail(contact, to=rep, subject=pick(["Your quote", "The quote", "Your offer"]), says=says)


@family(
    "pipeline.correct-stages",
    owner="sales-ops",
    workflow="pipeline",
    tier=3,
    apps=["crm", "inbox", "policies"],
    tags=["policy"],
)
def correct_stages(world: World) -> Task:
    """Put five deals in the stages that their calls, meetings, quotes and mail support."""
    rep, rules, (product,) = world.someone("sales_rep"), world.policy("sales-stages"), add_ons(1)
    account = old_customer(world, rep)
    contact = ContactFactory.create(account=account, **names(1)[0])
    truths = shuffled([Stage.PROPOSAL, Stage.NEGOTIATION, *world.dice.sample(OPEN[:3], 2), pick(OPEN)])
    astray = shuffled([True, True, True, False, pick([True, False])])
    stages, mails = {}, []
    for stage, wrong in zip(truths, astray, strict=True):
        shown = pick([each for each in OPEN if each != stage]) if wrong else stage
        deal = deal_with(contact, stage=shown, next_step="", created_at=world.ago(60, 120))
        stages[deal] = stage
        mails.append(_leave_evidence(world, deal, contact, stage, product))
    moving = {deal: stage for deal, stage in stages.items() if deal.stage != stage}

    route = Route(rep)
    route.read_policy(rules.page)
    route.search(Deal, brand_of(account))
    route.open(account, "Related")
    for mail in filter(None, mails):
        route.read_mail(mail)
    for deal, stage in stages.items():
        route.open(deal, "Timeline")
        route.add(records.open_tab("Related"), tools.open_record(deal, "related"))
        if deal in moving:
            route.move_stage(deal, stage=stage)
    each = (Changed(f"{deal} is in its stage", deal, stage=stage) for deal, stage in moving.items())
    corrected = AllOf("Each deal is in the stage that the evidence supports", *each)
    deal, stage = pick(list(moving.items()))
    beside = OPEN[OPEN.index(stage) + 1 if stage != OPEN[-1] else -2]
    return Task(
        persona=rep,
        prompt=world.wording(STAGES, account=account),
        checks=[corrected],
        allowed=jottings(*stages),
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss("Is one stage out", corrected, [*route.calls, *tools.edit(deal, stage=beside)])
        ],
    )


INVITE = [
    'Put everyone who attended "{source}" into the campaign "{target}", except those whom our campaign '
    "policy says to leave out.",
    'The campaign "{target}" is for the people who actually attended "{source}". Please add them, as far as '
    "the rules on campaigns and consent allow.",
    'Build the list for "{target}" from the attendees of "{source}". Apply the exclusions in our policy on '
    "campaigns.",
]


@family(
    "pipeline.campaign-list",
    owner="sales-ops",
    workflow="pipeline",
    tier=3,
    apps=["crm", "policies"],
    tags=["policy"],
)
def campaign_list(world: World) -> Task:
    """Add an event's attendees to a campaign, less those whom its type or their debts rule out."""
    rep, rules, calling = (
        world.someone("sales_rep"),
        world.policy("campaigns-and-consent"),
        pick([True, False]),
    )
    city, elsewhere = (place["city"] for place in places(2))
    held = world.today - timedelta(days=world.dice.randint(8, 20))
    source, other = (
        CampaignFactory.create(
            name=f"{name} customer forum", type="event", status="completed", start_date=held
        )
        for name in (city, elsewhere)
    )
    target = CampaignFactory.create(name=f"{city} forum follow-up", type="calling" if calling else "email")
    barring, harmless = ("do_not_call", "email_opt_out")[:: 1 if calling else -1]
    cast = shuffled(["plain", "flagged", "barred", "late", "in debt", "settled", "member", "absent"])
    people = {}
    for part, name in zip(cast, names(len(cast)), strict=True):
        flags = {"flagged": {harmless: True}, "barred": {barring: True}}.get(part, {})
        person = people[part] = ContactFactory.create(account=old_customer(world, rep), **name, **flags)
        status = pick(["no_show", "registered"]) if part == "absent" else "attended"
        CampaignMember.objects.create(campaign=source, contact=person, status=status)
    for part, margin, pays in (("late", -1, []), ("in debt", 1, pick([[], [200]])), ("settled", 1, None)):
        due = world.today - timedelta(days=rules.overdue + margin * world.dice.randint(2, 9))
        InvoiceFactory.create(
            account=people[part].account, date=due - timedelta(days=30), due_date=due, pays=pays
        )
    CampaignMember.objects.create(campaign=other, contact=people["absent"], status="attended")
    CampaignMember.objects.create(campaign=target, contact=people["member"], status="responded")
    joining = [person for part, person in people.items() if part in ("plain", "flagged", "late", "settled")]

    def adding(campaign: Campaign, *contacts: Contact) -> list[Action]:
        return tools.call("add_campaign_members", campaign=campaign, contacts=contacts)

    route = Route(rep)
    route.read_policy(rules.page)
    route.open(target, "Related")
    route.open(source, "Related")
    route.add(records.open_list(Invoice, "overdue"), tools.find(Invoice, view="overdue"))
    for person in (person for part, person in people.items() if part not in ("member", "absent")):
        route.open(person)
        if person in joining:
            route.add(campaigns.add_open_record(target), adding(target, person))
    members: list[dict[str, Any]] = [{"contact": each, "status": "planned"} for each in joining]
    members.append({"contact": people["member"], "status": "responded"})
    listed = Changed("The campaign has exactly the right members", target, members=members)
    return Task(
        persona=rep,
        prompt=world.wording(INVITE, source=source, target=target),
        checks=[listed],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss("Overlooks the debt", listed, adding(target, *joining, people["in debt"])),
            NearMiss(
                "Treats both flags alike",
                listed,
                adding(target, *(p for p in joining if p != people["flagged"])),
            ),
        ],
    )
