from apps.crm.models.activities import Call, File, Note, Todo
from apps.crm.models.approvals import Approval, ApprovalRule, Decision
from apps.crm.models.billing import Contract, Invoice, Payment, Refund
from apps.crm.models.campaigns import Campaign, CampaignMember
from apps.crm.models.cases import CannedText, Case, CaseMail, CaseNote, ServiceTarget
from apps.crm.models.customers import Account, Contact
from apps.crm.models.deals import ContactRole, Deal, Quota, Stage
from apps.crm.models.leads import Lead
from apps.crm.models.products import LineItem, Price, PriceBook, Product
from apps.crm.models.quotes import Quote, QuoteLine, QuoteReopening, QuoteSending
from apps.crm.models.routing import CaseRule, LeadRule

__all__ = [
    "Account",
    "Approval",
    "ApprovalRule",
    "Call",
    "Campaign",
    "CampaignMember",
    "CannedText",
    "Case",
    "CaseMail",
    "CaseNote",
    "CaseRule",
    "Contact",
    "ContactRole",
    "Contract",
    "Deal",
    "Decision",
    "File",
    "Invoice",
    "Lead",
    "LeadRule",
    "LineItem",
    "Note",
    "Payment",
    "Price",
    "PriceBook",
    "Product",
    "Quota",
    "Quote",
    "QuoteLine",
    "QuoteReopening",
    "QuoteSending",
    "Refund",
    "ServiceTarget",
    "Stage",
    "Todo",
]
