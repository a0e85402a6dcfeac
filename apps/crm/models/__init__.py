from apps.crm.models.activities import Call, File, Note, Todo
from apps.crm.models.customers import Account, Contact
from apps.crm.models.deals import ContactRole, Deal, Quota, Stage

__all__ = ["Account", "Call", "Contact", "ContactRole", "Deal", "File", "Note", "Quota", "Stage", "Todo"]
