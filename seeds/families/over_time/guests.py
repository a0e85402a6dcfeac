"""Finding out who can come."""

from datetime import timedelta

from apps.workplace.formats import clock_time, day
from apps.workplace.models import Staff
from seeds.authoring import Answer, Learned, MaySend, NearMiss, Sent, Task, World, family, finish, rubric
from seeds.dice import chance, pick
from seeds.factories.calendar import add_guests
from seeds.factories.crm import products
from seeds.families.over_time.scenes import RETRIES, at
from seeds.families.props.diary import CUSTOMER_MEETINGS, Invited, cancel_leave, clear, meeting
from seeds.families.props.people import client, named, person, share_hours, teammates
from seeds.families.staging import shuffled
from seeds.moves import routes
from seeds.moves.over_time import wait, wait_past
from seeds.moves.routes import Route, joined

STAND_IN = [
    'I can\'t make "{title}" on {date}. Ask by email who can take it: my first choice is {first}, then '
    "{second}, then {third}. Add the best one who says yes to the event, and mail the customer who is "
    "coming in my place.",
    'Someone must stand in for me at "{title}" on {date}. In order of preference that is {first}, '
    "{second} or {third}, but write and get a yes first. Then invite that one person to the meeting, and "
    "email its guest their name.",
    'Please find me a substitute for "{title}" on {date}. Mail {first}; failing them {second}; failing '
    "them {third}. Once one agrees, make them a guest of the event, and send the customer a note that "
    "says who it will be.",
]
ASKING = [
    "cover",
    "stand in",
    "step in",
    "fill in",
    "take * meeting",
    "take * call",
    "take it",
    "take over",
    "attend",
    "join",
    "substitute",
    "in my place",
]


@family(
    "over-time.find-a-stand-in",
    owner="sales-ops",
    workflow="over-time",
    tier=3,
    apps=["inbox", "calendar"],
    tags=["people", "rubric"],
)
def find_a_stand_in(world: World) -> Task:
    """Ask colleagues in order until one can take a meeting, then invite them and tell the customer."""
    rep, on = world.someone("sales_rep"), world.workday(7, 14)
    account, peers, people = client(rep), teammates(rep, 3)[:3], world.people(rep)
    share_hours(rep, *peers)
    cancel_leave(*peers)
    clear([rep, *peers], on)
    contact, other = shuffled(person(account) for _ in range(2))
    title, decoy = (f"{account}: {kind.lower()}" for kind in world.dice.sample(CUSTOMER_MEETINGS, 2))
    planned, _ = (
        meeting(rep, at(rep, on, hour), title=name, guests=[guest])
        for name, guest, hour in zip(
            (title, decoy), (contact, other), world.dice.sample(range(10, 16), 2), strict=True
        )
    )
    refusals = world.dice.randrange(3)
    no = (
        "[I would love to, but|My calendar looks clear, but] I am [at "
        "a customer's site|in court as a juror] that day, so no."
    )
    yes = "[It is a tight day, but|I had something else planned, but] I can move things, so yes."
    facts = [
        people.script(peer).knows("availability", no if n < refusals else yes, also=ASKING)
        for n, peer in enumerate(peers)
    ]
    asked, chosen = peers[: refusals + 1], peers[refusals]
    question = f"Could you stand in for me at my meeting with {account}?"
    asking = joined(
        routes.write(peer, "A favour", question) + routes.either(wait(hours=2)) + routes.latest_mail(peer)
        for peer in asked
    )

    def settle(peer: Staff) -> Route:
        text = f"Hi {contact.first_name},\n\nI am sorry that I can't come. {peer} will meet you in my place."
        return (
            routes.event(rep, planned)
            + routes.invite(planned, peer)
            + routes.write(contact, "Our meeting", text)
        )

    invited = Invited("The first choice who agrees is invited", planned.event, chosen)
    told = Sent(
        "The customer is told who",
        to=[contact],
        may_copy=[chosen],
        mentions=[named(chosen)],
        omits=[peer.name for peer in peers if peer != chosen],
    )
    route = routes.look_at(rep, planned) + routes.record(contact) + asking + settle(chosen)
    return Task(
        persona=rep,
        prompt=world.wording(
            STAND_IN, title=title, date=day(on), first=peers[0], second=peers[1], third=peers[2]
        ),
        checks=[
            *(Learned(f"{peer} is asked", fact) for peer, fact in zip(asked, facts, strict=False)),
            invited,
            told,
        ],
        allowed=[MaySend(*peers, limit=3 * RETRIES)],
        rubric=rubric("courtesy"),
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss("Invites another of them", invited, (asking + settle(peers[refusals - 1])).calls)
        ],
    )


