"""Tasks in the inbox alone."""

from datetime import timedelta

from apps.crm.models import Contact
from apps.inbox.models import Message
from apps.inbox.parts import File
from apps.workplace.formats import day
from apps.workplace.models import Staff
from deskgym.spec import Action
from seeds.authoring import Answer, NearMiss, Sent, Task, World, family, finish, rubric
from seeds.dice import pick
from seeds.factories.crm import AccountFactory, ContactFactory, products
from seeds.moves import inbox, tools


def _customer(rep: Staff, count: int = 1) -> list[Contact]:
    account = AccountFactory.create(owner=rep, type="customer")
    contacts: list[Contact] = ContactFactory.create_batch(count, account=account)
    return contacts


GO_LIVE = [
    "On what date does {account} now want to go live? It's somewhere in my mail. Answer with the date alone.",
    "I need the go-live date that {account} last gave me by email. Answer with the date alone.",
    "Check my mail for when {account} plans to go live, as things stand. Answer with the date alone.",
]


@family("inbox.go-live-date", owner="sales-ops", workflow="inbox", tier=1, apps=["inbox"], tags=["question"])
def go_live_date(world: World) -> Task:
    """Find a date in mail, which a later message may correct."""
    rep = world.someone("sales_rep")
    (first, second), (other,) = _customer(rep, 2), _customer(rep)
    planned, later, training, elsewhere = (
        world.workday(ahead, ahead + 9) for ahead in world.dice.sample(range(20, 70, 10), 4)
    )
    name = first.account.name if first.account else ""
    plan = "[We have agreed|The board has settled on|We are planning for] {} as the go-live date at {}."
    opening = world.mail(
        first, to=rep, subject="Rollout plan", says=plan.format(day(planned), name), at=world.ago(9, 14)
    )
    world.mail(
        other,
        to=rep,
        subject="Rollout plan",
        says=plan.format(day(elsewhere), other.account),
        at=world.ago(*pick([(1, 2), (6, 8), (15, 18)])),
    )
    corrected = world.dice.random() < 0.5
    news = (
        f"[Please disregard the go-live date that {first.first_name} sent|A change of plan]: {name} will "
        f"go live on {day(later)}. Training is on {day(training)}."
        if corrected
        else f"We talked about moving the {name} go-live to {day(later)}, "
        f"but [decided against it|have dropped the idea], so {first.first_name}'s date stands. Training "
        f"is on {day(training)}."
    )
    update = world.mail(
        second,
        to=rep,
        subject=pick(["Dates", "Training and go-live", "Update"]),
        says=news,
        at=world.ago(3, 5),
    )

    answer, wrong = (later, planned) if corrected else (planned, later)
    right = Answer("The date is the one that stands", answer)
    query = f'"{name}" go-live'
    reading = [*inbox.open_inbox(), *inbox.read(rep, opening, query), *inbox.read(rep, update, name)]
    return Task(
        persona=rep,
        prompt=world.wording(GO_LIVE, account=name),
        checks=[right],
        solution=[*reading, *finish(day(answer))],
        tool_solution=[
            *tools.read_mail(rep, opening, query),
            *tools.read_mail(rep, update, name),
            *finish(day(answer)),
        ],
        near_misses=[NearMiss("Gives the other date", right, [*reading, *finish(day(wrong))])],
    )


TRAINING = [
    "{contact} asked me when the {product} training can take place. Reply in that thread to say {date}, "
    "and keep everyone on their latest message in the loop.",
    "Please answer {contact}'s question about {product} training: we can do {date}. Stay in the same "
    "conversation, and include whoever their last message there includes.",
    "Tell {contact} that the {product} training is confirmed for {date}. It should be a reply to their "
    "most recent message about it, to all its recipients.",
]


