"""Records that someone entered a second time, each with something that the first one lacks."""

from datetime import timedelta

from apps.crm.models import Account, Contact, Lead
from seeds.company.plan import Plan
from seeds.dice import dice, office_moment
from seeds.factories.activities import CallFactory
from seeds.factories.crm import AccountFactory, ContactFactory
from seeds.factories.leads import LeadFactory

LEGAL_FORMS = ("Inc.", "Ltd", "LLC", "Corp.")


def enter_twice(plan: Plan) -> None:
    accounts = list(
        Account.objects.filter(
            parent=None, children=None, owner__active=True, created_at__lt=plan.now - timedelta(days=60)
        )
    )
    for account, form in zip(dice().sample(accounts, len(LEGAL_FORMS)), LEGAL_FORMS, strict=True):
        same = {name: getattr(account, name) for name in ("owner", "industry", "website", "phone")}
        place = {name: value for name, value in vars(account).items() if name.startswith("billing_")}
        twin = AccountFactory.create(
            name=f"{account.name} {form}",
            type=Account.Type.PROSPECT,
            tier=Account.Tier.STANDARD,
            created_at=office_moment(plan.zone, newest=10, oldest=40),
            **same | place,
        )
        ContactFactory.create(account=twin)

    for contact in dice().sample(list(Contact.objects.filter(account__in=accounts[::2])), 4):
        same = {name: getattr(contact, name) for name in ("account", "last_name", "email", "department")}
        again = ContactFactory.create(first_name=f"{contact.first_name[0]}.", phone="", **same)
        CallFactory.create(contact=again, owner=again.owner)

    for lead in dice().sample(list(Lead.objects.filter(status="contacted").exclude(owner=None)), 4):
        names = (
            "owner",
            "first_name",
            "last_name",
            "company",
            "email",
            "website",
            "industry",
            "city",
            "country",
        )
        LeadFactory.create(status="new", **{name: getattr(lead, name) for name in (*names, "headcount")})