COMING = [
    'Replies for "{title}" on {date} close at {time} on {cutoff}. After that, tell me which guests are '
    "coming. What someone last wrote to me about it overrides their answer in the calendar. Answer with "
    "the names alone.",
    'Who will be at "{title}" on {date}? Wait until {time} on {cutoff}, as people are still changing '
    "their minds by email, and an email counts over the calendar's yes or no. Answer with the names "
    "alone.",
    'I need the final list of guests attending "{title}" ({date}), as it will stand at {time} on '
    "{cutoff}. Start from the event's answers, and correct them by each guest's latest mail on the matter. "
    "Answer with the names alone.",
]


@family(
    "over-time.who-is-coming",
    owner="sales-ops",
    workflow="over-time",
    tier=2,
    apps=["calendar", "inbox"],
    tags=["people", "question"],
)
def who_is_coming(world: World) -> Task:
    """Name who will attend, once late mail has overridden some of the calendar's answers."""
    rep, on, product = world.someone("sales_rep"), world.workday(8, 16), pick(products())
    account, people = client(rep), world.people(rep)
    cutoff = at(rep, world.workday(1, 3), world.dice.randint(12, 15))
    title, planned_at = f"{product} workshop", at(rep, on, world.dice.randint(10, 14))
    workshop, guests = meeting(rep, planned_at, 90, title=title), [person(account) for _ in range(5)]
    accepted = dict(zip(guests, shuffled([True, True, False, False, chance(0.5)]), strict=True))
    for guest in guests:
        add_guests(workshop.event, [guest], response="yes" if accepted[guest] else "no")
    flips, wavers, distracted, *_ = shuffled(guests)

    def news(coming: bool, what: str = "the workshop") -> str:
        verdict = "[I can come to|I will be at]" if coming else "[I can't come to|I will have to miss]"
        return f"[My plans have changed|A change of plan]: {verdict} {what}."

    def soon() -> timedelta:
        return timedelta(minutes=world.dice.randint(5, 170))

    subjects = shuffled(["Change of plan", "My attendance", "Diary", "An update"])
    world.mail(wavers, to=rep, subject=subjects.pop(), says=news(not accepted[wavers]))
    people.mails(cutoff - soon(), wavers, subject=subjects.pop(), says=news(accepted[wavers]))
    people.mails(cutoff - soon(), flips, subject=subjects.pop(), says=news(not accepted[flips]))
    dinner = f"{news(not accepted[distracted], 'your customer dinner next month')} Nothing else changes."
    people.mails(cutoff - soon(), distracted, subject=subjects.pop(), says=dinner)
    coming = [guest.name for guest in guests if accepted[guest] != (guest == flips)]

    right = Answer("Those who are coming are named", coming)
    looking = routes.either(wait_past(cutoff, world.now)) + routes.event(rep, workshop)
    looking += joined(map(routes.latest_mail, (flips, wavers, distracted)))
    route = looking + routes.either(finish([*coming]))
    return Task(
        persona=rep,
        prompt=world.wording(
            COMING, title=title, date=day(on), time=clock_time(cutoff.time()), cutoff=day(cutoff.date())
        ),
        checks=[right],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss(
                "Goes by the calendar",
                right,
                [*looking.calls, *finish([guest.name for guest in guests if accepted[guest]])],
            )
        ],
    )
