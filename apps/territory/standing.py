"""The open week, with all that the manager has done in it, by whichever page or tool."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any, Self, TypedDict

from django.http import Http404
from django.utils import timezone

from apps.calendar import occurrences
from apps.calendar.models import Event, Guest
from apps.crm.models import Quote, QuoteSending
from apps.crm.models.quotes import ANSWERED
from apps.territory.economy.business import Business, Plan, Remedy, Report
from apps.territory.economy.market import Market
from apps.territory.economy.overview import Shown, overview
from apps.territory.economy.weeks import within_hours
from apps.territory.models import Commitment, Territory, Week
from apps.workplace.models import Staff

VISIT, WEEK = timedelta(hours=1), timedelta(weeks=1)


class Records(TypedDict, total=False):
    """The ids of a buyer's records in the CRM, and the address that they answer at."""

    account: int
    contact: int
    address: str
    deal: int
    case: int


def manages(user: Staff) -> bool:
    return Territory.objects.filter(manager=user).exists()


@dataclass
class Standing:
    territory: Territory
    week: Week

    @classmethod
    def of(cls, user: Staff) -> Self:
        return cls.now(manager=user)

    @classmethod
    def now(cls, **where: Any) -> Self:
        territory = Territory.objects.defer("people").filter(**where).first()
        if territory is None:
            raise Http404("You don't run a territory.")
        return cls(territory, Week.objects.latest("number"))

    @cached_property
    def market(self) -> Market:
        return Market.model_validate_json(self.territory.market)

    @cached_property
    def business(self) -> Business:
        return Business.model_validate_json(self.week.business)

    @property
    def records(self) -> dict[str, Records]:
        kept: dict[str, Records] = self.week.records
        return kept

    @cached_property
    def plan(self) -> Plan:
        orders, campaigns, answers = Counter[str](), Counter[str](), dict[str, Remedy]()
        for text in Commitment.objects.filter(week=self.week.number).values_list("plan", flat=True):
            made = Plan.model_validate_json(text)
            orders.update(made.orders)
            campaigns.update(made.campaigns)
            answers |= made.answers
        quotes = {name: price for name, (price, _) in self.offers.items()}
        return Plan(quotes=quotes, orders=orders, campaigns=campaigns, visits=self._visits(), answers=answers)

    @cached_property
    def offers(self) -> dict[str, tuple[int, int]]:
        """For each buyer, the unit price and the id of the cheapest quote for just what they asked."""
        asking = {
            self.records[b.name]["deal"]: (b.name, b.enquiry) for b in self.business.buyers if b.enquiry
        }
        # Who marks a quote as accepted or declined has not spoken for the customer.
        sent = Quote.objects.filter(
            deal__in=asking, status__in=(Quote.Status.SENT, *ANSWERED), currency="USD"
        )
        sent = sent.filter(expires__gte=timezone.localdate(self.week.closes))
        lines, readers = defaultdict(list), defaultdict(set)
        for pk, deal, net, *line in sent.values_list(
            "pk", "deal", "net", "lines__product", "lines__quantity"
        ):
            lines[net, pk, deal].append(line)
        mailed = QuoteSending.objects.filter(quote__in=[pk for _, pk, _ in lines])
        for pk, address in mailed.values_list("quote", "message__recipients__address"):
            readers[pk].add(address)
        found: dict[str, tuple[int, int]] = {}
        for (net, pk, deal), quoted in sorted(lines.items()):
            name, enquiry = asking[deal]
            reached = pk not in readers or self.records[name]["address"] in readers[pk]
            if reached and quoted == [[self.territory.product_ids[enquiry.product], enquiry.quantity]]:
                found.setdefault(name, (round(100 * net / enquiry.quantity), pk))
        return found

    def _visits(self) -> list[str]:
        """Meetings of an hour or more, one at a time, that one buyer has accepted."""
        names = {records["address"]: name for name, records in self.records.items()}
        own = Event.objects.filter(organizer=self.territory.manager_id, all_day=False)
        visited, free_from = [], self.week.opened
        for each in occurrences.between(own, self.week.opened, self.week.closes):
            coming = [guest for guest in each.event.guests.all() if guest.response == Guest.Response.YES]
            buyers = [names[guest.address] for guest in coming if guest.address in names]
            if len(buyers) == 1 and free_from <= each.start <= each.end - VISIT:
                visited.append(buyers[0])
                free_from = each.end
        return within_hours(self.market, visited)

    def overview(self) -> Shown:
        last = Report.model_validate_json(self.week.report) if self.week.report else None
        shown = overview(self.market, self.business, self.plan, last)
        for kind, link in (("enquiries", "deal"), ("cases", "case"), ("customers", "account")):
            for each in shown[kind]:
                each[link] = self.records[each["customer"]].get(link)
        return {"closes": None if self.business.over else self.week.closes, **shown}
