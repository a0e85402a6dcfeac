"""The people at paying customers, with what they bought and were billed, for mail and cases to speak of."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import QuerySet

from apps.crm.models import Account, Contact, ContactRole, Contract, Deal, Invoice, Stage
from apps.workplace.formats import money
from seeds.dice import pick, seeded
from seeds.factories.business import business, products
from seeds.factories.inbox import small_talk

SETTLING_IN = timedelta(days=14)


def product_of(deal: Deal) -> str:
    return next(name for name in products() if name in deal.name)


def deal_values(deal: Deal, contact: Contact) -> dict[str, object]:
    """Whoever writes about a deal gives it the same worry, rival and so on."""
    with seeded(f"deal:{deal.pk}"):
        talk, product = small_talk(deal.created_at), product_of(deal)
    return {name: talk[name] for name in ("team", "worry", "rival", "gap", "city", "few", "weeks")} | {
        "deal": deal.name,
        "project": deal.name.partition(" ")[2],
        "product": product,
        "need": business()["needs"][products().index(product)],
        "account": deal.account.name,
        "contact": contact.name,
        "first": contact.first_name,
        "amount": money(deal.amount or 0, deal.currency),
    }


def invoice_values(invoice: Invoice) -> dict[str, object]:
    return {
        "invoice": invoice.number,
        "billed": money(invoice.amount, invoice.currency),
        "balance": money(invoice.balance, invoice.currency),
        "dated": f"{invoice.date:%B} {invoice.date.day}",
        "due": f"{invoice.due_date:%B} {invoice.due_date.day}",
        **({"po": invoice.purchase_order} if invoice.purchase_order else {}),
    }


@dataclass(frozen=True)
class Client:
    contact: Contact
    account: Account
    contract: Contract
    invoices: list[Invoice]

    @property
    def since(self) -> datetime:
        return max(self.contact.created_at, self.contract.created_at + SETTLING_IN)

    def known_at(self, moment: datetime) -> bool:
        return self.since < moment

    def invoice_before(self, moment: datetime) -> Invoice | None:
        earlier = [each for each in self.invoices if each.created_at < moment]
        return pick(earlier) if earlier else None

    def values(self) -> dict[str, object]:
        deal, ends = self.contract.deal, self.contract.end_date
        return {
            "account": self.account.name,
            "contact": self.contact.name,
            "first": self.contact.first_name,
            "home": self.account.billing_city,
            # A contract from before Desk names no product, but its customer always speaks of the same one.
            "product": product_of(deal) if deal else products()[self.account.pk % len(products())],
            "contract": self.contract.number,
            "ends": f"{ends:%B} {ends.day}, {ends.year}",
        }


def turned_down() -> QuerySet[ContactRole]:
    """These people get no further mail, so that a lost deal's last word stays the last."""
    return ContactRole.objects.filter(primary=True, deal__stage=Stage.CLOSED_LOST)


def clientele() -> list[Client]:
    active = Contract.objects.filter(status=Contract.Status.ACTIVE, account__type=Account.Type.CUSTOMER)
    first = {each.account_id: each for each in active.select_related("deal").order_by("-start_date", "id")}
    invoices = defaultdict(list)
    for invoice in Invoice.objects.prefetch_related("payments"):
        invoices[invoice.account_id].append(invoice)
    contacts = Contact.objects.filter(account__in=active.values("account"), email_opt_out=False)
    return [
        Client(each, each.account, first[each.account.pk], invoices[each.account.pk])
        for each in contacts.exclude(pk__in=turned_down().values("contact")).select_related("account__owner")
        if each.account
    ]
