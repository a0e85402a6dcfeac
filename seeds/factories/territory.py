"""A territory with a new manager, its goods in the price book, its policy page and its first week."""

from dataclasses import dataclass
from decimal import Decimal

from apps.crm.models import Account, ApprovalRule, Price, PriceBook, Product
from apps.inbox.models import Mailbox
from apps.policies.models import Category, Policy, Revision
from apps.territory import closing
from apps.territory.economy import weeks
from apps.territory.economy.market import NAMES_NEEDED, Market, draw
from apps.territory.models import Territory, Week
from apps.workplace import clock, formats
from apps.workplace.models import Staff
from seeds.dice import dice, pick
from seeds.factories.business import business, kind_of_business
from seeds.factories.crm import an_industry, customers
from seeds.factories.workplace import StaffFactory
from seeds.stock import plain, stock


@dataclass(frozen=True)
class Planted:
    manager: Staff
    market: Market
    first_week: Week
    policy: Policy


def plant_territory(head: Staff) -> Planted:
    manager = StaffFactory.create(title="Territory Manager", department=head.department, manager=head)
    Mailbox.of(manager)
    goods, rival = stock("territory")["goods"][kind_of_business()], pick(business()["values"]["rival"])
    market = draw(dice(), products=goods, rival=rival, names=_unused_names())
    ApprovalRule.objects.filter(measure=ApprovalRule.Measure.DISCOUNT).update(active=False)
    territory = Territory.objects.create(
        manager=manager,
        market=market.model_dump_json(),
        product_ids=_add_goods(market, head),
        people={name: _someone_at(name) for name in market.names},
    )
    return Planted(manager, market, closing.begin(territory, market), _add_policy(market, head))


def in_dollars(cents: int) -> str:
    return formats.money(Decimal(cents) / 100)


def _unused_names() -> list[str]:
    taken = {name.partition(" ")[0] for name in Account.with_binned.values_list("name", flat=True)}
    brands = sorted({stem + end for stem in customers()["stems"] for end in customers()["endings"]} - taken)
    trades = customers()["industries"]
    return [f"{brand} {pick(trades[an_industry()])}" for brand in dice().sample(brands, NAMES_NEEDED)]


def _someone_at(account: str) -> list[str]:
    first, last = (pick(stock("company/names")[part]) for part in ("first", "last"))
    return [first, last, f"{plain(first)}.{plain(last)}@{plain(account)}.example"]


def _add_goods(market: Market, owner: Staff) -> list[int]:
    book, ids = PriceBook.objects.get(standard=True, currency="USD"), []
    for each in market.products:
        product = Product.objects.create(
            name=each.name, family=Product.Family.SERVICES, unit="each", owner=owner
        )
        Price.objects.create(book=book, product=product, list_price=Decimal(each.list_price) / 100)
        ids.append(product.pk)
    return ids


def _add_policy(market: Market, owner: Staff) -> Policy:
    page = stock("territory")["policy"]
    amounts = {name: in_dollars(getattr(market, name)) for name in ("credit", "running_cost", "visit_cost")}
    body = page["body"].format(**dict(market) | amounts, ageing=weeks.AGEING)
    policy = Policy.objects.create(
        **page | {"body": body},
        slug="running-a-territory",
        category=Category.objects.get(name="Pricing"),
        owner=owner,
        effective=clock.today(),
    )
    Revision.objects.create(policy=policy, number=1, body=body, note="First version", by=owner)
    return policy
