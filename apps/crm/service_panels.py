"""What leads and cases add to the home page and to their own pages."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, F, Q

from apps.crm import cases, routing
from apps.crm.models import Case, Lead
from apps.crm.objects.cases import CASES
from apps.crm.objects.leads import LEADS
from apps.crm.targets import Targets
from apps.workplace import access, clock
from apps.workplace.extensions import HomePanel, ListAction, RecordAction, RecordPanel, register
from apps.workplace.models import Queue, Record, Staff
from apps.workplace.objects.cells import Reader, prepared
from apps.workplace.objects.declaration import declared
from apps.workplace.rights import SUPPORT

PREVIEWED = 6
STILL_OPEN = {
    Lead: ~Q(status__in=(Lead.Status.CONVERTED, Lead.Status.UNQUALIFIED)),
    Case: ~Q(status=Case.Status.CLOSED),
}


def plug_in() -> None:
    register(
        HomePanel("crm/cases/home.html", _unanswered, order=11),
        HomePanel("crm/cases/home.html", _my_cases, order=12),
        HomePanel("crm/queues.html", _my_queues, side=True, order=40),
        RecordAction("Accept", "hand", _accept, main=True, post=True, order=1),
        RecordAction("Convert", "arrow-right-left", _convert, main=True, order=2),
        RecordAction("Escalate", "flame", _escalate, main=True, order=3),
        RecordAction("Close case", "circle-check", _close, main=True, order=4),
        RecordAction("Reopen", "rotate-ccw", _reopen, main=True, post=True, order=5),
        RecordAction(
            "Move to a queue",
            "inbox",
            lambda user, record: _routed(user, record, "edit/?only=queue"),
            order=6,
        ),
        RecordAction(
            "Run assignment rules",
            "route",
            lambda user, record: _routed(user, record, "assign/"),
            post=True,
            order=7,
        ),
        ListAction("Accept", _accept_ticked, order=1),
        RecordPanel("crm/leads/converted.html", _converted, top=True),
        RecordPanel("crm/cases/targets.html", _targets, top=True),
        RecordPanel("crm/cases/feed.html", _feed, order=10),
    )


def _routed(user: Staff, record: Record, route: str, applies: bool = True) -> str | None:
    offered = applies and isinstance(record, Lead | Case) and declared(record).offers(user, "edit", record)
    return record.get_absolute_url() + route if offered else None


def _accept(user: Staff, record: Record) -> str | None:
    return _routed(
        user, record, "accept/", isinstance(record, Lead | Case) and routing.may_accept(user, record)
    )


def _accept_ticked(user: Staff, model: type[Any]) -> str | None:
    kind = declared(model)
    is_member = model in STILL_OPEN and user.memberships.filter(queue__holds=kind.plural).exists()
    return f"{kind.url}accept/" if is_member else None


def _convert(user: Staff, record: Record) -> str | None:
    return _routed(user, record, "convert/", isinstance(record, Lead))


def _escalate(user: Staff, record: Record) -> str | None:
    return _routed(
        user, record, "escalate/", isinstance(record, Case) and not (record.closed_at or record.escalated)
    )


def _close(user: Staff, record: Record) -> str | None:
    return _routed(user, record, "close/", isinstance(record, Case) and not record.closed_at)


def _reopen(user: Staff, record: Record) -> str | None:
    return _routed(user, record, "reopen/", isinstance(record, Case) and bool(record.closed_at))


def _converted(request: Any, record: Record) -> dict[str, Any] | None:
    if not (isinstance(record, Lead) and record.converted_at):
        return None
    made = [each for each in (record.account, record.contact, record.deal) if each and not each.deleted_at]
    shown = [(declared(each), each) for each in made if access.may(request.staff, "read", each)]
    return {"lead": record, "made": shown}


def _targets(request: Any, record: Record) -> dict[str, Any] | None:
    if not isinstance(record, Case):
        return None
    targets = Targets()
    clocks = (
        ("First reply", record.reply_due, record.replied_at),
        ("Resolution", record.resolution_due, record.closed_at),
    )
    lines = [(label, due, *_standing(targets, record, due, met)) for label, due, met in clocks if due]
    return {"case": record, "lines": lines} if lines or record.escalated else None


def _standing(targets: Targets, case: Case, due: datetime, met: datetime | None) -> tuple[str, str]:
    """In words, with a tone."""
    if met:
        return ("Met", "green") if met <= due else ("Missed", "red")
    if case.closed_at:
        return "Closed with no reply", "gray"
    if clock.now() > due:
        return "Overdue", "red"
    whole, left = targets.between(case.created_at, due), targets.between(clock.now(), due)
    hours, minutes = divmod(left // timedelta(minutes=1), 60)
    used = 100 * (whole - left) // whole if whole else 0
    return f"{hours} h {minutes} min left, {used}% used", "amber" if used >= 50 else "blue"


def _feed(request: Any, record: Record) -> dict[str, Any] | None:
    if not isinstance(record, Case):
        return None
    return {
        "case": record,
        "posts": cases.conversation(record),
        "may_reply": cases.may_reply(request.staff, record),
        "reads_mail": request.staff.role in SUPPORT,
    }


def _listed(user: Staff, title: str, view: str, rows: Any, last: str) -> dict[str, Any] | None:
    if user.role not in SUPPORT:
        return None
    columns = CASES.shown(user, ("name", "priority", "status", last))
    rows = prepared(CASES, rows.filter(STILL_OPEN[Case]), columns).order_by(
        F(last).asc(nulls_last=True), "id"
    )
    shown = list(rows[:PREVIEWED])
    reader = Reader(user, CASES, shown, columns)
    context = {"columns": columns, "rows": [reader.row(each) for each in shown], "count": rows.count()}
    return {**context, "title": title, "url": f"{CASES.url}?view={view}"}


def _unanswered(request: Any) -> dict[str, Any] | None:
    rows = Case.objects.filter(replied_at=None)
    return _listed(request.staff, "Awaiting a first reply", "unanswered", rows, "reply_due")


def _my_cases(request: Any) -> dict[str, Any] | None:
    rows = Case.objects.filter(owner=request.staff)
    return _listed(request.staff, "My open cases", "my-open", rows, "resolution_due")


def _my_queues(request: Any) -> dict[str, Any] | None:
    lines = []
    for kind, model in ((LEADS, Lead), (CASES, Case)):
        waiting = (
            model.objects.filter(STILL_OPEN[model]).order_by().values_list("queue").annotate(Count("id"))
        )
        mine = Queue.objects.filter(members__staff=request.staff, holds=kind.plural)
        counts = dict(waiting) if access.may(request.staff, "read", model) else {}
        url = f"{kind.url}?view=queued&f={kind.views[0].filters[0]}&f=queue:is:"
        lines += [(queue, f"{url}{queue.pk}", counts.get(queue.pk, 0)) for queue in mine]
    return {"lines": lines} if lines else None
