"""Setting a mailbox up to act by itself."""

from datetime import date

from apps.calendar.occurrences import DAY
from apps.inbox.models import AwayReply, Mailbox, Message
from apps.workplace.formats import day
from apps.workplace.models import Staff
from seeds.authoring import STRAY, Created, Each, NearMiss, Task, World, family, rubric
from seeds.dice import chance, pick
from seeds.factories.crm import new_brand
from seeds.families.props.diary import cancel_leave, leave, working_day
from seeds.families.props.mailbox import conversation, labelled, tidying
from seeds.families.props.people import named, teammates
from seeds.families.staging import shuffled
from seeds.moves import inbox, routes, tools
from seeds.moves.routes import Route, joined

RULE = [
    "Make a mail rule so that future usage reports from {vendor} skip my inbox and get the label "
    '"{label}". It should match the one address that they will come from, and nothing else. File the '
    "reports that I already have in the same way, and leave their other mail alone.",
    "I don't want {vendor}'s usage reports in my inbox. Archive those that are there under \"{label}\", "
    "and add a rule that does the same from now on. Its only condition should be the exact address that "
    "will send them. The rest of their mail stays put.",
    'Usage reports from {vendor} belong under the label "{label}", out of the inbox. Move the ones so '
    "far, and no other mail. Then set up one rule for those to come, keyed only on the full sender "
    "address that they will use.",
]


@family("inbox.make-a-rule", owner="people-ops", workflow="inbox", tier=2, apps=["inbox"])
def make_a_rule(world: World) -> Task:
    """Make a rule for a sender whose address may be changing, and file what has already come."""
    me, brand = world.someone(), new_brand()
    vendor, domain = f"{brand} Metrics", f"{brand.lower()}metrics.example"
    old, announced, corrected, alerts = (
        f"{name}@{domain}" for name in shuffled(["notify", "mailer", "updates", "robot"])
    )
    label = labelled(me, f"{brand} reports", [])

    def arrives(address: str, subject: str, says: str, newest: int, oldest: int) -> Message:
        return world.mail(
            f"{vendor} <{address}>", to=me, subject=subject, says=says, at=world.ago(newest, oldest)
        )

    areas = world.dice.sample(["storage", "seats", "exports", "sign-ins"], world.dice.randint(2, 3))
    reports = [
        arrives(old, f"Usage report: {area}", f"Here is your report. Your use of {area} was steady.", 1, 20)
        for area in areas
    ]
    alert = arrives(
        alerts,
        "Alert: usage near your limit",
        "This is no routine report: [act soon|please check your plan].",
        1,
        20,
    )
    desk = f"service@{domain}"
    first = arrives(
        desk, "A change to our mail", f"Later this year, your reports will come from {announced}.", 9, 14
    )
    right, news = pick(
        [
            (
                corrected,
                f"Our last notice had a mistake. Reports will come from {corrected}, and alerts from "
                f"{announced}.",
            ),
            (
                announced,
                f"Our last notice left something out. Alerts will come from {corrected}, and reports as "
                "we told you.",
            ),
            (
                old,
                f"Our last notice no longer holds. Alerts will come from {corrected}, and reports from "
                "where they always have.",
            ),
        ]
    )
    second = arrives(desk, "About our last notice", news, 1, 5)

    def work(address: str, filed: list[Message]) -> Route:
        filing = [
            *inbox.select(*(each.subject for each in filed)),
            *inbox.move_to(label.name, inbox.SELECTED),
        ]
        ruling = inbox.make_rule({"From": address}, tick=["Skip the inbox"], label=label.name)
        calls = tools.sort_mail(*filed, folder="archive", add_labels=[label.name])
        calls += tools.call("save_rule", sender=address, archive=True, label=label.name)
        return routes.search_mail(f'from:"{vendor}" in:inbox') + Route([*filing, *ruling], calls)

    ruled = Created(
        "The rule is for the address to come",
        "inbox.Rule",
        mailbox=Mailbox.of(me),
        sender__same=right,
        archive=True,
        label=label,
        free=["mark_read"],
    )
    filed = Each(
        "The reports so far are filed",
        [conversation(me, each) for each in reports],
        folder="archive",
        labels=[{"label": label}],
    )
    sources = {corrected: [second], announced: [second, first], old: [second, reports[0]]}[right]
    route = joined(routes.mail(me, each) for each in sources) + work(right, reports)
    return Task(
        persona=me,
        prompt=world.wording(RULE, vendor=vendor, label=label.name),
        checks=[ruled, filed],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss("Takes another address", ruled, work(announced if right == old else old, reports).calls),
            NearMiss("Files the alert too", STRAY, work(right, [*reports, alert]).calls),
        ],
    )


