import pytest

from apps.episodes.files import EpisodeFile
from apps.registry.library.models import Draft
from apps.studio.authoring import drafts
from apps.studio.authoring.plans import Plan
from apps.workplace.models import Staff
from deskgym.spec.task import Company
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory
from tests.apps.studio.authoring.drafted import Drafted


@pytest.fixture
def draft(signed_in, small_company):
    """Its scene has Ravi's `deal` of 1,000, and a `contact` at the same account."""
    client = signed_in("author")
    company = Company(name="cast", digest=small_company)
    made = Drafted(
        client, drafts.begin(client.member, company, Plan(takes=[]), skin="harbor", persona=None).id
    )
    with made.staging():
        made.persona = Staff.objects.get(pk=made.take.persona)
        account = AccountFactory(owner=made.persona)
        made.contact = ContactFactory(account=account, owner=made.persona, email="ann@acme.example")
        made.deal = DealFactory(name="Acme renewal", account=account, owner=made.persona, amount=1000)
    made.ask("Raise the Acme renewal to 1,200.")
    yield made
    for each in Draft.objects.all():
        plan = Plan.model_validate_json(each.document)
        for built in filter(None, (plan.stage, plan.show)):
            EpisodeFile(built.file).delete()


@pytest.fixture
def shown(draft):
    draft.set_deal(amount=1200)
    return draft
