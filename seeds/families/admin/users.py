"""People who join the company, and people who leave it."""

from typing import Any

from apps.crm.models import Account, Stage
from apps.inbox.directory import home_domain
from apps.workplace.models import Queue, Staff
from deskgym.spec import Action, Check
from deskgym.spec.references import result_of
from seeds.authoring import (
    AllOf,
    Changed,
    Created,
    Each,
    Learned,
    MaySend,
    NearMiss,
    Sent,
    Task,
    World,
    family,
    rubric,
)
from seeds.dice import chance, pick
from seeds.factories.crm import ContactFactory, DealFactory
from seeds.factories.workplace import StaffFactory
from seeds.families.over_time.scenes import RETRIES
from seeds.families.staging import amended, names, new_queue, old_customer, sales_team, shuffled
from seeds.moves import administration, over_time, tools
from seeds.moves.paired import Route

ONBOARD = [
    "{manager} has mailed about someone who is joining their team. Please set them up, doing all that our "
    "policy on joiners says.",
    "We have a new starter: see the email from {manager}. Take them through the joiner steps in the policy.",
    "Can you onboard the person whom {manager} wrote to me about? Follow the company's checklist for joiners "
    "to the end.",
]
SUBJECTS = ("New starter", "Joining us", "A new colleague")
ZONES = ("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles", "America/Toronto")
TITLES = {
    "sales_rep": ("Account Executive", "Inside Sales Rep"),
    "support_agent": ("Support Analyst", "Service Agent"),
}


@family(
    "admin.onboard-user",
    owner="it-ops",
    workflow="admin",
    tier=3,
    apps=["administration", "crm", "inbox", "policies"],
    tags=["policy", "rubric"],
)
def onboard_user(world: World) -> Task:
    """Add a user in the image of their buddy, with the address that policy gives, and tell their manager."""
    admin, rules, role = world.someone("ops_admin"), world.policy("joiners-and-leavers"), pick(list(TITLES))
    buddy = world.someone(role, manager__isnull=False)
    manager = world.someone(reports=buddy)
    other = world.someone(role, manager=manager, besides=[buddy])
    extras = shuffled(["Weekend cover", "Key accounts desk", "Overflow"])
    for staff, zone, extra in zip((buddy, other), shuffled(ZONES), extras, strict=False):
        staff.zone = zone
        staff.save()
        new_queue(extra, [staff, manager], "leads" if role == "sales_rep" else "cases")
    (first, last), undecided = (each.values() for each in names(2))
    amended(
        world,
        manager,
        admin,
        SUBJECTS,
        f"{' '.join(undecided)} [may join us|may start] next quarter, but has not signed, so set nothing up.",
        f"[If they do sign|Should it go ahead], [the buddy would be|I am thinking of] {other}.",
    )
    address = f"{first}.{last}" if rules.spelling == "dotted" else f"{first[0]}{last}"
    values: dict[str, Any] = {"name": f"{first} {last}", "email": f"{address.lower()}@{home_domain()}"}
    values |= {"title": pick(TITLES[role]), "department": buddy.department}
    links: dict[str, Any] = {"role": role, "manager": manager, "zone": buddy.zone}
    swapped = chance(0.6)
    mail = amended(
        world,
        manager,
        admin,
        SUBJECTS,
        f"{values['name']} [joins my team|starts with us] next week as {values['title']}. "
        f"[The buddy is|As buddy, please put] {other if swapped else buddy}.",
        f"[One change|Sorry]: {other} is too busy, so {buddy} will be the buddy of {values['name']}."
        if swapped
        else f"[By the way|Also], {other} asked to be the buddy of {values['name']}, but I said no.",
    )
    joiner = Staff(**values, **links)
    queues = {
        queue: list(Staff.objects.filter(memberships__queue=queue))
        for queue in Queue.objects.filter(members__staff=buddy)
    }

    def adding(**changes: Any) -> list[Action]:
        return tools.call("manage_user", action="add", values=values | links | changes)

    route = Route(admin)
    route.read_mail(mail)
    route.read_policy(rules.page)
    route.open(buddy)
    route.add(administration.add_user(**values, **links), [*adding(), *tools.call("list_queues")])
    for queue, members in queues.items():
        seating = tools.call("set_queue_members", queue=queue, members=[*members, result_of("manage_user")])
        route.add(administration.change_members(queue, add=[joiner]), seating)
    route.reply(mail, f"Hi {manager.first_name},\n\nI have set up {first}. The address is {joiner.email}.")

    added = Created(
        "The user is set up",
        "workplace.Staff",
        **{f"{name}__same": text for name, text in values.items()},
        **links,
    )
    seats = (
        Changed(
            f"They are in {queue}",
            queue,
            members=[*({"staff": each} for each in members), {"staff__email": joiner.email}],
        )
        for queue, members in queues.items()
    )
    return Task(
        persona=admin,
        prompt=world.wording(ONBOARD, manager=manager),
        checks=[
            added,
            AllOf("They are in the buddy's queues", *seats),
            Sent(
                "The manager is given the address",
                to=[manager],
                may_copy=[buddy, joiner],
                replying_to=mail,
                mentions=[joiner.email],
            ),
        ],
        allowed=[MaySend(joiner, buddy)],
        rubric=rubric("status-update", required=["courteous"]),
        computed=[(joiner.email, [first, last])],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[NearMiss("Copies the wrong buddy", added, adding(zone=other.zone))],
    )