AWAY = [
    "Set up my away reply for my next time off, as our policy on time off asks. The dates are in my "
    "calendar, and {manager} has mailed me about cover.",
    "My next leave is in my calendar. Please turn on an away reply for just those days, saying what "
    "policy wants it to say. {manager} told me by mail who stands in.",
    "I need an out-of-office message for the leave that I have coming up first. Follow the time off "
    "page; see my calendar for when, and {manager}'s mail for who covers.",
]


@family(
    "inbox.away-reply",
    owner="people-ops",
    workflow="inbox",
    tier=2,
    apps=["inbox", "calendar", "policies"],
    tags=["policy", "rubric"],
)
def away_reply(world: World) -> Task:
    """Set an away reply from the calendar's dates, with the cover that stands and the day of return."""
    me, rules = world.someone("sales_rep"), world.policy("time-off")
    manager, (planned, other, swapped, *_) = world.someone(reports=me), teammates(me, 3)
    AwayReply.objects.filter(mailbox__owner=me).delete()
    cancel_leave(me)
    first, later = world.workday(4, 12), world.workday(35, 45)
    last = working_day(first, world.dice.randint(2, 5))
    time_off, back = leave(me, first, last), working_day(last, 1)
    leave(me, later, working_day(later, 3))
    plans = [
        f"{who} [covers|stands in] for your leave from {day(start)}."
        for who, start in shuffled([(planned, first), (other, later)])
    ]
    plan = world.mail(
        manager, to=me, subject="Cover while you are away", says=" ".join(plans), at=world.ago(8, 12)
    )
    changed = chance(0.5)
    says = (
        f"[One change|A swap]: {swapped} will take your leave from "
        f"{day(first if changed else later)}. Your cover from {day(later if changed else first)} stays."
    )
    update = world.mail(manager, to=me, subject=pick(["Cover rota", "About your cover"]), says=says)
    cover, wrong = (swapped, planned) if changed else (planned, swapped)

    def work(who: Staff, returning: date) -> Route:
        text = f"Hello,\n\nI am away, and back on {day(returning)}. Until then, please write to {who}."
        calls = tools.call("set_away_reply", active=True, first_day=first, last_day=last, text=text)
        return Route(inbox.set_away(text, first, last), calls)

    replying = Created(
        "The reply covers the leave, and names the cover and the day of return",
        "inbox.AwayReply",
        mailbox=Mailbox.of(me),
        active=True,
        # The days off on either side may be in or out.
        first_day__range=(working_day(first, -1) + DAY, first),
        last_day__range=(last, back - DAY),
        text__mentions=[named(cover), back],
        text__omits=[wrong.name, other.name],
    )
    query = f'from:"{manager}" subject:cover'
    route = (
        routes.policy(rules)
        + routes.event(me, time_off)
        + routes.mail(me, plan, query)
        + routes.mail(me, update, query)
    )
    route += work(cover, back)
    return Task(
        persona=me,
        prompt=world.wording(AWAY, manager=manager),
        checks=[replying],
        allowed=tidying(me, plan, update),
        rubric=rubric("courtesy"),
        computed=[(back, [first]), (last, [first])],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss("Names the wrong cover", replying, work(wrong, back).calls),
            NearMiss("Gives the last day away as the day back", replying, work(cover, last).calls),
        ],
    )
