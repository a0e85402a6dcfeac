"""The company generator: stages that each fill one part of the workplace."""

from collections.abc import Callable

from seeds.company import (
    activities,
    audit,
    billing,
    calendar,
    campaigns,
    cases,
    customers,
    duplicates,
    inbox,
    leads,
    policies,
    reports,
    selling,
    staff,
)
from seeds.company.plan import Plan

STAGES: list[tuple[str, Callable[[Plan], None]]] = [
    ("Staff", staff.hire),
    ("Policies", policies.write_policies),
    ("Accounts", customers.open_accounts),
    ("Contacts", customers.meet_contacts),
    ("Deals", customers.work_deals),
    ("Mail", inbox.write_mail),
    ("Calendars", calendar.fill_calendars),
    ("Activities", activities.log_work),
    ("Quotas", activities.set_quotas),
    ("Leads", leads.gather_leads),
    ("Cases", cases.open_cases),
    ("Audit log", audit.leave_traces),
    ("Prices", selling.set_prices),
    ("Quotes", selling.write_quotes),
    ("Billing", billing.bill_customers),
    ("Campaigns", campaigns.run_campaigns),
    ("Duplicates", duplicates.enter_twice),
    ("Reports", reports.build_reports),
]
