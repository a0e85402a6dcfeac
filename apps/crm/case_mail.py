"""Mail through the support mailbox opens a case, or joins the one that it is about."""

import re

from apps.crm import routing
from apps.crm.cases import MAX_TEXT, draw_number, next_position, support_mailbox
from apps.crm.models import Case, CaseMail, Contact
from apps.crm.models.cases import Origin
from apps.crm.targets import Targets
from apps.inbox.directory import home_domain
from apps.inbox.models import Folder, Message
from apps.workplace.notifications import notify
from apps.workplace.objects.services import log
from apps.workplace.transactions import deliberate, derived

_TAGGED = re.compile(r"\(Case ([0-9]{6})\)")


def file(message: Message) -> None:
    """What a rule or a reopening does here is judged as the act of whoever sent the message."""
    mailbox = support_mailbox()
    copy = (
        mailbox
        and message.copies.filter(conversation__mailbox=mailbox).select_related("conversation").first()
    )
    if not copy or copy.conversation.folder in (Folder.SPAM, Folder.TRASH):
        return
    case = _tagged(message) or of_thread(message)
    is_new = case is None
    if case is None:
        if copy.outgoing or message.automatic:
            return
        case = _open(message)
    with derived():
        CaseMail.objects.create(case=case, message=message, position=next_position(case))
    if copy.outgoing:
        _count_reply(case, message)
    elif not message.automatic:
        _wake(case, message, is_new=is_new)


def of_thread(message: Message) -> Case | None:
    filed = CaseMail.objects.filter(message__thread=message.thread_id, case__deleted_at=None).last()
    return filed.case if filed else None


def _tagged(message: Message) -> Case | None:
    """A number is easy to guess, so it counts only from a colleague or from the case's own customer."""
    numbers = _TAGGED.findall(message.subject)
    case = Case.objects.filter(number=numbers[-1]).first() if numbers else None
    return case if case and (_is_ours(message) or message.sender_address == case.requester_address) else None


def _is_ours(message: Message) -> bool:
    return message.author_id is not None or message.sent_as_id is not None


def _open(message: Message) -> Case:
    address = message.reply_to or message.sender_address
    namesakes = list(Contact.objects.filter(email__iexact=message.sender_address)[:2])
    contact = namesakes[0] if len(namesakes) == 1 else None
    case = Case(
        number=draw_number(),
        subject=str(message),
        description=message.body_text[:MAX_TEXT],
        origin=Origin.EMAIL,
        contact=contact,
        account=contact.account if contact else None,
        supplied_email="" if contact and address == message.sender_address else address,
        created_at=message.sent_at,
        modified_at=message.sent_at,
        created_by=message.author,
    )
    case.owner, case.queue = routing.by_rules(case) or routing.fallback(Case)
    case.reply_due, case.resolution_due = Targets().due(case.priority, case.created_at)
    with deliberate():
        case.save()
    return case


def _count_reply(case: Case, message: Message) -> None:
    """Only a person's mail to the customer stops the first-reply clock."""
    readers, home = message.addressed("to", "cc"), home_domain()
    asker = case.requester_address
    reached = any(each.address == asker if asker else each.domain != home for each in readers)
    if reached and not message.automatic and case.replied_at is None:
        with derived():
            Case.objects.filter(pk=case.pk).update(replied_at=message.sent_at)


def _wake(case: Case, message: Message, *, is_new: bool) -> None:
    if not _is_ours(message) and case.status in (Case.Status.WAITING, Case.Status.CLOSED):
        changes = [("status", case.get_status_display(), Case.Status.WORKING.label)]
        changes += [("resolution", case.get_resolution_display(), "")] * bool(case.resolution)
        case.status, case.resolution, case.closed_at = Case.Status.WORKING, "", None
        case.modified_at, case.modified_by = message.sent_at, None
        with deliberate():
            case.save()
        log(None, case, changes)
    if case.owner:
        news = "opened" if is_new else "wrote on"
        notify(
            case.owner,
            f"{message.sender_name or message.sender_address} {news} {case}.",
            case.get_absolute_url(),
        )
