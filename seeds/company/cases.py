"""Support's queues, rules, targets and canned text, and the cases."""

from collections import defaultdict
from datetime import timedelta
from types import SimpleNamespace
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Q

from apps.crm import routing
from apps.crm.cases import TAG
from apps.crm.models import Account, CannedText, Case, CaseMail, CaseRule, Contact, ServiceTarget
from apps.crm.models.cases import Priority
from apps.crm.targets import retime_open_cases
from apps.inbox.models import Mailbox, Message
from apps.workplace import clock
from apps.workplace.rights import SUPPORT
from seeds.company.inbox_post import Post, Turn, Writer
from seeds.company.leads import open_queue
from seeds.company.plan import Plan
from seeds.company.policies import first_values
from seeds.dice import chance, dice, office_moment, pick, weighted
from seeds.factories.cases import CaseFactory, CaseNoteFactory, a_story
from seeds.factories.inbox import address_of, framed, worded
from seeds.factories.leads import talk
from seeds.policies import mirrors
from seeds.stock import stock

RESOLUTION_FACTOR = 4
SETTLED_AFTER = timedelta(days=9)
STATUS_SHARES = {"new": 9, "working": 11, "waiting": 10, "closed": 70}
AGES = {"new": (1, 2), "working": (1, 6), "waiting": (1, 9), "closed": (3, 120)}


@mirrors("service-targets")
def _set_targets(values: SimpleNamespace) -> None:
    for priority in Priority.values:
        hours = getattr(values, priority)
        target = {"reply_hours": hours, "resolution_hours": hours * RESOLUTION_FACTOR}
        ServiceTarget.objects.update_or_create(priority=priority, defaults=target)
    retime_open_cases()


def open_cases(plan: Plan) -> None:
    _set_up(plan)
    mailbox = Mailbox.objects.get(team="support")
    threads = _threads(mailbox)
    mailed = [case for messages in threads.values() if (case := _from_mail(messages))]
    customers = list(
        Contact.objects.filter(account__type=Account.Type.CUSTOMER, email_opt_out=False).select_related(
            "account"
        )
    )
    post, by_subject = Post(ZoneInfo(plan.zone)), {}
    for contact in dice().choices(customers, k=200 * plan.size - len(mailed)):
        case = _reported(plan, contact, post, mailbox)
        by_subject[_mail_subject(case)] = case
    post.flush()
    for thread, messages in _threads(mailbox).items():
        if thread not in threads:
            _file(by_subject[messages[0].subject], messages)


def _set_up(plan: Plan) -> None:
    general = open_queue("General support", "cases", Q(role__in=SUPPORT))
    priority = open_queue(
        "Priority support", "cases", Q(role="support_lead") | Q(title__endswith="Support Engineer")
    )
    billing = open_queue("Invoice questions", "cases", Q(role="support_lead") | Q(title="Support Specialist"))
    CaseRule.objects.create(position=1, name="Urgent cases", priority="urgent", queue=priority)
    CaseRule.objects.create(position=2, name="Billing", type="billing", queue=billing)
    CaseRule.objects.create(position=3, name="Platinum accounts", tier="platinum", queue=priority)
    CaseRule.objects.create(position=4, name="Everything else", queue=general)
    for name, text in stock("company/cases")["canned"].items():
        CannedText.objects.create(name=name, text=text)
    _set_targets(SimpleNamespace(**first_values(plan, "service-targets")))


def _threads(mailbox: Mailbox) -> dict[int, list[Message]]:
    threads = defaultdict(list)
    for message in Message.objects.filter(copies__conversation__mailbox=mailbox).select_related("author"):
        threads[message.thread_id].append(message)
    return threads


