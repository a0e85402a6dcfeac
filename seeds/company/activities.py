"""What the reps have done and still have to do, and their quotas."""

from datetime import timedelta

from apps.crm.models import Contact, Deal, Quota, Stage
from apps.workplace import clock
from apps.workplace.models import Staff
from apps.workplace.objects.periods import span
from apps.workplace.rights import Role
from seeds.company.plan import Plan
from seeds.company.rows import Rows
from seeds.dice import chance, dice
from seeds.factories.activities import CallFactory, NoteFactory, TodoFactory


def log_work(plan: Plan) -> None:
    """Work with people and accounts. A deal's own comes with its story."""
    rows, contacts = Rows(), list(Contact.objects.select_related("owner", "account__owner"))
    for contact in dice().sample(contacts, 180 * plan.size):
        if chance(0.4):
            rows.add(NoteFactory.build(account=contact.account))
        elif not contact.do_not_call:
            rows.add(
                (CallFactory if chance(0.7) else TodoFactory).build(contact=contact, account=contact.account)
            )
    rows.flush()


def set_quotas(plan: Plan) -> None:
    """Near what each rep has won in a typical quarter, so that attainment looks real."""
    starts = span("this_quarter", clock.today())[0]
    won = Deal.objects.filter(stage=Stage.CLOSED_WON, close_date__gte=clock.today() - timedelta(days=180))
    for rep in Staff.objects.filter(role=Role.SALES_REP):
        usual = sum(deal.amount or 0 for deal in won.filter(owner=rep)) // 2
        Quota.objects.create(
            owner=rep, starts=starts, amount=(usual // 25_000 + dice().randint(2, 5)) * 25_000
        )