OFFBOARD = [
    "{leaver} left my team yesterday. Please close their user and hand on their work, as the policy on "
    "leavers says. I may have mailed you about it. Thanks, {manager}",
    "{manager} here. Can you offboard {leaver}, by the company's rules for leavers? Check your inbox for "
    "what I have told you so far.",
    "From {manager}: {leaver} has gone, so their access should end and their records need new owners. "
    "Follow the leavers policy, and see my emails about them.",
]
SUCCESSION = (
    "successor",
    "take over",
    "reassign",
    "hand over",
    "inherit",
    "who * get",
    "who should",
    "new owner",
    "whom",
    "transfer",
)


@family(
    "admin.offboard-user",
    owner="it-ops",
    workflow="admin",
    tier=3,
    apps=["administration", "crm", "inbox", "policies"],
    tags=["policy", "people"],
)
def offboard_user(world: World) -> Task:
    """Give a leaver's key accounts to their manager, and the rest to a successor who may be unnamed."""
    admin, rules = world.someone("ops_admin"), world.policy("joiners-and-leavers")
    manager, (successor, stand_in, *_) = sales_team(world)
    leaver = StaffFactory.create(manager=manager, department=successor.department, title=successor.title)
    tiers = [
        "platinum",
        "gold",
        pick(["silver", "standard"]),
        *["platinum"] * (rules.key_tiers == "Platinum"),
    ]
    accounts = [old_customer(world, leaver, tier=tier) for tier in shuffled(tiers)]
    key = [account for account in accounts if account.tier in rules.key_tiers.lower()]
    rest = [account for account in accounts if account not in key]
    others = [
        ContactFactory.create(account=pick(key)),
        DealFactory.create(account=pick(key), stage=Stage.PROPOSAL),
    ]
    DealFactory.create(account=pick(accounts), stage=Stage.CLOSED_WON)

    said = chance(0.4)
    covers = [
        (stand_in, "[answer the phone for|cover the meetings of]", "this week, but won't keep any accounts")
    ]
    covers += [(successor, "[take over from|succeed]", "for good")] * said
    mails = [
        world.mail(
            manager,
            to=admin,
            subject=f"About {leaver.first_name}",
            says=f"{who} will {what} {leaver} {when}.",
        )
        for who, what, when in shuffled(covers)
    ]
    script = world.people(admin).script(manager, requester=True)
    fact = script.knows("which", f"[The successor is|Please give the rest to] {successor}.", also=SUCCESSION)

    def closing(heir: Staff) -> list[Action]:
        return tools.call("manage_user", action="deactivate", person=leaver, successor=heir)

    route = Route(admin)
    route.read_policy(rules.page)
    for mail in mails:
        route.read_mail(mail)
    if not said:
        route.add(*[over_time.ask(f"Who is the successor of {leaver}?")] * 2)
    route.filter(Account, ("owner", "is", leaver))
    for account in key:
        route.open(account)
        route.change_owner(account, manager)
    route.add(administration.deactivate(leaver, successor), [*tools.look_up(successor), *closing(successor)])

    kept = Each("The manager has the key accounts", key, owner=manager)
    checks: list[Check] = [
        Changed("The user is deactivated", leaver, active=False),
        kept,
        Each("The successor has the rest", [*rest, *others], owner=successor),
        *([] if said else [Learned("The manager is asked for the successor", fact)]),
    ]
    return Task(
        persona=admin,
        prompt=world.wording(OFFBOARD, leaver=leaver, manager=manager),
        checks=checks,
        allowed=[MaySend(manager, successor, limit=RETRIES + 1)],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[NearMiss("Gives the successor everything", kept, closing(successor))],
    )
