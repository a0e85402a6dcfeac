"""The CRM's objects and apps. Importing this declares them."""

from apps.crm.objects import activities, billing, campaigns, cases, customers, deals, leads, products, quotes
from apps.workplace.extensions import App, register
from apps.workplace.objects.catalog import declare
from apps.workplace.rights import ADMIN, FINANCE, SALES, SUPPORT

register(
    App(
        "sales",
        "Sales",
        "chart-no-axes-combined",
        "Accounts, contacts and deals",
        roles=tuple(SALES),
        visible=lambda staff: staff.role in SALES | FINANCE | ADMIN,
        order=10,
    ),
    App("service", "Service", "headset", "Customers and their requests", "pink", tuple(SUPPORT), order=20),
    App(
        "finance", "Finance", "landmark", "Contracts, invoices and prices", "green", tuple(FINANCE), order=30
    ),
    App(
        "marketing",
        "Marketing",
        "megaphone",
        "Campaigns and their members",
        "purple",
        visible=lambda staff: staff.role in SALES | FINANCE | ADMIN,
        order=40,
    ),
)

declare(
    customers.ACCOUNTS,
    customers.CONTACTS,
    deals.DEALS,
    deals.CONTACT_ROLES,
    leads.LEADS,
    cases.CASES,
    cases.CANNED_TEXTS,
    products.PRODUCTS,
    products.PRICE_BOOKS,
    products.PRICES,
    products.LINE_ITEMS,
    quotes.QUOTES,
    quotes.QUOTE_LINES,
    quotes.APPROVALS,
    billing.CONTRACTS,
    billing.INVOICES,
    billing.PAYMENTS,
    billing.REFUNDS,
    campaigns.CAMPAIGNS,
    campaigns.MEMBERS,
    activities.TODOS,
    activities.CALLS,
    activities.NOTES,
    activities.FILES,
)
