"""The catalogue and the approval rules."""

from decimal import Decimal
from types import SimpleNamespace

from apps.crm.models import ApprovalRule, Price
from apps.workplace import clock
from apps.workplace.models import Staff
from seeds.company.plan import Plan
from seeds.company.policies import first_values
from seeds.factories.business import with_own
from seeds.factories.quotes import PriceBookFactory, ProductFactory, selling
from seeds.policies import mirrors

Route, Measure = ApprovalRule.Route, ApprovalRule.Measure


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
    for product in with_own("company/selling", "products"):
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
