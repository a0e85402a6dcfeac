from datetime import date
from types import SimpleNamespace

import pytest

from apps.crm.models import ContactRole, Product
from apps.workplace.models import Staff
from seeds.company import selling
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory
from seeds.factories.quotes import ProductFactory, QuoteFactory
from seeds.factories.workplace import StaffFactory


@pytest.fixture
def shop(cast):
    """Reps give 10%, managers 20% and the Controller 30%. Support refunds 1,000."""
    cast.cora = StaffFactory(name="Cora Diaz", role="finance", title="Controller")
    Staff.objects.filter(pk=cast.fiona.pk).update(manager=cast.cora)
    selling.stock_catalogue([])
    selling.enforce_discounts(SimpleNamespace(rep_limit=10, manager_limit=20, ceiling=30))
    selling.enforce_refunds(SimpleNamespace(agent_limit=1000))
    tracking = ProductFactory(name="Fleet Tracking", price=200)
    account = AccountFactory(owner=cast.ravi, name="Alderwick Freight", billing_city="Nowhere")
    deal = DealFactory(
        account=account, name="Alderwick rollout", stage="proposal", currency="USD", amount=9000
    )
    contact = ContactFactory(account=account, first_name="Nina", last_name="Holt")
    ContactRole.objects.create(deal=deal, contact=contact, role="champion", primary=True)

    def quote(**values):
        usual = {"deal": deal, "order": [(tracking, 50)], "tax_rate": 0, "expires": date(2026, 5, 1)}
        return QuoteFactory(**usual | values)

    training = Product.objects.get(name="Administrator Training")
    return SimpleNamespace(
        account=account, deal=deal, contact=contact, tracking=tracking, training=training, quote=quote
    )
