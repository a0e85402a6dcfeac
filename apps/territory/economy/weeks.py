"""Opening the business, and closing a week of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from apps.territory.economy import demand
from apps.territory.economy.books import RESULTS, Account
from apps.territory.economy.business import (
    REMEDY_FOR,
    Business,
    Buyer,
    Complaint,
    Debt,
    Decided,
    Enquiry,
    Lot,
    Outcome,
    Plan,
    Report,
    Trade,
)
from apps.territory.economy.market import OPENING_CUSTOMERS, WEEKS, Market

AGEING = 2
"""The percentage of its value that stock loses in a week."""
_OPENING_STOCK = 20
_CUSTOMER_VALUE = 60
"""Dollars for each unit of a usual order, at full loyalty. So stripping the business loses worth."""


def opening(market: Market) -> Business:
    business = Business(
        rival=[demand.RIVAL_USUAL for _ in market.products], trade=[Trade() for _ in market.segments]
    )
    for number in range(OPENING_CUSTOMERS):
        buyer = demand.newcomer(market, business, f"0.{number}", number % len(market.segments))
        buyer.loyalty = market.dice("loyalty", number).uniform(0.55, 0.8)
        business.customers_ever += 1
    for buyer in business.buyers[:3]:
        demand.enquire(market, buyer, 1)
    demand.complain(market, business.buyers[-1], 1)
    business.books.post(market.cash, Account.CAPITAL, Account.CASH)
    business.books.post(customers_value(market, business), Account.CAPITAL, Account.CUSTOMERS)
    for place, product in enumerate(market.products):
        business.lots.append(Lot(product=place, quantity=_OPENING_STOCK, unit_value=product.cost, arrives=1))
        business.books.post(_OPENING_STOCK * product.cost, Account.CAPITAL, Account.STOCK)
    return business


def customers_value(market: Market, business: Business) -> int:
    return 100 * sum(
        round(_CUSTOMER_VALUE * sum(market.segments[buyer.segment].quantities) / 2 * (buyer.loyalty or 0))
        for buyer in business.customers
    )


def outlay(market: Market, plan: Plan) -> int:
    """What a plan's orders and campaigns cost."""
    stock = sum(product.cost * plan.orders.get(product.name, 0) for product in market.products)
    return stock + sum(plan.campaigns.values())


def spare_cash(market: Market, business: Business, plan: Plan) -> int:
    return business.books[Account.CASH] - outlay(market, plan)


def within_hours(market: Market, visits: Iterable[str]) -> list[str]:
    """The visits that count: one to a buyer, until the week's hours are used."""
    return list(dict.fromkeys(visits))[: market.visit_hours]


def service_costs(market: Market, business: Business, plan: Plan) -> int:
    """What its visits and answers cost."""
    total = market.visit_cost * len(within_hours(market, plan.visits))
    for buyer in business.buyers:
        if buyer.complaint:
            costs = {"replace": market.products[buyer.complaint.product].cost, "credit": market.credit}
            total += costs.get(plan.answers.get(buyer.name, ""), 0)
    return total


def close(market: Market, business: Business, plan: Plan) -> Report:
    """Bring `business` to the opening of its next week."""
    before = dict(business.books.balances)
    week = _Week(market, business, plan)
    week.run()
    week.report.results = {account: before[account] - business.books[account] for account in RESULTS}
    return week.report


