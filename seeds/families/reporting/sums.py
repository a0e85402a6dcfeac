"""Figures that no report gives, because they lie in history, in mail or in the calendar."""

from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

from apps.calendar import occurrences
from apps.calendar.models import Event
from apps.crm.models import Deal, Stage
from apps.workplace.formats import day, money
from apps.workplace.models import FieldChange
from seeds.authoring import Answer, NearMiss, Task, World, family, finish
from seeds.dice import pick
from seeds.factories.calendar import EventFactory, add_guests
from seeds.factories.crm import ContactFactory, DealFactory
from seeds.families.over_time.scenes import at, deal_with, spoken
from seeds.families.staging import about, brand_of, names, old_customer, shuffled
from seeds.moves import calendar, records, tools
from seeds.moves.paired import Route

CYCLE = [
    "On average, how many calendar days did the deals that we won at {account} take from first reaching "
    "{stage} to being won? Their history has the dates. Answer with the number alone.",
    "For each won deal with {account}, count the calendar days between the day that it first moved to "
    "{stage} and the day that it moved to Closed Won. What is the mean? Just the number.",
    "I need our cycle time at {account}: the average number of calendar days from a deal's first entry into "
    "{stage} until the win, over the won ones only. Give only the number.",
]


def _workdays_across(world: World, span: int, count: int) -> list[date]:
    """Past days in order, of which the last is `span` days after the first."""
    while True:
        last = world.ago(10, 250).date()
        first, *between = [last - timedelta(days=back) for back in range(span, 0, -1)]
        if first.weekday() < 5 and last.weekday() < 5:
            weekdays = [each for each in between if each.weekday() < 5]
            return [first, *sorted(world.dice.sample(weekdays, count - 2)), last]


@family(
    "reporting.cycle-time", owner="sales-ops", workflow="reporting", tier=2, apps=["crm"], tags=["question"]
)
def cycle_time(world: World) -> Task:
    """Average the days from a stage to the win, from histories in which one deal fell back."""
    rep, start = world.someone("sales_rep"), pick([Stage.DISCOVERY, Stage.PROPOSAL])
    account, mean = old_customer(world, rep), world.dice.randint(35, 80)
    offsets = world.dice.sample(range(-9, 10), 3)
    spans = [mean + offset for offset in (*offsets, -sum(offsets))]
    stages = list(Stage)
    lead_in, onward = (
        stages[stages.index(start) - 1],
        stages[stages.index(start) : stages.index(Stage.CLOSED_WON)],
    )
    paths = [[*onward, Stage.CLOSED_WON]] * 2 + [
        [start, Stage.CLOSED_WON],
        [start, lead_in, *onward, Stage.CLOSED_WON],
    ]
    stories = [*zip(shuffled(paths), spans, strict=True), ([*onward, Stage.CLOSED_LOST], mean + 45)]

    won, dates = [], []
    for path, span in shuffled(stories):
        days = _workdays_across(world, span, len(path))
        closed = days[-1]
        opened = at(rep, days[0] - timedelta(days=world.dice.randint(5, 30)), 10)
        deal = DealFactory.create(
            account=account,
            stage=path[-1],
            close_date=closed,
            created_at=opened,
            modified_at=at(rep, closed, 15),
        )
        for (old, new), when in zip(pairwise([lead_in, *path]), days, strict=True):
            change = {
                "field": "stage",
                "old": old.label,
                "new": new.label,
                "by": rep,
                "at": at(rep, when, world.dice.randint(10, 14), world.dice.randrange(60)),
            }
            FieldChange.objects.create(model="crm.Deal", record_id=deal.pk, **change)
        if deal.stage == Stage.CLOSED_WON:
            won.append(deal)
            dates += [days[0], closed]

    route = Route(rep)
    route.open(account, "Related")
    for deal in won:
        route.open(deal, "History")
    right = Answer("The average is right", mean)
    miss = NearMiss("Counts the lost deal", right, [*tools.look_up(account), *finish(str(mean + 9))])
    route.finish(str(mean))
    return Task(
        persona=rep,
        prompt=world.wording(CYCLE, account=account, stage=start.label),
        checks=[right],
        computed=[(mean, dates)],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[miss],
    )


FORECAST = [
    "What will {account} really sign by the end of {day}? Add up their open deals that close by then, "
    "but where {contact}'s emails differ from the CRM, go by the mail. Change nothing, and answer with "
    "the total.",
    "I haven't entered {contact}'s latest news yet, and don't want it entered now. Taking those mails into "
    "account, what is the total of the open deals with {account} that will close on or before {day}?",
    "Give me one figure for {account}: the sum of the open deals due to close no later than {day}, "
    "corrected for whatever {contact} has told me by email. Leave the records as they are.",
]


