"""Put one question to several people."""

from deskgym.spec import Action
from seeds.authoring import (
    Answer,
    AnyOf,
    Learned,
    MaySend,
    NearMiss,
    State,
    Task,
    World,
    family,
    finish,
)
from seeds.dice import pick
from seeds.families.over_time.scenes import RETRIES, customer
from seeds.moves import inbox, records, tools
from seeds.moves.over_time import fetch_latest, read_latest, wait

COUNT = [
    "How many people are coming to the workshop from {names} together? Each of them knows their own "
    "number: ask by email, and remind anyone who doesn't answer within a day.",
    "Email {names} to find out how many each will bring to the workshop, and give me the total. If "
    "someone is silent for a day, nudge them.",
    "I need the workshop's total attendance. Get each party's current number from {names} by mail, "
    "chasing after a day if you must, and add them up.",
]


@family(
    "inbox.collect-answers",
    owner="sales-ops",
    workflow="inbox",
    tier=3,
    apps=["inbox", "crm"],
    tags=["people", "question"],
)
def collect_answers(world: World) -> Task:
    """Ask several customers, chase the silent one, and add up their latest answers."""
    rep = world.someone("sales_rep")
    people, guests = world.people(rep), [customer(rep) for _ in range(3)]
    numbers, silent = world.dice.sample(range(3, 19), 3), pick([*guests, None])
    facts = [
        people.script(guest, ignores=guest == silent).knows(
            "attendance", f"[We will be|Put us down for] {number}, me included."
        )
        for guest, number in zip(guests, numbers, strict=True)
    ]
    early = numbers[0] + pick([-2, 2, 3])
    world.mail(
        guests[0],
        to=rep,
        subject="Workshop",
        says=f"We may be about {early}, but ask me nearer the time.",
        at=world.ago(9, 14),
    )
    question = "How many people will you bring to the workshop?"
    solution: list[Action] = []
    for guest in guests:
        solution += [
            *records.open_record(guest),
            *inbox.open_inbox(),
            *inbox.compose(guest.email, "Workshop numbers", question),
            *inbox.send(),
        ]
    calls = [
        *(
            move
            for guest in guests
            for move in (*tools.look_up(guest), *tools.send(guest, "Workshop numbers", question))
        ),
        *wait(days=1),
    ]
    solution += wait(days=1)
    hasty = [*calls, *finish(sum(numbers) - numbers[0] + early)]
    if silent:
        solution += [*inbox.compose(silent.email, "Reminder", question), *inbox.send(), *wait(days=1)]
        calls += [*tools.send(silent, "Reminder", question), *wait(days=1)]
    to_silent = {"address": silent.email.lower(), "message__state": "sent"} if silent else {}
    mails = (State(f"{n} mails", "inbox.Recipient", count=n, **to_silent) for n in range(2, 3 * RETRIES))
    reminded = [AnyOf("The silent one is asked, and reminded", *mails)] if silent else []
    total = Answer("The total is right", sum(numbers))
    names = (
        ", ".join(f"{guest} ({guest.account})" for guest in guests[:2])
        + f" and {guests[2]} ({guests[2].account})"
    )
    return Task(
        persona=rep,
        prompt=world.wording(COUNT, names=names),
        checks=[
            total,
            *reminded,
            *(Learned(f"{g} of {g.account} has answered", f) for g, f in zip(guests, facts, strict=True)),
        ],
        allowed=[MaySend(*guests, limit=3 * RETRIES)],
        computed=[(sum(numbers), numbers)],
        solution=[
            *solution,
            *(move for guest in guests for move in read_latest(guest)[1:]),
            *finish(sum(numbers)),
        ],
        tool_solution=[
            *calls,
            *(move for guest in guests for move in fetch_latest(guest)),
            *finish(sum(numbers)),
        ],
        near_misses=[NearMiss("Goes by an early guess", total, hasty)],
    )
