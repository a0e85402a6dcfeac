"""Accounts, their people and their deals."""

from apps.crm.models import Account, Contact, ContactRole, Deal, Stage
from apps.workplace.models import Staff
from apps.workplace.rights import Role
from seeds.company.plan import Plan
from seeds.dice import chance, dice, pick, weighted
from seeds.factories.crm import STAGE_SHARES, AccountFactory, ContactFactory, DealFactory

BRANCHES = ("East", "West", "International", "Services", "Holdings")


def open_accounts(plan: Plan) -> None:
    reps = list(Staff.objects.filter(role=Role.SALES_REP))
    heads = [AccountFactory.create(owner=reps[n % len(reps)]) for n in range(276 * plan.size)]
    for parent in dice().sample(heads, 12 * plan.size):
        for branch in dice().sample(BRANCHES, 2):
            name = f"{parent.name} {branch}"
            AccountFactory.create(name=name, parent=parent, industry=parent.industry, owner=parent.owner)


def meet_contacts(plan: Plan) -> None:
    accounts = list(Account.objects.select_related("owner"))
    first: dict[int, Contact] = {}
    for account in accounts + dice().choices(accounts, k=1000 * plan.size - len(accounts)):
        senior = first.get(account.pk)
        contact = ContactFactory.create(
            account=account,
            reports_to=senior if chance(0.6) else None,
            email_opt_out=chance(0.04),
            do_not_call=chance(0.04),
            **({} if senior else {"department": pick(["Executive", "Operations"])}),
        )
        first.setdefault(account.pk, contact)


def work_deals(plan: Plan) -> None:
    accounts = list(Account.objects.select_related("owner").prefetch_related("contacts"))
    never_won: dict[Stage, int] = {
        stage: share for stage, share in STAGE_SHARES.items() if stage != Stage.CLOSED_WON
    }
    for account in dice().choices(accounts, k=500 * plan.size):
        stage = weighted(never_won if account.type == Account.Type.PROSPECT else STAGE_SHARES)
        cast_contacts(DealFactory.create(account=account, stage=stage), list(account.contacts.all()))


def cast_contacts(deal: Deal, contacts: list[Contact]) -> None:
    count = dice().randint(1, min(len(contacts), 3))
    roles = dice().sample(ContactRole.Role.values, count)
    for position, contact in enumerate(dice().sample(contacts, count)):
        ContactRole.objects.create(deal=deal, contact=contact, role=roles[position], primary=position == 0)