def _from_mail(messages: list[Message]) -> Case | None:
    """The case of a conversation that a customer began in the support mailbox."""
    first, last = messages[0], messages[-1]
    contact = Contact.objects.filter(email=first.sender_address).first()
    if contact is None:
        return None
    owner = next((each.author for each in messages if each.author and each.author.role in SUPPORT), None)
    status = "new" if len(messages) == 1 else "waiting" if last.sent_as_id else "working"
    status = "closed" if len(messages) > 1 and clock.now() - last.sent_at > SETTLED_AFTER else status
    types = stock("company/cases")["types"].items()
    kind = next(
        (key for key, words in types if any(word in first.subject.lower() for word in words)), "problem"
    )
    story = {
        "type": kind,
        "priority": "low" if kind in ("question", "feature") else weighted({"normal": 3, "high": 1}),
        "resolution": {"feature": "passed_on", "question": "answered"}.get(kind, "fixed"),
        "outcome": "",
    }
    given: dict[str, Any] = {"subject": first.subject, "description": first.body_text, "origin": "email"}
    given |= {"created_at": first.sent_at, "modified_at": last.sent_at, "created_by": None}
    case: Case = CaseFactory.create(
        contact=contact, status=status, story=story, **given, **({"owner": owner} if owner else {})
    )
    _queue_if_new(case)
    _file(case, messages)
    return case


def _reported(plan: Plan, contact: Contact, post: Post, mailbox: Mailbox) -> Case:
    """One that came by phone or through the web, with whatever has been written about it since."""
    status, story = weighted(STATUS_SHARES), a_story()
    opened = office_moment(plan.zone, newest=AGES[status][0], oldest=AGES[status][1])
    opened = max(opened, contact.created_at)
    values = {**talk(SimpleNamespace(created_at=opened)), "first": contact.first_name}
    values |= {"city": contact.account.billing_city} if contact.account else {}
    ladder = Priority.values
    raised = contact.account is not None and contact.account.tier == Account.Tier.PLATINUM
    priority = ladder[min(ladder.index(story["priority"]) + raised, len(ladder) - 1)]
    escalated = status != "new" and priority in ("high", "urgent") and chance(0.3)
    given = {"created_at": opened, "priority": priority, "escalated": escalated}
    case: Case = CaseFactory.create(contact=contact, status=status, story=story, values=values, **given)
    _queue_if_new(case)
    if status == "new" or case.owner is None:
        return case
    eighth = timedelta(seconds=(case.modified_at - opened).total_seconds() // 8)
    if chance(0.75):
        CaseNoteFactory.create(case=case, body=worded(story["note"], values), at=opened + eighth * 2)
    if chance(0.15):
        CaseNoteFactory.create(case=case, at=opened + eighth * 1)
    if status != "working" or chance(0.9 if priority in ("high", "urgent") else 0.5):
        us = Writer(mailbox.identity, signature=mailbox.signature, mailbox=mailbox, author=case.owner.pk)
        them, names = Writer(address_of(contact)), (contact.first_name, case.owner.first_name)
        text = framed(worded(story["reply"], values), to=names[0], me=names[1])
        turns = [Turn(us, [them], text, opened + eighth * 4)]
        if status == "closed" and story["resolution"] in ("fixed", "answered") and chance(0.35):
            turns.append(Turn(them, [us], pick(stock("company/cases")["thanks"]), opened + eighth * 7))
        post.thread(_mail_subject(case), turns)
    return case


def _mail_subject(case: Case) -> str:
    return f"{case.subject} {TAG.format(case.number)}"


def _queue_if_new(case: Case) -> None:
    if case.status == Case.Status.NEW and chance(0.75):
        case.owner, case.queue = routing.by_rules(case) or (case.owner, None)
        case.save(update_fields=["owner", "queue"])


def _file(case: Case, messages: list[Message]) -> None:
    for position, message in enumerate(messages):
        CaseMail.objects.create(case=case, message=message, position=position)
    case.replied_at = next((each.sent_at for each in messages if each.sent_as_id), None)
    case.save(update_fields=["replied_at"])
