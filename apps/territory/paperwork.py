"""The quotes, campaigns, meetings and closed cases that the manager's decisions leave in the workplace."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.utils import timezone

from apps.calendar.models import Event, Guest
from apps.crm.models import Campaign, Case, Deal, Quote, QuoteLine
from apps.territory.clientele import FIRST_STEP
from apps.territory.economy.business import Plan, Remedy
from apps.territory.standing import VISIT, Standing
from apps.workplace import clock
from apps.workplace.models import Staff

_RESOLUTIONS: dict[Remedy, tuple[Case.Resolution, str]] = {
    "replace": (Case.Resolution.FIXED, "A replacement was sent."),
    "credit": (Case.Resolution.FIXED, "The account was credited."),
    "advise": (Case.Resolution.ANSWERED, "Advice was given."),
}


def write(user: Staff, standing: Standing, plan: Plan, slots: Sequence[datetime]) -> None:
    stamps = {"owner": user, "created_by": user, "modified_by": user}
    _send_quotes(standing, plan, stamps)
    _book_visits(user, standing, plan, slots)
    Campaign.objects.bulk_create(
        Campaign(
            name=f"{segment} firms, week {standing.week.number}",
            status=Campaign.Status.IN_PROGRESS,
            start_date=clock.today(),
            end_date=timezone.localdate(standing.week.closes),
            budget=Decimal(spent) / 100,
            actual_cost=Decimal(spent) / 100,
            **stamps,
        )
        for segment, spent in plan.campaigns.items()
        if spent
    )
    for name, remedy in plan.answers.items():
        resolution, notes = _RESOLUTIONS[remedy]
        Case.with_binned.filter(pk=standing.records[name]["case"]).update(
            status=Case.Status.CLOSED,
            resolution=resolution,
            resolution_notes=notes,
            modified_by=user,
            **dict.fromkeys(("replied_at", "closed_at", "modified_at"), clock.now()),
        )


def _send_quotes(standing: Standing, plan: Plan, stamps: dict[str, Any]) -> None:
    quotes: list[Quote] = []
    lines: list[QuoteLine] = []
    for buyer in standing.business.buyers:
        if buyer.enquiry and buyer.name in plan.quotes:
            product, records = standing.market.products[buyer.enquiry.product], standing.records[buyer.name]
            line = QuoteLine(
                product_id=standing.territory.product_ids[buyer.enquiry.product],
                quantity=buyer.enquiry.quantity,
                list_price=Decimal(product.list_price) / 100,
                sales_price=Decimal(plan.quotes[buyer.name]) / 100,
            )
            line.reckon()
            line.quote = Quote(
                number=Quote.new_number(),
                name=f"{product.name} for {buyer.name}",
                deal_id=records["deal"],
                account_id=records["account"],
                contact_id=records["contact"],
                status=Quote.Status.SENT,
                expires=timezone.localdate(standing.week.closes),
                **stamps,
            )
            vars(line.quote).update(line.quote.sums([line]))
            quotes.append(line.quote)
            lines.append(line)
    Quote.objects.bulk_create(quotes)
    QuoteLine.objects.bulk_create(lines)
    Deal.objects.filter(pk__in=[quote.deal_id for quote in quotes], next_step=FIRST_STEP).update(next_step="")


def _book_visits(user: Staff, standing: Standing, plan: Plan, slots: Sequence[datetime]) -> None:
    events = Event.objects.bulk_create(
        Event(
            organizer=user,
            title=f"Visit: {name}",
            start=start,
            end=start + VISIT,
            zone=user.zone,
            record_model="crm.Account",
            record_id=standing.records[name]["account"],
        )
        for name, start in zip(plan.visits, slots, strict=True)
    )
    Guest.objects.bulk_create(
        Guest(event=event, address=standing.records[name]["address"], response=Guest.Response.YES)
        for name, event in zip(plan.visits, events, strict=True)
    )
