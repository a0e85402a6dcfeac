"""The CRM's objects and apps. Importing this declares them."""

from apps.crm.objects import activities, cases, customers, deals, leads
from apps.workplace.extensions import App, register
from apps.workplace.objects.catalog import declare
from apps.workplace.rights import ADMIN, FINANCE, SALES, SUPPORT

register(
    App(
        "sales",
        "Sales",
        "chart-no-axes-combined",
        "Accounts, contacts and deals",
        roles=tuple(SALES | FINANCE),
        visible=lambda staff: staff.role in SALES | FINANCE | ADMIN,
        order=10,
    ),
    App("service", "Service", "headset", "Customers and their requests", "pink", tuple(SUPPORT), order=20),
)

declare(
    customers.ACCOUNTS,
    customers.CONTACTS,
    deals.DEALS,
    deals.CONTACT_ROLES,
    leads.LEADS,
    cases.CASES,
    cases.CANNED_TEXTS,
    activities.TODOS,
    activities.CALLS,
    activities.NOTES,
    activities.FILES,
)
