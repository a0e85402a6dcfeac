"""The reports and dashboards that Operations keeps for everyone."""

from apps.workplace.models import Dashboard, Report, Staff
from apps.workplace.rights import Role
from seeds.company.plan import Plan
from seeds.stock import stock


def build_reports(plan: Plan) -> None:
    shared = {"owner": Staff.objects.filter(role=Role.OPS_ADMIN)[0], "audience": Report.Audience.EVERYONE}
    for entry in stock("company/reports")["dashboards"]:
        dashboard = Dashboard.objects.create(name=entry["name"], description=entry["description"], **shared)
        for position, report in enumerate(entry["reports"]):
            dashboard.charts.create(report=Report.objects.create(**report, **shared), position=position)
