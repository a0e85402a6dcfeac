"""What the CRM adds to the home page and to records' headers."""

from typing import Any

from django.db.models import Count, Sum

from apps.crm.models import Account, Deal, File, Quota, Stage, Todo
from apps.crm.models.deals import CLOSED
from apps.crm.objects.deals import DEALS
from apps.crm.views.files import preview
from apps.workplace import access, clock
from apps.workplace.extensions import HomePanel, RecordAction, RecordPanel, Tab, register
from apps.workplace.formats import IN_DOLLARS
from apps.workplace.models import Record, Staff
from apps.workplace.objects.cells import Reader
from apps.workplace.objects.declaration import url_of
from apps.workplace.objects.periods import span

PREVIEWED = 6


def plug_in() -> None:
    apps = ("sales", "service", "finance", "marketing")
    register(
        Tab("Reports", "/reports/", "chart-column", apps, order=80),
        Tab("Dashboards", "/dashboards/", "layout-dashboard", apps, order=81),
        HomePanel("crm/pipeline.html", _pipeline, order=10),
        HomePanel("crm/closing.html", _closing, order=60),
        HomePanel("crm/todos.html", _todos, side=True, order=60),
        HomePanel("crm/recent.html", _recent_accounts, order=70),
        RecordAction("View hierarchy", "network", _hierarchy, dialog=False, main=True),
        RecordPanel(
            "crm/file_preview.html",
            lambda request, record: preview(record) if isinstance(record, File) else None,
        ),
    )


def _hierarchy(user: Staff, record: Record) -> str | None:
    return f"{url_of(record)}hierarchy/" if isinstance(record, Account) else None


def _pipeline(request: Any) -> dict[str, Any] | None:
    if not access.may(request.staff, "read", Deal):
        return None
    first, last = span("this_quarter", clock.today())
    deals = access.visible(request.staff, Deal).filter(close_date__range=(first, last)).order_by()
    groups = deals.values("stage", "currency").annotate(count=Count("id"), total=Sum("amount", default=0))
    totals, counts = dict.fromkeys(Stage.values, 0), dict.fromkeys(Stage.values, 0)
    for group in groups:
        totals[group["stage"]] += round(group["total"] * IN_DOLLARS[group["currency"]])
        counts[group["stage"]] += group["count"]
    quotas = access.visible(request.staff, Quota).filter(starts=first)
    quota, won = quotas.aggregate(total=Sum("amount", default=0))["total"], totals[Stage.CLOSED_WON]
    stages = [stage for stage in Stage if stage not in CLOSED]
    widest = max(totals[stage] for stage in stages) or 1
    return {
        "quarter": f"Q{first.month // 3 + 1} {first.year}",
        "won": won,
        "open": sum(totals[stage] for stage in stages),
        "quota": quota,
        "attained": round(100 * won / quota) if quota else 0,
        "stages": [
            (stage, counts[stage], totals[stage], round(100 * totals[stage] / widest)) for stage in stages
        ],
        "rates": IN_DOLLARS,
    }


def _closing(request: Any) -> dict[str, Any] | None:
    user = request.staff
    deals = access.visible(user, Deal).exclude(stage__in=CLOSED).filter(close_date__gte=clock.today())
    soonest = list(deals.order_by("close_date", "id")[:PREVIEWED])
    columns = DEALS.shown(user, ("name", "stage", "amount", "close_date"))
    reader = Reader(user, DEALS, soonest, columns)
    rows = [reader.row(deal) for deal in soonest]
    return {"columns": columns, "rows": rows, "url": f"{DEALS.url}?view=open"} if rows else None


def _todos(request: Any) -> dict[str, Any]:
    today = clock.today()
    todos = access.visible(request.staff, Todo).filter(owner=request.staff, status=Todo.Status.OPEN)
    due = todos.filter(due_date__lte=today).order_by("due_date", "id").select_related("account", "contact")
    return {"todos": due[:PREVIEWED], "count": due.count(), "today": today}


def _recent_accounts(request: Any) -> dict[str, Any] | None:
    """For roles that have no deals to show."""
    if access.may(request.staff, "read", Deal):
        return None
    accounts = access.visible(request.staff, Account).select_related("owner")
    return {"accounts": accounts.order_by("-modified_at", "id")[:PREVIEWED]}