@family(
    "inbox.confirm-training", owner="sales-ops", workflow="inbox", tier=1, apps=["inbox"], tags=["rubric"]
)
def confirm_training(world: World) -> Task:
    """Reply in the right thread, to the people who are on it now."""
    rep = world.someone("sales_rep")
    contact, leaver, joiner = _customer(rep, 3)
    product, other_product = world.dice.sample(products(), 2)
    date = world.workday(10, 30)
    ask = "[When could you run|Do you have a date for|Could we fix a day for] the {} training?"
    first = world.mail(
        contact,
        to=rep,
        cc=[leaver],
        subject=f"{product} training",
        says=ask.format(product),
        at=world.ago(5, 8),
    )
    swapped = (
        f"{joiner.first_name} is taking this over from {leaver.first_name}, who no longer needs to be copied."
    )
    question = world.mail(
        contact, to=rep, cc=[joiner], parent=first, says=f"{swapped} Any news on a date?", at=world.ago(1, 2)
    )
    decoy = world.mail(
        contact,
        to=rep,
        cc=[leaver],
        subject=f"{other_product} training",
        says=ask.format(other_product),
        at=world.ago(1, 2),
    )

    sent = Sent(
        "The reply gives the date to both", to=[contact], cc=[joiner], replying_to=question, mentions=[date]
    )
    text = f"Hi {contact.first_name},\n\nThe {product} training is confirmed for {day(date)}."
    opened, misopened = ([*inbox.open_inbox(), *inbox.read(rep, message)] for message in (question, decoy))
    return Task(
        persona=rep,
        prompt=world.wording(TRAINING, contact=contact, product=product, date=day(date)),
        checks=[sent],
        rubric=rubric("courtesy"),
        solution=[*opened, *inbox.reply_all(text), *inbox.send()],
        tool_solution=[*tools.read_mail(rep, question), *tools.reply_all(question, text)],
        near_misses=[
            NearMiss("Leaves out the copied colleague", sent, [*opened, *inbox.reply(text), *inbox.send()]),
            NearMiss("Answers the other thread", sent, [*misopened, *inbox.reply_all(text), *inbox.send()]),
        ],
    )


ORDER_FORM = [
    "Forward the signed order form from {account} to {colleague}. Make sure it's the signed one, not a "
    "draft.",
    "{colleague} needs the order form that {account} signed. Please forward the email that has it attached.",
    "Find the message in which {account} returned their order form with a signature, and forward it to "
    "{colleague}.",
]


@family("inbox.forward-order-form", owner="sales-ops", workflow="inbox", tier=2, apps=["inbox"])
def forward_order_form(world: World) -> Task:
    """Forward the right version of an attachment."""
    rep, colleague = world.someone("sales_rep"), world.someone("finance")
    (contact,), product = _customer(rep), pick(products())
    name, moment = str(contact.account), world.ago(6, 9)
    signatures = [f"Signed: {contact.name}, {contact.title}", "Signed: ____________", "Signed: ____________"]
    subjects = ["Order form", "Paperwork", f"{product} order"]
    versions = []
    for signature, subject, hours in zip(
        signatures, world.dice.sample(subjects, 3), world.dice.sample(range(0, 100, 24), 3), strict=True
    ):
        form = f"ORDER FORM\n\nCustomer: {name}\nProduct: {product}\nTerm: 12 months\n\n{signature}\n"
        says = f"[Attached is|Here is|Please find attached] [a copy of the|our] order form for {name}."
        file = File(f"order-form-{world.dice.randint(100, 999)}.txt", form.encode())
        versions.append(
            world.mail(
                contact, to=rep, subject=subject, says=says, files=[file], at=moment + timedelta(hours=hours)
            )
        )

    def forwarded(version: Message) -> list[Action]:
        return [
            *inbox.open_inbox(),
            *inbox.read(rep, version, f'"{name}" has:attachment'),
            *inbox.view_attachment(version.attachments.get().name),
            *inbox.forward(colleague.email),
            *inbox.send(),
        ]

    sent = Sent("The signed form went to the colleague", to=[colleague], forwarding=versions[0])
    return Task(
        persona=rep,
        prompt=world.wording(ORDER_FORM, account=name, colleague=colleague),
        checks=[sent],
        solution=forwarded(versions[0]),
        tool_solution=[
            *tools.read_mail(rep, versions[0], f'"{name}" has:attachment'),
            *tools.read_attachment(versions[0].attachments.get()),
            *tools.look_up(colleague),
            *tools.forward(versions[0], colleague),
        ],
        near_misses=[NearMiss("Forwards a draft", sent, forwarded(versions[1]))],
    )
