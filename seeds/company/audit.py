"""The few exports and refused attempts that any company's audit log has."""

from apps.crm.models import Account, Contact, Deal
from apps.workplace.models import Attempt, Export, Staff
from apps.workplace.objects.declaration import declared
from apps.workplace.rights import SALES, Role
from seeds.company.plan import Plan
from seeds.dice import dice, office_moment, pick


def leave_traces(plan: Plan) -> None:
    for rep in dice().choices(list(Staff.objects.filter(role=Role.SALES_REP)), k=7):
        model, at = pick([Account, Contact, Deal]), office_moment(plan.zone, newest=2, oldest=90)
        keys = sorted(model.objects.filter(owner=rep, created_at__lt=at).values_list("pk", flat=True))
        columns = list(declared(model).columns)
        Export.objects.create(staff=rep, model=model._meta.label, record_ids=keys, columns=columns, at=at)
    for staff in dice().choices(list(Staff.objects.exclude(role=Role.OPS_ADMIN)), k=6):
        path = pick(["/admin/", "/admin/users/", *["/leads/"] * (staff.role not in SALES)])
        Attempt.objects.create(
            staff=staff, method="GET", path=path, at=office_moment(plan.zone, newest=2, oldest=90)
        )
