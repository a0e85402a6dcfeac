"""The company's mail."""

from datetime import datetime, time, timedelta

from django.db.models import F

from apps.inbox import quoting, sending, triage
from apps.inbox.delivery import deliver
from apps.inbox.models import Conversation, Copy, Folder, Label, Mailbox, Message, Rule, Template
from apps.workplace import clock
from apps.workplace.models import Staff
from apps.workplace.rights import FINANCE, SALES, SUPPORT
from apps.workplace.transactions import writing
from seeds.company.clientele import turned_down
from seeds.company.inbox_threads import Correspondence
from seeds.company.plan import Plan
from seeds.dice import chance, dice, pick
from seeds.factories.inbox import voices, worded

LABELS_FOR = {"Customers": SALES | SUPPORT, "Billing": FINANCE, "Escalations": SUPPORT}
SUBLABELS_FOR = SALES


def open_mailboxes(plan: Plan) -> None:
    for person in Staff.objects.all():
        _open_mailbox(plan, person)
    support = Mailbox.objects.create(
        team="support",
        team_name=f"{plan.name.split()[0]} Support",
        team_address=f"support@{plan.domain}",
        signature=f"Customer Support\n{plan.name}",
    )
    Label.objects.create(mailbox=support, name="Escalations", colour="red")
    for template in voices()["templates"]:
        Template.objects.create(name=template["name"], subject=template["subject"], text=template["body"])


def write_mail(plan: Plan) -> None:
    """All but the mail of deals, cases and leads, which comes with their stories."""
    correspondence = Correspondence(plan)
    correspondence.about_accounts()
    correspondence.between_colleagues()
    correspondence.from_machines()
    correspondence.rows.flush()
    for person in correspondence.staff:
        _leave_loose_ends(person)


def _open_mailbox(plan: Plan, person: Staff) -> None:
    signature = f"{person.name}\n{person.title}, {plan.name}\n{person.phone}"
    mailbox = Mailbox.objects.create(owner=person, signature=signature)
    made: dict[str, Label] = {}
    for path, colour in voices()["labels"].items():
        parent, _, name = path.rpartition("/")
        if person.role in (SUBLABELS_FOR if parent else LABELS_FOR.get(name, {person.role})):
            made[path] = Label.objects.create(
                mailbox=mailbox, name=name, parent=made.get(parent), colour=colour
            )
    if chance(0.5):
        Rule.objects.create(mailbox=mailbox, sender="bookings@wayfare.example", label=made["Travel"])


def _leave_loose_ends(person: Staff) -> None:
    """A half-written reply, something passed to the manager, something put off."""
    settled = Conversation.objects.filter(
        mailbox__owner=person, folder=Folder.INBOX, unread=False, last_at__lt=clock.now() - timedelta(days=5)
    )
    waiting = list(
        Copy.objects.filter(
            conversation__in=settled,
            outgoing=False,
            message__sent_at=F("conversation__last_at"),
            message__parent__isnull=False,
            message__automatic=False,
        )
        .exclude(message__sender_address__in=turned_down().values("contact__email"))
        .select_related("conversation__mailbox", "message")[:12]
    )
    chosen = dice().sample(waiting, min(len(waiting), 3))
    for last, habit in zip(chosen, ("draft", "forward", "snooze"), strict=False):
        conversation, message = last.conversation, last.message
        later = message.sent_at + timedelta(seconds=dice().randint(300, 3000))
        if habit == "draft":
            to, _ = quoting.reply_addresses(message, person.email, everyone=False)
            draft = sending.save_draft(
                person, sending.Letter(to=to, text=pick(voices()["drafts"]), parent=message)
            )
            Message.objects.filter(pk=draft.pk).update(sent_at=later)
        elif habit == "forward" and person.manager and message.author_id is None:
            text = worded(pick(voices()["forwards"]), {})
            files = list(message.attachments.all())
            deliver(
                sender=person,
                to=person.manager,
                text=text,
                files=files,
                parent=message,
                forwarded=True,
                at=later,
            )
        elif habit == "snooze":
            monday = clock.today() + timedelta(days=14 - clock.today().weekday())
            # It wakes during an episode, when nothing is setup any more.
            with writing("world"):
                triage.snooze(person, [conversation], until=datetime.combine(monday, time(8), person.tzinfo))
