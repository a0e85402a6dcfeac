"""Questions that no one app can answer."""

from datetime import datetime

from apps.calendar.occurrences import DAY
from apps.crm.models import Contact
from apps.inbox.models import Message
from apps.workplace.formats import day
from seeds.authoring import Answer, NearMiss, Task, World, family, finish
from seeds.dice import pick
from seeds.factories.activities import CallFactory
from seeds.families.over_time.scenes import at
from seeds.families.props.diary import CUSTOMER_MEETINGS, clear, meeting
from seeds.families.props.mailbox import labelled
from seeds.families.props.people import client, lookalike, person
from seeds.families.staging import shuffled
from seeds.moves import routes
from seeds.moves.routes import joined
from seeds.stock import plain

MINUTES = [
    "In the week of {monday}, how many minutes will I spend in meetings with people from {account}? "
    "Count an event only if one of its contacts is invited and has not declined. Answer with the number "
    "alone.",
    "Add up my meetings in the week starting {monday} that have a contact of {account} as a guest, "
    "leaving out any where all of them said no. How many minutes is that? Answer with the number alone.",
    "I log my time by customer. For the week of {monday}, what is the total in minutes of my events to "
    "which someone at {account}, going by the CRM, is invited and hasn't declined? Answer with the "
    "number alone.",
]


@family(
    "across.time-with-account",
    owner="sales-ops",
    workflow="across-apps",
    tier=2,
    apps=["calendar", "crm"],
    tags=["question"],
)
def time_with_account(world: World) -> Task:
    """Total a week's meetings with one account, by who is invited and not by title."""
    rep = world.someone("sales_rep")
    monday = world.today + (7 * world.dice.randint(1, 2) - world.today.weekday()) * DAY
    clear([rep], monday, monday + 6 * DAY)
    account = client(rep)
    usual, private, stranger = person(account), person(account), person(lookalike(account))
    private.email = f"{plain(private.name)}@postbox.example"
    private.save()
    plans = [(usual, "yes"), (private, "yes"), (usual, "pending"), (usual, "no"), (stranger, "yes")]
    plans.append((pick([usual, private, stranger]), pick(["maybe", "no"])))
    slots = world.dice.sample([(n, hour) for n in range(5) for hour in (9, 11, 13, 15)], len(plans))
    brand, events, counted, by_title = account.name.split()[0], [], [], 0
    for (guest, response), (n, hour), kind in zip(
        shuffled(plans), slots, shuffled(CUSTOMER_MEETINGS), strict=True
    ):
        minutes, title = pick([20, 25, 30, 45, 50, 75, 90]), pick([kind, f"{brand}: {kind.lower()}"])
        events.append(
            meeting(
                rep,
                at(rep, monday + n * DAY, hour),
                minutes,
                title=title,
                guests=[guest],
                guests__response=response,
            )
        )
        counted += [minutes] * (guest != stranger and response != "no")
        by_title += minutes * (guest != stranger)

    total = sum(counted)
    right = Answer("The total is right", total)
    looking = routes.related(account) + joined(routes.event(rep, each) for each in events)
    route = looking + routes.either(finish(total))
    return Task(
        persona=rep,
        prompt=world.wording(MINUTES, monday=day(monday), account=account),
        checks=[right],
        computed=[(total, [usual.name, private.name, *(each.event.title for each in events)])],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[NearMiss("Counts what was declined", right, [*looking.calls, *finish(by_title)])],
    )


WAITING = [
    'Of the customers whose mail I labelled "{label}", who is still waiting for me? Someone has had '
    "their answer if, after their latest question, I emailed them or logged a call in which we spoke. "
    "Answer with the names alone.",
    'Look at my "{label}" label. Which of those people have had neither a mail from me nor a connected '
    "call since they last asked something? Answer with the names alone.",
    'I may have dropped some of the questions under the label "{label}". Name each sender whom I have '
    "not written to, or reached by phone according to the CRM, since their most recent question. Answer "
    "with the names alone.",
]
ASKS = {
    "Delivery dates": "[When could you start|How soon could you begin] at our second site?",
    "Payment terms": "[Could we pay|Is it possible to pay] by the quarter?",
    "References": "[Do you have|Can you name] a customer of our size whom we could call?",
    "Insurance": "[Can you send|May we see] your certificate of insurance?",
    "Training": "[Is there|Do you offer] training for new starters?",
}


@family(
    "across.still-waiting",
    owner="sales-ops",
    workflow="across-apps",
    tier=3,
    apps=["inbox", "crm"],
    tags=["question"],
)
def still_waiting(world: World) -> Task:
    """Name the customers who have had no answer, by mail or by phone, since they last asked."""
    rep = world.someone("sales_rep")
    unanswered, answered = ["voicemail", "called before", "asked again"], ["replied", "wrote anew", "called"]
    count = world.dice.randint(2, 3)
    states = shuffled([*world.dice.sample(unanswered, count), *world.dice.sample(answered, 5 - count)])
    threads: dict[Contact, Message] = {}

    def call(contact: Contact, when: datetime, outcome: str) -> None:
        CallFactory.create(
            contact=contact, subject="About their question", description="", created_at=when, outcome=outcome
        )

    for state, (subject, question) in zip(states, shuffled(ASKS.items()), strict=True):
        contact = person(client(rep, created_at=world.ago(200, 600)), created_at=world.ago(60, 190))
        early, middle, late = world.ago(15, 19), world.ago(8, 11), world.ago(1, 4)
        answer = "[Yes, that is no problem|We can do that]. I will bring the details."
        asked = (
            early if state == "asked again" or (state in answered and world.dice.random() < 0.3) else middle
        )
        threads[contact] = first = world.mail(contact, to=rep, subject=subject, says=question, at=asked)
        if state in ("replied", "asked again"):
            sent = world.mail(
                rep, to=contact, parent=first, says=answer, at=late if state == "replied" else middle
            )
            if state == "asked again":
                world.mail(
                    contact, to=rep, parent=sent, says="[Thank you|Good]. And what would it cost?", at=late
                )
        elif state == "wrote anew":
            world.mail(rep, to=contact, subject="Your question", says=answer, at=late)
        else:
            call(
                contact,
                early if state == "called before" else late,
                "voicemail" if state == "voicemail" else "connected",
            )
    label = labelled(rep, pick(["Questions", "To answer"]), threads.values())
    state_of = dict(zip(threads, states, strict=True))

    def names(kinds: list[str]) -> list[str]:
        return [contact.name for contact, state in state_of.items() if state in kinds]

    right = Answer("Those who wait are named", names(unanswered))
    query = f'label:"{label}"'
    looking = joined(
        routes.mail(rep, first, query) + routes.timeline(contact) for contact, first in threads.items()
    )
    route = looking + routes.either(finish([*names(unanswered)]))
    by_thread = names(["voicemail", "called before", "asked again", "wrote anew", "called"])
    return Task(
        persona=rep,
        prompt=world.wording(WAITING, label=label),
        checks=[right],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[NearMiss("Goes by the threads alone", right, [*looking.calls, *finish([*by_thread])])],
    )
