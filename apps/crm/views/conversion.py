"""The dialog that converts a lead, one step at a time. Nothing is saved before the last."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from apps.crm import leads, routing
from apps.crm.models import Account, Contact, Lead
from apps.workplace import access, fields
from apps.workplace.models import Staff
from apps.workplace.objects.declaration import declared
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import go, refusing, toast
from apps.workplace.skins import skin_of

MATCHES_SHOWN = 4


class Step(fields.Form):
    """Its inputs' names start with its `prefix`, by which the other steps carry them."""

    title = ""
    needs: dict[str, tuple[str, ...]] = {}
    """The fields that each value of `use` requires. The others are ignored."""

    def __init__(self, user: Staff, lead: Lead, data: QueryDict | None) -> None:
        super().__init__(data)
        self.user, self.lead = user, lead
        self.set_up()

    def set_up(self) -> None:
        raise NotImplementedError

    def choose(self, label: str, choices: dict[str, str]) -> None:
        self.fields["use"] = forms.ChoiceField(label=label, choices=choices.items(), widget=forms.RadioSelect)
        self.initial["use"] = next(iter(choices))

    def lookup(self, model: Any, label: str) -> fields.LookupField:
        rows = access.visible(self.user, model).filter(declared(model).offered)
        return fields.LookupField(rows, f"{declared(model).url}lookup/", label=label, required=False)

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        wanted = self.needs.get(given.get("use", ""), ())
        for name in wanted:
            if name not in self.errors and not given.get(name):
                self.add_error(name, "This field is required.")
        for name in ("account", "contact"):
            if given.get(name) and name not in wanted:
                self.add_error(name, f"Choose “Use an existing {name}”, or clear this.")
        return given

    def values(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.needs.get(self.cleaned_data["use"], ())}

    def matches(self) -> list[str]:
        return []


class AccountStep(Step):
    title, prefix = "Account", "a"
    needs = {"new": ("account_name",), "existing": ("account",)}

    def set_up(self) -> None:
        self.choose("Account", {"new": "Create a new account", "existing": "Use an existing account"})
        self.fields["account_name"] = forms.CharField(
            label="New account's name", max_length=160, required=False
        )
        self.fields["account"] = self.lookup(Account, "Existing account")
        self.initial["account_name"] = self.lead.company

    def matches(self) -> list[str]:
        found = routing.accounts_like(self.lead)[:MATCHES_SHOWN]
        return [" · ".join(filter(None, (each.name, each.billing_city, each.owner.name))) for each in found]


class ContactStep(Step):
    title, prefix = "Contact", "c"
    needs = {"existing": ("contact",)}

    def set_up(self) -> None:
        self.choose("Contact", {"new": "Create a new contact", "existing": "Use an existing contact"})
        self.fields["contact"] = self.lookup(Contact, "Existing contact")

    def matches(self) -> list[str]:
        lead = self.lead
        same = Q(first_name__iexact=lead.first_name, last_name__iexact=lead.last_name)
        same |= Q(email__iexact=lead.email) if lead.email else Q()
        found = access.visible(self.user, Contact).filter(same).select_related("account")[:MATCHES_SHOWN]
        return [" · ".join(map(str, filter(None, (each, each.account, each.email)))) for each in found]


class DealStep(Step):
    title, prefix = "Deal", "d"
    needs = {"new": ("deal_name", "close_date")}

    def set_up(self) -> None:
        self.choose("Create one now?", {"new": "Yes, create one", "none": "No, not now"})
        self.fields["deal_name"] = forms.CharField(label="Name", max_length=160, required=False)
        self.fields["close_date"] = fields.DateField(required=False)
        self.fields["amount"] = fields.AmountField(
            required=False, min_value=0, max_digits=15, decimal_places=2
        )
        self.initial["deal_name"] = self.lead.company

    def values(self) -> dict[str, Any]:
        values = super().values()
        return values and {**values, "amount": self.cleaned_data["amount"]}


class ReviewStep(Step):
    title, prefix = "Review", "r"

    def set_up(self) -> None:
        self.fields["owner"] = self.lookup(Staff, "Owner of the new records")
        self.fields["owner"].required = True
        self.initial["owner"] = self.lead.owner or self.user

    def values(self) -> dict[str, Any]:
        return dict(self.cleaned_data)


STEPS = (AccountStep, ContactStep, DealStep, ReviewStep)


@refusing
def convert(request: DeskRequest, pk: int) -> HttpResponse:
    user, sent = request.staff, request.POST
    lead = access.fetch(user, Lead, pk, "edit")
    if reason := declared(Lead).lock_on(lead):
        raise ValidationError(reason)
    seen = [any(name.startswith(f"{step.prefix}-") for name in sent) for step in STEPS]
    steps = [step(user, lead, sent if bound else None) for step, bound in zip(STEPS, seen, strict=True)]
    was = min([*fields.whole_numbers(sent.getlist("at")), len(STEPS) - 1]) if "at" in sent else -1
    wanted = max(was - 1, 0) if sent.get("step") == "back" else was + 1
    at = next((number for number, step in enumerate(steps[:wanted]) if not step.is_valid()), wanted)
    values = {name: value for step in steps[:at] for name, value in step.values().items()}
    if at == len(STEPS):
        at -= 1
        with steps[at].catching():
            lead = leads.convert(user, lead, **values)
            return toast(go(request, lead.get_absolute_url()), f"Lead “{lead}” was converted.")
    form = steps[at]
    carried = tuple(f"{step.prefix}-" for step in steps if step is not form)
    context = {
        "lead": lead,
        "form": form,
        "at": at,
        "titles": [skin_of(request).words(step.title) for step in STEPS],
        "kept": [(name, value) for name, value in sent.items() if name.startswith(carried)],
        "summary": values if isinstance(form, ReviewStep) else None,
    }
    failed = request.method == "POST" and at <= was and not sent.get("step")
    return render(request, "crm/leads/convert.html", context, status=422 if failed else 200)
