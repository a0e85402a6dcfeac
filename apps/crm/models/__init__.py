from apps.crm.models.activities import Call, File, Note, Todo
from apps.crm.models.cases import CannedText, Case, CaseMail, CaseNote, ServiceTarget
from apps.crm.models.customers import Account, Contact
from apps.crm.models.deals import ContactRole, Deal, Quota, Stage
from apps.crm.models.leads import Lead
from apps.crm.models.routing import CaseRule, LeadRule

__all__ = [
    "Account",
    "Call",
    "CannedText",
    "Case",
    "CaseMail",
    "CaseNote",
    "CaseRule",
    "Contact",
    "ContactRole",
    "Deal",
    "File",
    "Lead",
    "LeadRule",
    "Note",
    "Quota",
    "ServiceTarget",
    "Stage",
    "Todo",
]