@family(
    "reporting.forecast-from-mail",
    owner="sales-ops",
    workflow="reporting",
    tier=2,
    apps=["crm", "inbox"],
    tags=["question"],
)
def forecast_from_mail(world: World) -> Task:
    """Total the deals that close by a date, after news by mail that the CRM doesn't have yet."""
    rep, cutoff = world.someone("sales_rep"), world.workday(30, 40)
    contact = ContactFactory.create(account=old_customer(world, rep), **names(1)[0])
    kinds = shuffled(
        [*world.dice.sample(["slips", "hurries", "shrinks", "dies"], 3), "shifts", "quiet", "distant"]
    )
    counted, recorded, mails = [], [], []
    for kind, fifties in zip(kinds, world.dice.sample(range(160, 900), len(kinds)), strict=True):
        amount, late = Decimal(50 * fifties), world.workday(45, 80)
        closes = late if kind in ("hurries", "distant") else world.workday(5, 14)
        deal, less = deal_with(contact, amount=amount, close_date=closes), amount - about(500, 4000)
        signing = "[we now expect to sign on|the signature is now planned for]"
        news, worth = {
            "slips": (f"{signing} {day(late)}", None),
            "hurries": (f"{signing} {day(pick([cutoff, world.workday(16, 28)]))}", amount),
            "shifts": (f"{signing} {day(world.workday(16, 28))}", amount),
            "shrinks": (f"[we have cut the scope|we need fewer users], so it comes to {money(less)}", less),
            "dies": ("[the project has been cancelled|we won't be going ahead]", None),
            "quiet": ("", amount),
            "distant": ("", None),
        }[kind]
        counted += [worth] if worth else []
        recorded += [amount] if closes <= cutoff else []
        if news:
            says = f"[An update on|Some news about] the {spoken(deal)}: {news}."
            mails.append(
                world.mail(contact, to=rep, subject=pick(["An update", "News", "Where we are"]), says=says)
            )
    total = sum(counted, Decimal(0))

    route = Route(rep)
    route.search(Deal, brand_of(contact.account))
    for mail in mails:
        route.read_mail(mail)
    right, stale = Answer("The total follows the mail", total, currency="USD"), sum(recorded, Decimal(0))
    guess = stale if stale != total else total - counted[0]
    miss = NearMiss("Goes by the CRM", right, [*tools.look_up(contact), *finish(money(guess))])
    route.finish(money(total))
    return Task(
        persona=rep,
        prompt=world.wording(FORECAST, account=contact.account, contact=contact, day=day(cutoff)),
        checks=[right],
        computed=[(total, counted)],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[miss],
    )


TIME_SPENT = [
    "How many minutes of meetings did I have last week with {account} and its subsidiaries? Count a "
    "meeting in my calendar if one of their contacts accepted it. Answer with the number alone.",
    "For my time sheet: add up, in minutes, last week's meetings that were accepted by at least one "
    "contact of {account} or of an account under it. Just the number, please.",
    "{account} asks how much of my time their group had last week, child accounts included. Total the "
    "minutes of the meetings to which one of their people said yes, and give only that number.",
]
SESSIONS = ("Check-in", "Planning session", "Working session", "Review", "Questions and answers", "Workshop")


@family(
    "reporting.time-with-a-group",
    owner="sales-ops",
    workflow="reporting",
    tier=2,
    apps=["crm", "calendar"],
    tags=["question"],
)
def time_with_a_group(world: World) -> Task:
    """Add up last week's meetings with an account and its subsidiary, but not with a namesake."""
    rep = world.someone("sales_rep")
    parent = old_customer(world, rep)
    child, namesake = (
        old_customer(world, rep, parent=parent),
        old_customer(world, rep, name=f"{brand_of(parent)} Ventures"),
    )
    head, deputy, cousin, stranger = (
        ContactFactory.create(account=account, **name)
        for account, name in zip((parent, parent, child, namesake), names(4), strict=True)
    )
    answers = [{head: "yes", deputy: "yes"}, {cousin: "yes"}, {stranger: "yes"}, {deputy: "no"}]
    answers += [{head: "no", pick([cousin, stranger]): "yes"}, {head: "yes"}]
    monday = world.today - timedelta(days=world.today.weekday() + 7)
    # The last meeting is on the Friday before.
    days = [monday + timedelta(days=ahead) for ahead in (*shuffled(range(5)), -3)]
    lengths, meetings, counted = shuffled([20, 30, 45, 60, 75, 90]), [], []
    for guests, when, minutes, title in zip(answers, days, lengths, shuffled(SESSIONS), strict=True):
        start = at(rep, when, world.dice.randint(9, 15))
        event: Event = EventFactory.create(organizer=rep, title=title, start=start, minutes=minutes)
        for person, response in guests.items():
            add_guests(event, [person], response=response)
        if when >= monday:
            meetings.append(occurrences.falling_on(event, event.first_day))
            if any(person != stranger and response == "yes" for person, response in guests.items()):
                counted.append((start, minutes))
    total = sum(minutes for _, minutes in counted)

    route = Route(rep)
    route.open(parent, "Related")
    route.add([*records.follow(child), *records.open_tab("Related")], tools.open_record(child, "related"))
    for meeting in sorted(meetings, key=lambda each: each.start):
        route.add(calendar.open_event(rep, meeting), tools.open_event(meeting))
    right = Answer("The minutes add up", total)
    miss = NearMiss(
        "Leaves out the subsidiary", right, [*tools.look_up(parent), *finish(str(total - lengths[1]))]
    )
    route.finish(str(total))
    return Task(
        persona=rep,
        prompt=world.wording(TIME_SPENT, account=parent),
        checks=[right],
        computed=[(total, [start.time() for start, _ in counted])],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[miss],
    )
