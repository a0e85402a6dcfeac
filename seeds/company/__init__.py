"""The company generator: stages that each build on the ones before."""

from collections.abc import Callable

from seeds.company import (
    activities,
    audit,
    billing,
    calendar,
    campaigns,
    cases,
    customers,
    deals,
    duplicates,
    inbox,
    leads,
    mess,
    policies,
    reports,
    selling,
    staff,
)
from seeds.company.plan import Plan

STAGES: list[tuple[str, Callable[[Plan], None]]] = [
    ("Staff", staff.hire),
    ("Policies", policies.write_policies),
    ("Prices", selling.set_prices),
    ("Mailboxes", inbox.open_mailboxes),
    ("Calendars", calendar.fill_calendars),
    ("Accounts", customers.open_accounts),
    ("Contacts", customers.meet_contacts),
    ("Deals", deals.work_deals),
    ("Billing", billing.bill_customers),
    ("Leads", leads.gather_leads),
    ("Cases", cases.open_cases),
    ("Mail", inbox.write_mail),
    ("Activities", activities.log_work),
    ("Quotas", activities.set_quotas),
    ("Audit log", audit.leave_traces),
    ("Campaigns", campaigns.run_campaigns),
    ("Duplicates", duplicates.enter_twice),
    ("Mess", mess.make_mess),
    ("Reports", reports.build_reports),
]
