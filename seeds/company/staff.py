"""The company and its people: 25 at the default size."""

from datetime import time

from apps.workplace.models import Organization, Staff
from apps.workplace.rights import Role
from seeds.company.plan import Plan
from seeds.dice import pick, weighted
from seeds.factories.workplace import StaffFactory

HOURS = [(time(9), time(17)), (time(9), time(17)), (time(8), time(16, 30)), (time(9, 30), time(18))]


def hire(plan: Plan) -> None:
    Organization.objects.create(name=plan.name, domain=plan.domain, zone=plan.zone)

    def add(role: Role, department: str, title: str, manager: Staff | None = None) -> Staff:
        starts, ends = pick(HOURS)
        zone = weighted({plan.zone: 8, plan.second_zone: 2}) if manager else plan.zone
        return StaffFactory.create(
            role=role,
            department=department,
            title=title,
            manager=manager,
            zone=zone,
            day_starts=starts,
            day_ends=ends,
        )

    chief = add(Role.SALES_MANAGER, "Sales", "VP of Sales")
    for segment in ("Enterprise", "Mid-Market", "Commercial"):
        manager = add(Role.SALES_MANAGER, "Sales", f"Sales Manager, {segment}", chief)
        for title in (
            "Senior Account Executive",
            "Account Executive",
            "Account Executive",
            "Account Manager",
        ) * plan.size:
            add(Role.SALES_REP, "Sales", title, manager)
    lead = add(Role.SUPPORT_LEAD, "Support", "Support Lead")
    for title in (
        "Senior Support Engineer",
        "Support Engineer",
        "Support Specialist",
        "Support Specialist",
    ) * plan.size:
        add(Role.SUPPORT_AGENT, "Support", title, lead)
    add(Role.FINANCE, "Finance", "Billing Specialist", add(Role.FINANCE, "Finance", "Controller"))
    operations = add(Role.OPS_ADMIN, "Operations", "Head of Operations")
    add(Role.OPS_ADMIN, "Operations", "CRM Administrator", operations)
