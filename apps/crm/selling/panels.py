"""The buttons and cards that selling and billing add to the shared pages."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.db.models import Count

from apps.crm.models import (
    Approval,
    Campaign,
    CampaignMember,
    Contact,
    Contract,
    Deal,
    Invoice,
    Lead,
    Quote,
    Refund,
)
from apps.crm.models.quotes import ANSWERED
from apps.crm.objects.billing import PAYMENTS, REFUNDS
from apps.crm.objects.products import LINE_COLUMNS
from apps.crm.objects.quotes import OUTCOME_TONES, QUOTE_LINES, QUOTES
from apps.crm.selling import approvals, quotes
from apps.crm.views.approvals import ANSWERS
from apps.workplace import access, clock
from apps.workplace.extensions import HomePanel, ListAction, RecordAction, RecordPanel, register
from apps.workplace.models import Record, Staff
from apps.workplace.objects.declaration import Related, declared
from apps.workplace.objects.related import listed

PREVIEWED = 5
_ICONS = {"approve": "check", "reject": "x", "reassign": "forward", "recall": "undo-2"}


def plug_in() -> None:
    register(
        *(
            RecordAction(verb.capitalize(), _ICONS[verb], partial(_answering, verb), main=True)
            for verb in ANSWERS
        ),
        RecordAction("Submit for approval", "stamp", _on_quote("submit", _submittable), main=True),
        RecordAction("Send", "send", _on_quote("send", lambda quote: not quotes.lock_on(quote)), main=True),
        RecordAction("Record answer", "badge-check", _on_quote("answer", _was_sent), main=True),
        RecordAction("Printable view", "printer", _printable, dialog=False, main=True),
        RecordAction("Clone", "copy", _on_quote("clone")),
        RecordAction("Sync lines", "refresh-cw", _on_quote("sync")),
        RecordAction("New quote", "file-text", _quoting, main=True),
        RecordAction("Record a payment", "banknote", partial(_settling, PAYMENTS), main=True),
        RecordAction("Refund or credit", "undo-2", partial(_settling, REFUNDS), main=True),
        RecordAction("Start renewal", "repeat", _renewing, main=True),
        RecordAction("Add to campaign", "megaphone", _joining),
        ListAction("Add to campaign", _joining_ticked),
        RecordPanel("crm/quotes/lines.html", _lines, top=True),
        RecordPanel("crm/approvals/history.html", _history),
        RecordPanel("crm/overdue.html", _overdue, top=True),
        RecordPanel("crm/responses.html", _responses),
        HomePanel("crm/approvals/waiting.html", _waiting, order=5),
    )


def _submittable(quote: Quote) -> bool:
    return not quotes.lock_on(quote) and quotes.needs_approval(quote)


def _was_sent(quote: Quote) -> bool:
    return quote.status in (Quote.Status.SENT, *ANSWERED)


def _on_quote(route: str, applies: Callable[[Quote], bool] = bool) -> Callable[[Staff, Record], str | None]:
    def url(user: Staff, record: Record) -> str | None:
        offered = isinstance(record, Quote) and applies(record) and access.may(user, "edit", record)
        return f"{QUOTES.url_of(record)}{route}/" if offered else None

    return url


def _printable(user: Staff, record: Record) -> str | None:
    return f"{QUOTES.url_of(record)}print/" if isinstance(record, Quote) else None


def _quoting(user: Staff, record: Record) -> str | None:
    offered = isinstance(record, Deal) and access.may(user, "edit", record)
    return f"{QUOTES.url}new/?deal={record.pk}" if offered else None


def _answering(verb: str, user: Staff, record: Record) -> str | None:
    approval = approvals.pending_on(record) if isinstance(record, Quote | Refund) else record
    if not isinstance(approval, Approval) or approval.status != Approval.Status.PENDING:
        return None
    return (
        f"/approvals/{approval.pk}/{verb}/" if approvals.may_take(user, approval, ANSWERS[verb][0]) else None
    )


def _settling(kind: Any, user: Staff, record: Record) -> str | None:
    offered = isinstance(record, Invoice) and kind.offers(user, "create")
    return f"{kind.url}new/?invoice={record.pk}" if offered else None


def _renewing(user: Staff, record: Record) -> str | None:
    if not isinstance(record, Contract) or not access.may(user, "create", Deal):
        return None
    values = {
        "name": f"{record.account} renewal {record.renewal_date.year}",
        "account": record.account_id,
        "type": Deal.Type.RENEWAL,
        "close_date": record.renewal_date,
        "currency": record.currency,
    }
    return f"/deals/new/?{urlencode(values)}"


def _joining(user: Staff, record: Record) -> str | None:
    offered = _joining_ticked(user, type(record))
    return offered and f"/campaign-members/new/?{record._meta.model_name}={record.pk}&stay=1"


def _joining_ticked(user: Staff, model: type[Any]) -> str | None:
    offered = model in (Contact, Lead) and access.may(user, "create", CampaignMember)
    return f"{declared(model).url}campaign/" if offered else None


def _lines(request: Any, record: Record) -> dict[str, Any] | None:
    quote = record.quote if isinstance(record, Approval) else record
    if not isinstance(quote, Quote):
        return None
    return {
        "quote": quote,
        "list": listed(request.staff, QUOTES, quote, QUOTE_LINES, Related("quote", LINE_COLUMNS)),
        "unapproved": _submittable(quote),
    }


def _history(request: Any, record: Record) -> dict[str, Any] | None:
    subject = record.record if isinstance(record, Approval) else record
    if not isinstance(subject, Quote | Refund):
        return None
    requests = subject.approvals.select_related("owner", "created_by")
    steps: list[tuple[str, str, str, datetime | None, str]] = []
    for approval in requests.prefetch_related("decisions__by", "decisions__to"):
        if approval.status == Approval.Status.PENDING:
            steps.append(("Pending", "amber", f"Waiting for {approval.owner}", None, ""))
        for each in approval.decisions.all():
            who = f"{each.by}, to {each.to}" if each.to else str(each.by)
            steps.append(
                (
                    each.get_action_display(),
                    OUTCOME_TONES.get(each.action, "gray"),
                    who,
                    each.at,
                    each.comment,
                )
            )
        steps.append(("Submitted", "blue", str(approval.created_by), approval.created_at, approval.comment))
    return {"steps": steps}


def _overdue(request: Any, record: Record) -> dict[str, Any] | None:
    days = (clock.today() - record.due_date).days if isinstance(record, Invoice) and record.balance else 0
    return {"days": days} if days > 0 else None


def _responses(request: Any, record: Record) -> dict[str, Any] | None:
    if not isinstance(record, Campaign):
        return None
    counts = dict(record.members.order_by().values_list("status").annotate(Count("id")))
    widest = max(counts.values(), default=1)
    bars = [
        (each.label, counts[each], 100 * counts[each] // widest)
        for each in CampaignMember.Status
        if each in counts
    ]
    return {"bars": bars, "count": sum(counts.values())}


def _waiting(request: Any) -> dict[str, Any] | None:
    user = request.staff
    pending = (
        access.visible(user, Approval).filter(status=Approval.Status.PENDING).order_by("created_at", "id")
    )
    deciding = user.role in approvals.APPROVERS
    mine = pending.filter(owner=user) if deciding else pending.filter(created_by=user)
    shown = list(mine.select_related("owner", "created_by")[:PREVIEWED])
    return {"approvals": shown, "count": mine.count(), "deciding": deciding} if shown else None
