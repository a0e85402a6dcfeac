"""The catalogue, the approval rules, and the quotes that go with the deals."""

from datetime import timedelta
from decimal import Decimal
from types import SimpleNamespace

from apps.crm.models import ApprovalRule, Deal, Price, Quote, Stage
from apps.workplace import clock
from apps.workplace.models import Staff
from seeds.company.plan import Plan
from seeds.company.policies import first_values
from seeds.dice import chance, dice, pick, weighted
from seeds.factories.billing import during
from seeds.factories.quotes import PriceBookFactory, ProductFactory, QuoteFactory, itemize, selling
from seeds.policies import mirrors

Status, Route, Measure = Quote.Status, ApprovalRule.Route, ApprovalRule.Measure
WAITING_WITH_EACH = 3


def stock_catalogue(products: list[str]) -> None:
    books = [
        PriceBookFactory.create(
            name=f"Standard {code}",
            currency=code,
            standard=True,
            description=f"Applies to each sale in {code} that names no other book.",
        )
        for code in selling()["rates"]
    ]
    for name in products:
        ProductFactory.create(name=name)
    for product in selling()["products"]:
        ProductFactory.create(**product)
    partner = PriceBookFactory.create(
        name="Partner USD", description="For accounts of the type Partner only."
    )
    retired = PriceBookFactory.create(
        name=f"List prices {clock.today().year - 1}", active=False, description="Replaced in January."
    )
    for price in books[0].prices.all():
        for book, share in ((partner, "0.8"), (retired, "0.9")):
            Price.objects.create(
                book=book, product_id=price.product_id, list_price=price.list_price * Decimal(share)
            )


def _set_rule(name: str, measure: str, above: int, route: str) -> None:
    controller = Staff.objects.filter(title="Controller").first() if route == Route.PERSON else None
    values = {"measure": measure, "above": above, "route": route, "approver": controller}
    ApprovalRule.objects.update_or_create(name=name, defaults=values)


@mirrors("discounts")
def enforce_discounts(policy: SimpleNamespace) -> None:
    _set_rule("Discount above a rep's limit", Measure.DISCOUNT, policy.rep_limit, Route.MANAGER)
    _set_rule("Discount above a manager's limit", Measure.DISCOUNT, policy.manager_limit, Route.PERSON)
    _set_rule("Discount ceiling", Measure.DISCOUNT, policy.ceiling, Route.REFUSE)


@mirrors("refunds")
def enforce_refunds(policy: SimpleNamespace) -> None:
    _set_rule("Refund above Support's limit", Measure.REFUNDED, policy.agent_limit, Route.PERSON)


def set_prices(plan: Plan) -> None:
    stock_catalogue(plan.products)
    enforce_discounts(SimpleNamespace(**first_values(plan, "discounts")))
    enforce_refunds(SimpleNamespace(**first_values(plan, "refunds")))


def write_quotes(plan: Plan) -> None:
    limits = SimpleNamespace(**first_values(plan, "discounts"))
    deals = Deal.objects.select_related("account", "owner__manager")
    for deal in deals.filter(stage__in=(Stage.CLOSED_WON, Stage.CLOSED_LOST)):
        won = deal.stage == Stage.CLOSED_WON
        if won or (deal.loss_reason in ("price", "competitor") and chance(0.6)):
            itemize(deal, discount=weighted({0: 6, 5: 2, 10: 2, 15: 1}))
            drafted = max(
                deal.created_at, during(deal.close_date - timedelta(days=dice().randint(2, 25)), deal.owner)
            )
            QuoteFactory.create(
                deal=deal, status=Status.ACCEPTED if won else Status.DECLINED, created_at=drafted
            )

    late = list(deals.filter(stage__in=(Stage.PROPOSAL, Stage.NEGOTIATION)))
    dice().shuffle(late)
    waiting: list[Staff | None] = []
    for deal in late[: len(late) * 3 // 4]:
        if chance(0.6):
            itemize(deal)
        within = pick([0, 0, 3, 5, limits.rep_limit])
        above = dice().randint(limits.rep_limit + 1, limits.manager_limit)
        if waiting.count(deal.owner.manager) < WAITING_WITH_EACH:
            waiting.append(deal.owner.manager)
            QuoteFactory.create(deal=deal, status=Status.IN_REVIEW, discount=above, oldest=3)
        elif waiting.count(None) < WAITING_WITH_EACH:
            waiting.append(None)
            steep = dice().randint(limits.manager_limit + 1, limits.ceiling)
            QuoteFactory.create(deal=deal, status=Status.IN_REVIEW, discount=steep, oldest=3)
        else:
            status = weighted({Status.DRAFT: 3, Status.SENT: 7, Status.APPROVED: 1, Status.REJECTED: 1})
            decided = status in (Status.APPROVED, Status.REJECTED) or chance(0.2)
            oldest = 45 if status == Status.SENT else 12
            QuoteFactory.create(
                deal=deal, status=status, discount=above if decided else within, oldest=oldest
            )