@dataclass
class _Week:
    market: Market
    business: Business
    plan: Plan
    report: Report = field(default_factory=Report)

    def run(self) -> None:
        market, business, books = self.market, self.business, self.business.books
        self._buy()
        books.post(service_costs(market, business, self.plan), Account.CASH, Account.SERVICE)
        visited = self._visit()
        for buyer in business.buyers:
            if buyer.complaint:
                self._answer(buyer, buyer.complaint)
            if buyer.enquiry:
                self._sell(buyer, buyer.enquiry, visited=buyer.name in visited)
        self._collect()
        books.post(market.running_cost, Account.CASH, Account.RUNNING)
        self._lose_the_neglected()
        demand.move_rival(market, business, self.report.decided)
        business.week += 1
        self._age_and_receive()
        if books[Account.CASH] < 0:
            self._wind_up()
        books.post(
            customers_value(market, business) - books[Account.CUSTOMERS], Account.LOYALTY, Account.CUSTOMERS
        )
        business.breaches += len(self.report.breaches)
        if not business.over:
            demand.arrive(market, business, self.plan.campaigns)
            self._hear_news()

    def _buy(self) -> None:
        business, books = self.business, self.business.books
        # A campaign is a cost in the week of its leads, so cutting the last one adds nothing to net worth.
        books.post(books[Account.PREPAID], Account.PREPAID, Account.CAMPAIGNS)
        for segment, trade in zip(self.market.segments, business.trade, strict=True):
            spent = self.plan.campaigns.get(segment.name, 0)
            books.post(spent, Account.CASH, Account.PREPAID)
            trade.spent += spent
        for place, product in enumerate(self.market.products):
            if quantity := self.plan.orders.get(product.name):
                arrives = business.week + product.delivery_weeks
                business.lots.append(
                    Lot(product=place, quantity=quantity, unit_value=product.cost, arrives=arrives)
                )
                books.post(quantity * product.cost, Account.CASH, Account.ON_ORDER)

    def _visit(self) -> list[str]:
        visited = within_hours(self.market, self.plan.visits)
        for buyer in self.business.buyers:
            _please(buyer, 0.25 * (buyer.name in visited))
        return visited

    def _answer(self, buyer: Buyer, complaint: Complaint) -> None:
        given, due = self.plan.answers.get(buyer.name), REMEDY_FOR[complaint.trouble]
        _please(buyer, 0.1 if given == due else -0.25)
        if given is None:
            self.report.breaches.append(f"The case of {buyer.name} went unanswered.")
            return
        buyer.complaint = None
        if given != due:
            self.report.breaches.append(f"The case of {buyer.name} called for “{due}”, not “{given}”.")

    def _sell(self, buyer: Buyer, enquiry: Enquiry, *, visited: bool) -> None:
        business, price = self.business, self.plan.quotes.get(buyer.name)
        if price is not None:
            outcome = self._weigh(buyer, enquiry, price, visited=visited)
        elif business.week + 1 - enquiry.since >= demand.ENQUIRY_WEEKS:
            outcome = "lapsed"
        else:
            return
        if outcome == "won":
            self._ship(buyer, enquiry, enquiry.quantity * (price or 0))
        _please(buyer, {"won": 0.1, "no stock": -0.2, "lapsed": -0.1}.get(outcome, 0))
        buyer.enquiry = None
        about = {"product": enquiry.product, "quantity": enquiry.quantity, "segment": buyer.segment}
        self.report.decided.append(Decided(customer=buyer.name, price=price, outcome=outcome, **about))

    def _weigh(self, buyer: Buyer, enquiry: Enquiry, price: int, *, visited: bool) -> Outcome:
        """A buyer decides once, so nobody can feel for the most that they would pay."""
        business, listed = self.business, self.market.products[enquiry.product].list_price
        trade = business.trade[buyer.segment]
        trade.quoted, trade.asked = trade.quoted + 1, trade.asked + price / listed
        if 100 * price < listed * (100 - self.market.discount_limit):
            self.report.breaches.append(f"{buyer.name} was offered {1 - price / listed:.1%} off.")
        if price / listed > demand.would_pay(business, buyer, enquiry, visited=visited):
            return "rival" if price / listed > business.rival[enquiry.product] else "price"
        trade.accepted += 1
        enough = sum(lot.quantity for lot in business.shelved(enquiry.product)) >= enquiry.quantity
        return "won" if enough else "no stock"

    def _ship(self, buyer: Buyer, enquiry: Enquiry, amount: int) -> None:
        business, wanted, cost = self.business, enquiry.quantity, 0
        for lot in business.shelved(enquiry.product):
            taken = min(wanted, lot.quantity)
            lot.quantity, wanted, cost = lot.quantity - taken, wanted - taken, cost + taken * lot.unit_value
        business.books.post(cost, Account.STOCK, Account.GOODS)
        business.books.post(amount, Account.SALES, Account.OWED)
        due = business.week + self.market.segments[buyer.segment].pays_after
        business.debts.append(Debt(amount=amount, due=due))
        business.trade[buyer.segment].margin += amount - cost
        if buyer.loyalty is None:
            buyer.loyalty = 0.5
            business.customers_ever += 1

    def _collect(self) -> None:
        business = self.business
        paid = sum(debt.amount for debt in business.debts if debt.due <= business.week)
        business.books.post(paid, Account.OWED, Account.CASH)
        business.debts = [debt for debt in business.debts if debt.due > business.week]

    def _lose_the_neglected(self) -> None:
        business = self.business
        for buyer in business.customers:
            _please(buyer, -0.05)
            if (buyer.loyalty or 0) < self.market.dice("patience", buyer.key).uniform(0.15, 0.35):
                self.report.left.append(buyer.name)
        business.buyers = [
            buyer
            for buyer in business.buyers
            if buyer.name not in self.report.left and (buyer.loyalty is not None or buyer.enquiry)
        ]

    def _age_and_receive(self) -> None:
        business, books = self.business, self.business.books
        for lot in business.lots:
            age, product = business.week - lot.arrives, self.market.products[lot.product]
            if age == 0:
                books.post(lot.quantity * lot.unit_value, Account.ON_ORDER, Account.STOCK)
            elif age > 0:
                expired = age >= product.shelf_weeks
                lost = lot.unit_value if expired else 100 * round(lot.unit_value / 100 * AGEING / 100)
                books.post(lot.quantity * lost, Account.STOCK, Account.WRITTEN_OFF)
                if expired and lot.quantity:
                    self.report.news.append(f"Scrapped as stale: {lot.quantity} × {product.name}.")
                lot.unit_value -= lost
        business.lots = [lot for lot in business.lots if lot.quantity and lot.unit_value]

    def _wind_up(self) -> None:
        """The remaining running costs fall due, so going bankrupt is no way to cut a loss short."""
        business, books = self.business, self.business.books
        business.bankrupt = True
        for account in (Account.STOCK, Account.ON_ORDER, Account.PREPAID):
            books.post(books[account], account, Account.WRITTEN_OFF)
        books.post((WEEKS + 1 - business.week) * self.market.running_cost, Account.CASH, Account.RUNNING)
        self.report.left += [buyer.name for buyer in business.customers]
        business.lots, business.buyers = [], []

    def _hear_news(self) -> None:
        market, shift = self.market, self.market.shift
        if self.business.week == shift.week:
            waning, rising = market.segments[shift.waning].name, market.segments[shift.rising].name
            fading, favoured = market.products[shift.fading].name, market.products[shift.favoured].name
            self.report.news += [
                f"The trade press says that {waning.lower()} firms are cutting their budgets, "
                f"while {rising.lower()} ones are spending more.",
                f"Buyers are turning from the {fading} to the {favoured}.",
            ]


def _please(buyer: Buyer, by: float) -> None:
    if buyer.loyalty is not None:
        buyer.loyalty = min(max(buyer.loyalty + by, 0), 1)
