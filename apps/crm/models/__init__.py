from apps.crm.models.customers import Account, Contact
from apps.crm.models.deals import ContactRole, Deal, Stage

__all__ = ["Account", "Contact", "ContactRole", "Deal", "Stage"]
