"""Admin's pages, in the order of its sidebar. Importing this adds them."""

from apps.administration import approvals, assignment, company
from apps.administration.pages import PAGES, is_admin
from apps.administration.views import audit, export, picklists, roles, users
from apps.workplace.extensions import App, Tab, register

register(
    App("admin", "Admin", "settings", "Users, rules and data", "gray", visible=is_admin, order=90),
    Tab("Admin", "/admin/", "settings", ("admin",), is_admin, order=5),
)

PAGES.extend(
    [
        users.PAGE,
        roles.PAGE,
        assignment.QUEUES,
        assignment.LEAD_RULES,
        assignment.CASE_RULES,
        assignment.TARGETS,
        approvals.RULES,
        picklists.PAGE,
        audit.PAGE,
        export.PAGE,
        company.ROOMS,
        company.HOLIDAYS,
    ]
)
