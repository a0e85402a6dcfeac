"""Accounts and their people."""

from apps.crm.models import Account, Contact
from apps.workplace.rights import Role
from seeds.company.plan import Plan
from seeds.company.rows import Rows
from seeds.dice import chance, dice, pick
from seeds.factories.crm import AccountFactory, ContactFactory
from seeds.factories.memory import staff_in

BRANCHES = ("East", "West", "International", "Services", "Holdings")


def open_accounts(plan: Plan) -> None:
    """Converted leads bring some more."""
    reps, rows = staff_in(Role.SALES_REP), Rows()
    heads = [rows.add(AccountFactory.build(owner=reps[n % len(reps)])) for n in range(256 * plan.size)]
    for parent in dice().sample(heads, 12 * plan.size):
        for branch in dice().sample(BRANCHES, 2):
            name = f"{parent.name} {branch}"
            rows.add(
                AccountFactory.build(name=name, parent=parent, industry=parent.industry, owner=parent.owner)
            )
    rows.flush()


def meet_contacts(plan: Plan) -> None:
    accounts, rows = list(Account.objects.select_related("owner")), Rows()
    first: dict[int, Contact] = {}
    for account in accounts + dice().choices(accounts, k=950 * plan.size - len(accounts)):
        senior = first.get(account.pk)
        contact = ContactFactory.build(
            account=account,
            reports_to=senior if chance(0.6) else None,
            email_opt_out=chance(0.04),
            do_not_call=chance(0.04),
            **({} if senior else {"department": pick(["Executive", "Operations"])}),
        )
        first.setdefault(account.pk, rows.add(contact))
    rows.flush()
