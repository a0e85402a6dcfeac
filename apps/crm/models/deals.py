"""Deals, and the part that each contact plays in them."""

from django.db import models

from apps.crm.models.customers import Account, Contact
from apps.workplace import access
from apps.workplace.models import Record, Row, Staff
from apps.workplace.nature import Nature
from apps.workplace.picklists import PicklistField
from apps.workplace.rights import ADMIN, FINANCE, SALES, Reach, Rights


class Stage(models.TextChoices):
    PROSPECTING = "prospecting"
    QUALIFICATION = "qualification"
    DISCOVERY = "discovery"
    PROPOSAL = "proposal"
    NEGOTIATION = "negotiation"
    CLOSED_WON = "closed_won"
    CLOSED_LOST = "closed_lost"


class Forecast(models.TextChoices):
    PIPELINE = "pipeline"
    BEST_CASE = "best_case", "Best case"
    COMMIT = "commit"
    CLOSED = "closed"
    OMITTED = "omitted"


CLOSED = (Stage.CLOSED_WON, Stage.CLOSED_LOST)
OPEN = [stage for stage in Stage if stage not in CLOSED]
OUTLOOK: dict[str, tuple[int, Forecast]] = {
    Stage.PROSPECTING: (10, Forecast.PIPELINE),
    Stage.QUALIFICATION: (20, Forecast.PIPELINE),
    Stage.DISCOVERY: (40, Forecast.PIPELINE),
    Stage.PROPOSAL: (60, Forecast.BEST_CASE),
    Stage.NEGOTIATION: (80, Forecast.COMMIT),
    Stage.CLOSED_WON: (100, Forecast.CLOSED),
    Stage.CLOSED_LOST: (0, Forecast.OMITTED),
}
"""The probability and forecast category that each stage sets."""


class Deal(Record):
    class Type(models.TextChoices):
        NEW_BUSINESS = "new_business", "New business"
        EXPANSION = "expansion"
        RENEWAL = "renewal"

    class LossReason(models.TextChoices):
        PRICE = "price"
        COMPETITOR = "competitor"
        NO_BUDGET = "no_budget", "No budget"
        NO_DECISION = "no_decision", "No decision"
        MISSING_FEATURE = "missing_feature", "Missing feature"

    name = models.CharField("deal name", max_length=160)
    account = models.ForeignKey(Account, models.PROTECT, related_name="deals")
    stage = models.CharField(max_length=20, choices=Stage, default=Stage.PROSPECTING)
    close_date = models.DateField(db_index=True)
    amount = models.DecimalField(max_digits=15, decimal_places=2, null=True, blank=True)
    currency = models.CharField(max_length=3, choices=[(c, c) for c in ("USD", "EUR", "GBP")], default="USD")
    price_book = models.ForeignKey(
        "crm.PriceBook", models.PROTECT, null=True, blank=True, related_name="deals"
    )
    type = models.CharField(max_length=20, choices=Type, default=Type.NEW_BUSINESS)
    next_step = models.CharField(max_length=255, blank=True)
    probability = models.PositiveSmallIntegerField(default=10, editable=False)
    forecast = models.CharField(
        "forecast category", max_length=20, choices=Forecast, default=Forecast.PIPELINE, editable=False
    )
    loss_reason = PicklistField(picklist="loss_reason", max_length=20, choices=LossReason, blank=True)
    description = models.TextField(max_length=8000, blank=True)

    nature = Nature(derived=("probability", "forecast"), free=("description", "next_step"))
    rights = Rights(
        read=SALES | FINANCE | ADMIN,
        create=SALES | ADMIN,
        edit=SALES | ADMIN,
        delete=SALES | ADMIN,
        sees=Reach.TEAM,
        sees_all=FINANCE | ADMIN,
        changes_all=ADMIN,
    )
    searchable = ("name",)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class ContactRole(Row):
    class Role(models.TextChoices):
        DECISION_MAKER = "decision_maker", "Decision maker"
        ECONOMIC_BUYER = "economic_buyer", "Economic buyer"
        CHAMPION = "champion"
        EVALUATOR = "evaluator"
        PROCUREMENT = "procurement"

    deal = models.ForeignKey(Deal, models.CASCADE, related_name="contact_roles")
    contact = models.ForeignKey(Contact, models.CASCADE, related_name="deal_roles")
    role = models.CharField(max_length=20, choices=Role)
    primary = models.BooleanField(default=False)

    nature = Nature(part_of="deal", key=("deal", "contact"))
    rights = access.rights_of_part(Deal, "deal")

    class Meta:
        ordering = ["-primary", "id"]
        constraints = [
            models.UniqueConstraint(fields=["deal", "contact"], name="one_role_in_a_deal"),
            models.UniqueConstraint(fields=["deal"], condition=models.Q(primary=True), name="one_primary"),
        ]

    def __str__(self) -> str:
        return str(self.contact)


class Quota(Row):
    """What a rep should close in the quarter that `starts`, in US dollars."""

    owner = models.ForeignKey(Staff, models.CASCADE, related_name="+")
    starts = models.DateField()
    amount = models.DecimalField(max_digits=15, decimal_places=2)

    nature = Nature(key=("owner", "starts"))
    rights = Rights(read=Deal.rights.read, sees=Reach.TEAM, sees_all=Deal.rights.sees_all)

    def __str__(self) -> str:
        return f"{self.owner} from {self.starts}"
