"""What the reps have done and still have to do, and their quotas."""

from datetime import timedelta

from apps.crm.models import Contact, ContactRole, Deal, Quota, Stage
from apps.crm.models.deals import CLOSED
from apps.workplace import clock
from apps.workplace.models import Staff
from apps.workplace.objects.periods import span
from apps.workplace.rights import Role
from seeds.company.plan import Plan
from seeds.dice import chance, dice
from seeds.factories.activities import CallFactory, FileFactory, NoteFactory, TodoFactory

SHARES = (
    (CallFactory, 0.8),
    (CallFactory, 0.4),
    (TodoFactory, 0.7),
    (NoteFactory, 0.35),
    (FileFactory, 0.12),
)


def log_work(plan: Plan) -> None:
    primaries = ContactRole.objects.filter(primary=True).exclude(deal__stage__in=CLOSED)
    for role in primaries.select_related("deal__owner", "contact"):
        for factory, share in SHARES:
            if chance(share):
                factory.create(
                    deal=role.deal, contact=role.contact if factory in (CallFactory, TodoFactory) else None
                )
    for contact in dice().sample(
        list(Contact.objects.select_related("owner", "account__owner")), 180 * plan.size
    ):
        if chance(0.4):
            NoteFactory.create(account=contact.account)
        elif not contact.do_not_call:
            (CallFactory if chance(0.7) else TodoFactory).create(contact=contact, account=contact.account)


def set_quotas(plan: Plan) -> None:
    """Near what each rep has won in a typical quarter, so that attainment looks real."""
    starts = span("this_quarter", clock.today())[0]
    won = Deal.objects.filter(stage=Stage.CLOSED_WON, close_date__gte=clock.today() - timedelta(days=180))
    for rep in Staff.objects.filter(role=Role.SALES_REP):
        usual = sum(deal.amount or 0 for deal in won.filter(owner=rep)) // 2
        Quota.objects.create(
            owner=rep, starts=starts, amount=(usual // 25_000 + dice().randint(2, 5)) * 25_000
        )
